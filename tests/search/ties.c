/* Rows that tie with most others, and shapes for which no rows are packed. */
#include "search/trial.h"

#include <stdlib.h>

/* Each of `features` groups of columns has one value in a row, which `value` gives. */
static dataset encode(int64_t rows, int64_t cols, int64_t features, float (*value)(uint64_t *),
                      uint64_t seed) {
    dataset data = {rows, cols, .cells = host_new(rows * cols, sizeof(float))};
    int64_t levels = cols / features;
    for (int64_t group = 0; group < rows * features; group++) {
        data.cells[group * levels + random_below(&seed, levels)] = value(&seed);
    }
    return data;
}

static float one(uint64_t *seed) { /* NOLINT(readability-non-const-parameter) */
    (void)seed;
    return 1;
}

static float small_count(uint64_t *seed) {
    return (float)(1 + random_below(seed, 3));
}

static float any_scale(uint64_t *seed) {
    return (float)(1 + random_below(seed, 1 << 24)) / (float)(1 << random_below(seed, 30));
}

static const route ROUTES[] = {
    {"surveyed", 2, {{"survey_least_queries", 0}}},
    {"surveyed, in tiles and segments",
     3,
     {{"survey_least_queries", 0}, {"search_tile", 1}, {"search_segment", 150}}},
    {"with no filter", 1, {{"search_skipped_filters", 9}}}};

static void try_rows(graph_context *context, const dataset *queries, const dataset *rows,
                     form holding, graph_metric metric) {
    static const question questions[] = {
        {NEIGHBORS, .k = 9}, {NEIGHBORS_BY_INDEX, 2, .weighted = true}, {LISTS, .k = 20}};
    trial run = trial_begin(context, "one-hot", queries, holding, rows, holding);
    run.sample = 3;
    run.routes = ROUTES;
    run.route_count = COUNT(ROUTES);
    trial_put(&run, metric, questions, COUNT(questions));
    trial_end(&run);
}

BACKEND_TEST(ties, of_encoded_rows_are_ranked_as_without_a_filter) {
    float (*const values[])(uint64_t *) = {one, small_count, any_scale};
    for (int kind = 0; kind < 2 * COUNT(values); kind++) {
        dataset queries = encode(12, 48, 1 + kind % 2, values[kind / 2], 71);
        dataset rows = encode(200, 48, 1 + kind % 2, values[kind / 2], 72);
        for (graph_metric metric = 0; metric < (int)METRICS; metric++) {
            try_rows(context, &queries, &rows, (metric + kind) % 3 == 0 ? SPARSE : DENSE, metric);
        }
        free(queries.cells);
        free(rows.cells);
    }
}

/* A row's neighbours are its two copies, and then the first rows of the other categories. */
static void expect_copies_then_first_rows(graph_context *context, form holding) {
    enum {
        COLS = 100,
        ROWS = 3 * COLS,
        K = 5
    };
    dataset data = {ROWS, COLS, .cells = host_new((int64_t)ROWS * COLS, sizeof(float))};
    for (int64_t row = 0; row < ROWS; row++) {
        data.cells[row * COLS + row / 3] = 1;
    }
    held_rows held = rows_hold(context, &data, holding);
    question asked = {NEIGHBORS, K, .metric = GRAPH_METRIC_SQEUCLIDEAN};
    answer found = question_ask(context, &asked, held.matrix, NULL);
    for (int64_t at = 0; at < (int64_t)ROWS * K; at++) {
        int64_t row = at / K;
        int64_t rank = at % K;
        int64_t copy = row - row % 3 + rank + (rank >= row % 3);
        int64_t other = rank - 2 + (row < 3 ? 3 : 0);
        cr_assert(found.indices[at] == (rank < 2 ? copy : other) &&
                      found.values[at] == (rank < 2 ? 0 : 2),
                  "neighbour %lld of row %lld is %d", (long long)rank, (long long)row,
                  found.indices[at]);
    }
    answer_free(&found);
    rows_release(&held);
    free(data.cells);
}

BACKEND_TEST(tour, of_one_hot_rows) {
    ASSERT_OK(context, graph_testing_set(context, "survey_least_queries", 0));
    expect_copies_then_first_rows(context, DENSE);
    expect_copies_then_first_rows(context, SPARSE);
}

/* A packed copy of the rows would have 64 of them, which the limit does not allow. */
BACKEND_TEST(few_rows, are_searched_without_a_packed_copy) {
    dataset data = dataset_generate(6, 20000, 100, PLAIN, 73);
    trial run = trial_begin(context, "wide rows", &data, DENSE, NULL, DENSE);
    run.sample = 1;
    int64_t limit = graph_context_memory_used(context) + (1 << 20);
    ASSERT_OK(context, graph_context_set_memory_limit(context, limit));
    trial_put(&run, GRAPH_METRIC_EUCLIDEAN, &(question){NEIGHBORS, .k = 3}, 1);
    trial_end(&run);
    free(data.cells);
}

BACKEND_TEST(few_queries, find_the_same_rows_unpacked) {
    static const route unpacked = {"unpacked", 2, {{"unpacked_values", 0}}};
    static const question questions[] = {{NEIGHBORS, .k = 4}, {LISTS, .limited = true}};
    dataset queries = dataset_generate(2, 40, 100, PLAIN, 74);
    dataset rows = dataset_generate(400, 40, 100, PLAIN, 75);
    trial run = trial_begin(context, "two queries", &queries, DENSE, &rows, DENSE);
    run.routes = &unpacked;
    run.route_count = 1;
    trial_put(&run, GRAPH_METRIC_COSINE, questions, COUNT(questions));
    trial_end(&run);
    free(queries.cells);
    free(rows.cells);
}
