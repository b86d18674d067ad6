/* Modularity, contraction and components, against known values and against GraphBLAS. */
#include "support/arrays.h"
#include "support/operations.h"
#include "support/verdicts.h"

#include <float.h>
#include <math.h>

static void assert_modularity(graph_context *context, const graph_csr *graph, graph_array labels,
                              double resolution, double expected) {
    double modularity = NAN;
    ASSERT_OK(context, graph_modularity(context, graph, &labels, resolution, &modularity));
    cr_assert(fabs(modularity - expected) < 1e-12, "%.15f, not %.15f", modularity, expected);
    ASSERT_VALID(context, "a known value",
                 graph_validate_modularity(context, graph, &labels, resolution, expected, &report));
}

static void check_modularity(graph_context *context) {
    edge_list edges = edges_two_triangles();
    graph_csr *graph = edges_to_csr(context, &edges);
    graph_array halves = NUMBERS(0, 0, 0, 1, 1, 1);
    assert_modularity(context, graph, halves, 1, 5.0 / 14);
    assert_modularity(context, graph, halves, 0.5, 17.0 / 28);
    assert_modularity(context, graph, halves, 2, -1.0 / 7);
    assert_modularity(context, graph, NUMBERS(7, 7, 7, 7, 7, 7), 1, 0);

    /* Labels that are equal in their low 32 bits, or as float64. */
    static const int64_t negative[] = {INT64_MIN, INT64_MIN, INT64_MIN, 0, 0, 0};
    static const uint64_t huge[] = {UINT64_MAX,     UINT64_MAX,     UINT64_MAX,
                                    UINT64_MAX - 1, UINT64_MAX - 1, UINT64_MAX - 1};
    assert_modularity(context, graph, HOST_VECTOR(negative, GRAPH_INT64), 1, 5.0 / 14);
    assert_modularity(context, graph, HOST_VECTOR(huge, GRAPH_UINT64), 1, 5.0 / 14);
    graph_csr_destroy(graph);

    edges_add(&edges, 0, 0, 1);
    graph = edges_consume(context, edges);
    assert_modularity(context, graph, halves, 1, 0.3671875);
    graph_csr_destroy(graph);
}

static void check_contraction(graph_context *context) {
    edge_list edges = edges_two_triangles();
    edges_add(&edges, 0, 0, 1);
    graph_csr *graph = edges_consume(context, edges);
    graph_array labels = NUMBERS(2, 2, 2, 0, 0, 0);
    graph_csr *groups = NULL;
    ASSERT_OK(context, graph_contract(context, graph, &labels, 4, &groups));
    assert_csr(context, "two triangles", groups, NUMBERS(0, 2, 2, 4, 4), NUMBERS(0, 2, 0, 2),
               NUMBERS(3, 1, 1, 4));
    assert_modularity(context, groups, NUMBERS(0, 1, 2, 3), 1, 0.3671875);
    graph_csr_destroy(groups);
    ASSERT_FAILS(context, graph_contract(context, graph, &labels, 2, &groups), GRAPH_ERROR_DATA,
                 "element 0 of `labels` is 2");
    graph_csr_destroy(graph);

    static const edge heavy[] = {{0, 1, FLT_MAX}, {1, 2, FLT_MAX}};
    graph = edges_consume(context, edges_listed(3, true, heavy, COUNT(heavy)));
    labels = NUMBERS(0, 1, 0);
    ASSERT_FAILS(context, graph_contract(context, graph, &labels, 2, &groups), GRAPH_ERROR_DATA,
                 "more than float32");
    graph_csr_destroy(graph);
}

/* Direction and sign do not matter, and a stored zero joins nothing. */
static void check_components(graph_context *context) {
    static const edge edges[] = {{6, 1, 1}, {5, 7, -2}, {3, 7, 1}, {2, 4, 1}, {0, 1, 0}, {8, 8, 1}};
    graph_csr *graph = edges_consume(context, edges_listed(9, true, edges, COUNT(edges)));
    graph_partition *components = NULL;
    ASSERT_OK(context, graph_components(context, graph, &components));
    assert_numbers(context, "components", graph_partition_labels(components),
                   NUMBERS(3, 1, 2, 0, 2, 0, 1, 0, 4));
    cr_assert(graph_partition_count(components) == 5 &&
              graph_partition_level_count(components) == 1);
    cr_assert(isnan(graph_partition_modularity(components)));
    graph_partition_destroy(components);
    graph_csr_destroy(graph);
}

BACKEND_TEST(scoring, gives_the_known_values) {
    check_modularity(context);
    check_contraction(context);
    check_components(context);
}

static void compare_components(graph_context *context, const char *name, const graph_csr *graph) {
    graph_partition *components = NULL;
    ASSERT_OK(context, graph_components(context, graph, &components));
    graph_array labels = graph_partition_labels(components);
    ASSERT_VALID(context, name,
                 graph_validate_components(context, graph, &labels,
                                           graph_partition_count(components), &report));
    graph_partition_destroy(components);
}

static void compare_scores(graph_context *context, const char *name, const graph_csr *graph,
                           const operands *given) {
    graph_array labels =
        graph_array_vector(given->labels, given->edges->rows, GRAPH_INT32, GRAPH_HOST);
    double modularity = NAN;
    ASSERT_OK(context, graph_modularity(context, graph, &labels, 1.3, &modularity));
    ASSERT_VALID(context, name,
                 graph_validate_modularity(context, graph, &labels, 1.3, modularity, &report));
    graph_csr *groups = NULL;
    ASSERT_OK(context, graph_contract(context, graph, &labels, given->groups, &groups));
    csr_arrays claim = arrays_of(groups);
    ASSERT_VALID(context, name,
                 graph_validate_contraction(context, graph, &labels, given->groups,
                                            CSR_ARGUMENTS(claim), &report));
    graph_csr_destroy(groups);
    compare_components(context, name, graph);
}

/* A path through the vertices in a scrambled order: the deepest trees that a union can make. */
static edge_list scrambled_path(int64_t prime) {
    edge_list edges = edges_new(prime, false);
    for (int64_t step = 1; step < prime; step++) {
        edges_add(&edges, (step - 1) * 1237 % prime, step * 1237 % prime, 1);
    }
    return edges;
}

BACKEND_TEST(scoring, agrees_with_the_reference) {
    static const recipe plans[] = {
        {"no vertices", 0, 0, UNWEIGHTED, {0}},
        {"no edges", 5, 0, REALS, {0}},
        {"many components", 4000, 2200, UNWEIGHTED, {0}},
        {"small integers", 1000, 1200, SMALL_INTEGERS, {300, 33}},
        {"eighths", 500, 3000, EIGHTHS, {0}},
        {"reals", 1500, 9000, REALS, {1100}},
        {"extremes", 600, 2500, EXTREMES, {90}},
    };
    for (int64_t at = 0; at < COUNT(plans); at++) {
        edge_list edges = edges_generate(&plans[at]);
        operands given = operands_new(context, &edges);
        graph_csr *undirected = NULL;
        ASSERT_OK(context, graph_csr_symmetrize(context, given.csr, GRAPH_MERGE_SUM, &undirected));
        compare_scores(context, plans[at].name, given.csr, &given);
        compare_scores(context, plans[at].name, undirected, &given);
        graph_csr_destroy(undirected);
        operands_free(&given);
        edges_free(&edges);
    }
    graph_csr *path = edges_consume(context, scrambled_path(10007));
    compare_components(context, "a long path", path);
    graph_csr_destroy(path);
}
