/* The bitmap filter, and pairs that are grouped by owner. */
#include "search/trial.h"

#include <math.h>
#include <stdlib.h>

static const graph_metric SET_METRICS[] = {GRAPH_METRIC_JACCARD, GRAPH_METRIC_DICE,
                                           GRAPH_METRIC_OVERLAP};

static const route FILTERS[] = {
    {"by bitmaps", 3, {{"bitmap_bits_per_member", INT32_MAX}, {"bitmap_span", 1}}},
    {"by postings", 2, {{"bitmap_bits_per_member", 0}}},
    {"by bitmaps in segments with little room",
     2,
     {{"bitmap_bits_per_member", INT32_MAX},
      {"search_segment", 700},
      {"search_batch", 7},
      {"search_capacity", 5}}},
};

/* Keeps a different share of each row's cells, so that the sizes run from 0 to the densest. */
static dataset sets_of_all_sizes(int64_t rows, int64_t cols, int percent, uint64_t seed) {
    dataset data = dataset_generate(rows, cols, percent, DUPLICATES, 51);
    for (int64_t row = 0; row < rows; row++) {
        int64_t kept = random_below(&seed, 12);
        for (int64_t col = 0; col < cols; col++) {
            data.cells[row * cols + col] *= random_below(&seed, 10) < kept ? 1.0F : 0.0F;
        }
    }
    return data;
}

static void search_sets(graph_context *context, dataset rows, dataset queries, form holding) {
    static const question questions[] = {
        {NEIGHBORS, .k = 5},
        {NEIGHBORS_BY_INDEX, .k = 70},
        {LISTS, .k = 3},
        {LISTS, .limited = true},
        {LISTS, 9, .limited = true, .distance = true},
    };
    trial run = trial_begin(context, "sets", &queries, SPARSE_NONCANONICAL, &rows, holding);
    run.sample = 3;
    run.routes = FILTERS;
    run.route_count = COUNT(FILTERS);
    for (int64_t at = 0; at < COUNT(SET_METRICS); at++) {
        trial_put(&run, SET_METRICS[at], questions, COUNT(questions));
    }
    trial_end(&run);
    free(rows.cells);
    free(queries.cells);
}

BACKEND_TEST(bitmaps, find_small_sets_among_many_ties) {
    search_sets(context, sets_of_all_sizes(2100, 11, 40, 1), sets_of_all_sizes(20, 11, 40, 2),
                DENSE);
}

BACKEND_TEST(bitmaps, find_sets_that_need_wide_counters) {
    search_sets(context, sets_of_all_sizes(1100, 330, 80, 3), sets_of_all_sizes(12, 330, 80, 4),
                SPARSE_NONCANONICAL);
}

/* Row r has the first r columns, so two rows have the ratio of their numbers as their jaccard. */
BACKEND_TEST(bitmaps, list_exactly_the_pairs_that_reach_a_threshold) {
    enum {
        ROWS = 300
    };
    dataset data = {ROWS, ROWS, .cells = host_new((int64_t)ROWS * ROWS, sizeof(float))};
    for (int64_t at = 0; at < (int64_t)ROWS * ROWS; at++) {
        data.cells[at] = at % ROWS < at / ROWS ? 1.0F : 0.0F;
    }
    held_rows held = rows_hold(context, &data, SPARSE_PATTERN);
    for (int64_t tenths = 1; tenths <= 10; tenths += 3) {
        question asked = {LISTS, .metric = GRAPH_METRIC_JACCARD, .limited = true, .upper = true,
                          .threshold = (double)tenths / 10};
        answer found = question_ask(context, &asked, held.matrix, NULL);
        for (int64_t row = 0; row < ROWS; row++) {
            int64_t last = row * 10 / tenths < ROWS ? row * 10 / tenths : ROWS - 1;
            cr_assert_eq(found.offsets[row + 1] - found.offsets[row], last - row);
        }
        answer_free(&found);
    }
    rows_release(&held);
    free(data.cells);
}

typedef struct host_graph {
    int64_t vertices;
    int64_t *offsets;
    int32_t *indices;
    float *values;
} host_graph;

/* The value of two rows by its definition. `first` has the first row's values in their columns. */
static float defined_value(const host_graph *graph, graph_metric metric, const float *first,
                           double first_size, int32_t second) {
    double product = 0;
    double shared = 0;
    double size = 0;
    for (int64_t at = graph->offsets[second]; at < graph->offsets[second + 1]; at++) {
        double term = (double)first[graph->indices[at]] * graph->values[at];
        product += term;
        shared += term != 0;
        size += graph->values[at] != 0;
    }
    double either = first_size + size - shared;
    return (float)(metric == GRAPH_METRIC_DOT ? product : either > 0 ? shared / either : 1);
}

static float *defined_values(const host_graph *graph, graph_metric metric) {
    float *values = host_new(graph->offsets[graph->vertices], sizeof *values);
    float *row = host_new(graph->vertices, sizeof *row);
    for (int64_t vertex = 0; vertex < graph->vertices; vertex++) {
        const int64_t *ends = graph->offsets + vertex;
        double size = 0;
        for (int64_t at = ends[0]; at < ends[1]; at++) {
            row[graph->indices[at]] = graph->values[at];
            size += graph->values[at] != 0;
        }
        for (int64_t at = ends[0]; at < ends[1]; at++) {
            values[at] = defined_value(graph, metric, row, size, graph->indices[at]);
        }
        for (int64_t at = ends[0]; at < ends[1]; at++) {
            row[graph->indices[at]] = 0;
        }
    }
    free(row);
    return values;
}

static void expect_defined_edges(graph_context *context, const graph_csr *csr) {
    host_graph graph = {graph_csr_offsets(csr).rows - 1,
                        host_copy(context, graph_csr_offsets(csr), GRAPH_INT64),
                        host_copy(context, graph_csr_indices(csr), GRAPH_INT32),
                        host_copy(context, graph_csr_values(csr), GRAPH_FLOAT32)};
    static const graph_metric metrics[] = {GRAPH_METRIC_JACCARD, GRAPH_METRIC_DOT};
    for (int64_t at = 0; at < COUNT(metrics); at++) {
        graph_similarity_options options;
        graph_similarity_options_init(&options, sizeof options);
        options.metric = (int32_t)metrics[at];
        graph_csr *weighed = NULL;
        ASSERT_OK(context, graph_similarity_edges(context, csr, NULL, &options, &weighed));
        float *expected = defined_values(&graph, metrics[at]);
        assert_numbers(
            context, graph_metric_name(metrics[at]), graph_csr_values(weighed),
            graph_array_vector(expected, graph.offsets[graph.vertices], GRAPH_FLOAT32, GRAPH_HOST));
        free(expected);
        graph_csr_destroy(weighed);
    }
    free(graph.offsets);
    free(graph.indices);
    free(graph.values);
}

/* The graph is directed, and has loops and stored zeros. It is then made undirected. */
static void weigh_both_ways(graph_context *context, const recipe *plan) {
    graph_csr *directed = edges_consume(context, edges_generate(plan));
    graph_csr *undirected = NULL;
    ASSERT_OK(context, graph_csr_symmetrize(context, directed, GRAPH_MERGE_SUM, &undirected));
    expect_defined_edges(context, directed);
    expect_defined_edges(context, undirected);
    graph_csr_destroy(directed);
    graph_csr_destroy(undirected);
}

BACKEND_TEST(partners, give_the_edges_of_hubs_their_defined_values) {
    static const recipe hubs = {"hubs", 9000, 40000, SIGNED_REALS, {8000, 5000, 700, 140, 60}};
    weigh_both_ways(context, &hubs);
}

BACKEND_TEST(partners, give_the_same_values_in_small_batches) {
    static const recipe dense = {"dense", 200, 9000, SMALL_INTEGERS, {190}};
    ASSERT_OK(context, graph_testing_set(context, "parallel_work", 0));
    ASSERT_OK(context, graph_testing_set(context, "partner_batch", 2500));
    ASSERT_OK(context, graph_testing_set(context, "partner_short_row", 0));
    weigh_both_ways(context, &dense);
}

BACKEND_TEST(partners, serve_listed_pairs_of_two_matrices) {
    static const question pairs = {.kind = PAIRS};
    static const route routes[] = {{"by owners", 2, {{"partner_batch", 37}}},
                                   {"by the pair function", 2, {{"partner_batch", 0}}}};
    dataset a = sets_of_all_sizes(60, 400, 70, 5);
    dataset b = sets_of_all_sizes(9, 400, 70, 6);
    trial run = trial_begin(context, "sets", &a, SPARSE_NONCANONICAL, &b, SPARSE);
    run.routes = routes;
    run.route_count = COUNT(routes);
    for (graph_metric metric = 0; metric <= GRAPH_METRIC_TANIMOTO; metric++) {
        trial_put(&run, metric, &pairs, 1);
    }
    trial_end(&run);
    free(a.cells);
    free(b.cells);
}

/* So sparse a table leaves a warp the owners of up to 16 columns, and cuts a hub into parts. */
BACKEND_TEST(tour, of_owners_and_partners) {
    static const recipe hubs = {"hubs", 500, 1500, SIGNED_REALS, {390, 300, 60}};
    ASSERT_OK(context, graph_testing_set(context, "partner_table_share", 64));
    weigh_both_ways(context, &hubs);
}
