/* The operations on sparse matrices, against their definitions and against GraphBLAS. */
#include "support/arrays.h"
#include "support/verdicts.h"

static void assert_edge_count(graph_context *context, const graph_csr *csr, int64_t edges,
                              int64_t self_loops) {
    int64_t counted[2] = {-1, -1};
    ASSERT_OK(context, graph_csr_count_edges(context, csr, &counted[0], &counted[1]));
    assert_numbers(context, "edges and self-loops", HOST_VECTOR(counted, GRAPH_INT64),
                   NUMBERS((double)edges, (double)self_loops));
}

static void assert_four_cycle_has_four_edges(graph_context *context) {
    static const edge both_ways[] = {{0, 1, 1}, {1, 2, 1}, {2, 3, 1}, {3, 0, 1}, {1, 0, 1},
                                     {2, 1, 1}, {3, 2, 1}, {0, 3, 1}, {0, 1, 1}};
    for (int64_t listed = 4; listed <= COUNT(both_ways); listed++) {
        graph_csr *cycle = edges_consume(context, edges_listed(4, false, both_ways, listed));
        assert_edge_count(context, cycle, 4, 0);
        graph_csr_destroy(cycle);
    }
}

static void assert_merged(graph_context *context, const graph_csr *csr, graph_merge merge,
                          graph_array values) {
    graph_csr *once = NULL;
    graph_csr *twice = NULL;
    ASSERT_OK(context, graph_csr_symmetrize(context, csr, merge, &once));
    ASSERT_OK(context, graph_csr_symmetrize(context, once, GRAPH_MERGE_SUM, &twice));
    assert_numbers(context, "merged once", graph_csr_values(once), values);
    assert_csr(context, "merged twice", twice, graph_csr_offsets(once), graph_csr_indices(once),
               values);
    graph_csr_destroy(once);
    graph_csr_destroy(twice);
}

static void assert_self_loop_counts_twice(graph_context *context, const graph_csr *csr) {
    int16_t counts[3];
    float weights[3];
    graph_array count_view = HOST_VECTOR(counts, GRAPH_INT16);
    graph_array weight_view = HOST_VECTOR(weights, GRAPH_FLOAT32);
    ASSERT_OK(context, graph_csr_degrees(context, csr, &count_view, &weight_view));
    assert_numbers(context, "directed degrees", count_view, NUMBERS(2, 2, 0));
    assert_numbers(context, "directed weights", weight_view, NUMBERS(9, 10, 0));
    graph_csr *undirected = NULL;
    ASSERT_OK(context, graph_csr_symmetrize(context, csr, GRAPH_MERGE_MAX, &undirected));
    ASSERT_OK(context, graph_csr_degrees(context, undirected, &count_view, NULL));
    ASSERT_OK(context, graph_csr_degrees(context, undirected, NULL, &weight_view));
    assert_numbers(context, "undirected degrees", count_view, NUMBERS(3, 2, 1));
    assert_numbers(context, "undirected weights", weight_view, NUMBERS(17, 10, 5));
    graph_csr_destroy(undirected);
}

BACKEND_TEST(store_operations, merge_directions_and_count_edges_as_defined) {
    assert_four_cycle_has_four_edges(context);

    static const edge repeats[] = {{0, 1, 1}, {0, 1, 2}, {1, 0, 3}, {0, 0, 4}, {0, 0, 2}};
    graph_csr *csr = edges_consume(context, edges_listed(2, true, repeats, COUNT(repeats)));
    assert_merged(context, csr, GRAPH_MERGE_SUM, NUMBERS(6, 6, 6));
    graph_csr_destroy(csr);

    /* The merged entries are 00, 01, 10, 12 and 21. */
    static const edge uneven[] = {{0, 0, 6}, {0, 1, 3}, {1, 0, 5}, {1, 2, 5}, {2, 1, 0}};
    csr = edges_consume(context, edges_listed(3, true, uneven, COUNT(uneven)));
    assert_merged(context, csr, GRAPH_MERGE_MAX, NUMBERS(6, 5, 5, 5, 5));
    assert_merged(context, csr, GRAPH_MERGE_SUM, NUMBERS(6, 8, 8, 5, 5));
    assert_merged(context, csr, GRAPH_MERGE_MIN, NUMBERS(6, 3, 3, 5, 5));
    assert_merged(context, csr, GRAPH_MERGE_MEAN, NUMBERS(6, 4, 4, 5, 5));
    assert_merged(context, csr, GRAPH_MERGE_MUTUAL, NUMBERS(6, 3, 3));
    assert_edge_count(context, csr, 3, 1);
    assert_self_loop_counts_twice(context, csr);
    graph_csr_destroy(csr);
}

BACKEND_TEST(store_operations, tell_whether_a_matrix_is_symmetric) {
    static const struct {
        int64_t cols;
        int64_t count;
        edge edges[3];
        bool symmetric;
    } cases[] = {
        {3, 0, {{0}}, true},
        {4, 0, {{0}}, false},
        {3, 3, {{0, 1, 2}, {1, 0, 2}, {2, 2, 7}}, true},
        {3, 2, {{0, 1, 2}, {1, 0, 3}}, false},
        {3, 2, {{0, 1, 2}, {2, 0, 2}}, false},
        {3, 3, {{0, 1, 2}, {1, 0, 2}, {2, 1, 0}}, false},
    };
    for (int64_t at = 0; at < COUNT(cases); at++) {
        edge_list edges = edges_listed(3, true, cases[at].edges, cases[at].count);
        edges.cols = cases[at].cols;
        graph_csr *csr = edges_consume(context, edges);
        for (int asked = 0; asked < 2; asked++) {
            bool symmetric = !cases[at].symmetric;
            ASSERT_OK(context, graph_csr_is_symmetric(context, csr, &symmetric));
            cr_assert_eq(symmetric, cases[at].symmetric, "case %lld", (long long)at);
        }
        graph_csr_destroy(csr);
    }
}

static void check_degrees(graph_context *context, const char *name, const graph_csr *csr) {
    int64_t rows = graph_csr_rows(csr);
    device_buffer memory = device_buffer_new(context, 16 * rows);
    graph_array counts = graph_array_vector(memory.data, rows, GRAPH_INT64, memory.device);
    graph_array weights =
        graph_array_vector((double *)memory.data + rows, rows, GRAPH_FLOAT64, memory.device);
    ASSERT_OK(context, graph_csr_degrees(context, csr, &counts, &weights));
    ASSERT_VALID(context, name, graph_validate_degrees(context, csr, &counts, &weights, &report));
    graph_coo_destroy(memory.owner);
}

static void check_square(graph_context *context, const char *name, const graph_csr *csr) {
    int64_t edges = 0;
    int64_t loops = 0;
    ASSERT_OK(context, graph_csr_count_edges(context, csr, &edges, &loops));
    ASSERT_VALID(context, name, graph_validate_edge_count(context, csr, edges, loops, &report));
    for (graph_merge merge = GRAPH_MERGE_MAX; merge <= GRAPH_MERGE_MUTUAL; merge++) {
        graph_csr *merged = NULL;
        ASSERT_OK(context, graph_csr_symmetrize(context, csr, merge, &merged));
        csr_arrays arrays = arrays_of(merged);
        ASSERT_VALID(
            context, name,
            graph_validate_symmetrize(context, csr, merge, CSR_ARGUMENTS(arrays), &report));
        if (merge == GRAPH_MERGE_MEAN) {
            check_degrees(context, name, merged);
            ASSERT_VALID(context, name,
                         graph_validate_symmetrize(context, merged, GRAPH_MERGE_SUM,
                                                   CSR_ARGUMENTS(arrays), &report));
        }
        graph_csr_destroy(merged);
    }
}

/* A COO from a CSR, and one that graph_coo_create sorts, list the CSR's entries in order. */
static void check_listing(graph_context *context, const char *name, const graph_coo *unsorted,
                          const graph_csr *csr) {
    graph_array rows = graph_coo_row_indices(unsorted);
    graph_array cols = graph_coo_col_indices(unsorted);
    graph_array values = graph_coo_values(unsorted);
    graph_coo *lists[2] = {0};
    ASSERT_OK(context, graph_coo_from_csr(context, csr, &lists[0]));
    ASSERT_OK(context, graph_coo_create(context, graph_coo_rows(unsorted), graph_coo_cols(unsorted),
                                        &rows, &cols, &values, &lists[1]));
    csr_arrays arrays = arrays_of(csr);
    for (int64_t at = 0; at < 2; at++) {
        cr_assert_eq(graph_coo_entries(lists[at]), graph_csr_entries(csr), "%s", name);
        assert_numbers(context, name, graph_coo_col_indices(lists[at]), arrays.indices);
        ASSERT_VALID(
            context, name,
            graph_validate_csr_from_coo(context, lists[at], CSR_ARGUMENTS(arrays), &report));
        graph_coo_destroy(lists[at]);
    }
}

static void check_matrix(graph_context *context, const char *name, edge_list edges) {
    graph_coo *coo = edges_wrap(context, &edges);
    graph_csr *csr = NULL;
    ASSERT_OK(context, graph_csr_from_coo(context, coo, &csr));
    csr_arrays arrays = arrays_of(csr);
    ASSERT_VALID(context, name,
                 graph_validate_csr_from_coo(context, coo, CSR_ARGUMENTS(arrays), &report));
    check_listing(context, name, coo, csr);
    check_degrees(context, name, csr);
    /* The transpose of the widest matrix would have 16 GiB of offsets. */
    if (edges.cols < INT32_MAX) {
        graph_csr *transposed = NULL;
        ASSERT_OK(context, graph_csr_transpose(context, csr, &transposed));
        cr_assert_eq(graph_csr_cols(transposed), edges.rows, "%s", name);
        arrays = arrays_of(transposed);
        ASSERT_VALID(context, name,
                     graph_validate_transpose(context, csr, CSR_ARGUMENTS(arrays), &report));
        graph_csr_destroy(transposed);
    }
    if (edges.rows == edges.cols) {
        check_square(context, name, csr);
    }
    graph_csr_destroy(csr);
    graph_coo_destroy(coo);
    edges_free(&edges);
}

static edge_list rectangle(int64_t rows, int64_t cols, int64_t entries) {
    uint64_t state = 7;
    edge_list edges = edges_new(rows, true);
    edges.cols = cols;
    for (int64_t at = 0; at < entries; at++) {
        int64_t row = random_below(&state, rows);
        int64_t col = at % 9 == 0 ? cols - 1 : random_below(&state, cols);
        edges_add(&edges, row, col, (float)(at % 11) - 3);
    }
    return edges;
}

BACKEND_TEST(store_operations, agree_with_the_reference) {
    static const recipe plans[] = {
        {"no rows", 0, 0, REALS, {0}},
        {"no entries", 5, 0, UNWEIGHTED, {0}},
        {"long runs of duplicates", 6, 900, SIGNED_REALS, {0}},
        {"unweighted", 900, 4000, UNWEIGHTED, {700, 40}},
        {"small integers", 256, 2000, SMALL_INTEGERS, {200}},
        {"signed reals", 1500, 9000, SIGNED_REALS, {1100, 33}},
        {"extremes", 257, 1500, EXTREMES, {0}},
    };
    for (int64_t at = 0; at < COUNT(plans); at++) {
        check_matrix(context, plans[at].name, edges_generate(&plans[at]));
    }
    check_matrix(context, "no columns", rectangle(4, 0, 0));
    check_matrix(context, "columns but no rows", rectangle(0, 4, 0));
    check_matrix(context, "one row", rectangle(1, 3000, 2000));
    check_matrix(context, "one column", rectangle(3000, 1, 2000));
    check_matrix(context, "wide", rectangle(40, 5000, 3000));
    check_matrix(context, "2^31 - 1 columns", rectangle(300, INT32_MAX, 3000));
}
