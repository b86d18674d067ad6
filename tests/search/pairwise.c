/* A dense matrix of dense rows has the pair function's bytes, whichever method computes it. */
#include "search/trial.h"

#include <stdlib.h>

static const route ROUTES[] = {
    {"by the fastest method", 2, {{"pairwise_least_side", 0}}},
    {"pair by pair", 1, {{"search_skipped_filters", 2}}},
    {"by patches, in segments and batches",
     3,
     {{"pairwise_least_side", 0},
      {"search_skipped_filters", 1},
      {"search_segment", 50},
      {"search_batch", 41}}},
    {"with little room for doubts, in segments and batches",
     1,
     {{"pairwise_least_side", 0},
      {"search_capacity", 40},
      {"search_segment", 67},
      {"search_batch", 37}}},
};

static void try_matrices(graph_context *context, const char *name, const dataset *a,
                         const dataset *b, graph_metric metric) {
    static const question questions[] = {{.kind = MATRIX},
                                         {MATRIX, .distance = true},
                                         {MATRIX, .weighted = true},
                                         {TILES, .first_row = 30, .row_count = 35}};
    trial run = trial_begin(context, name, a, DENSE, b, DENSE_ON_HOST);
    run.sample = 1;
    run.routes = ROUTES;
    run.route_count = COUNT(ROUTES);
    trial_put(&run, metric, questions, COUNT(questions));
    static const question powers[] = {{MATRIX, .p = 4, .weighted = true},
                                      {MATRIX, .p = 1.5},
                                      {MATRIX, .p = 40, .weighted = true}};
    trial_put(&run, metric, powers, metric == GRAPH_METRIC_MINKOWSKI ? COUNT(powers) : 0);
    trial_end(&run);
}

static bool is_packed(graph_metric metric) {
    return metric < GRAPH_METRIC_JACCARD || metric > GRAPH_METRIC_OVERLAP;
}

/* Each metric meets every `step`th texture. */
static void try_textures(graph_context *context, int step) {
    for (graph_metric metric = 0; metric < (int)METRICS; metric++) {
        for (texture kind = metric % step; kind < TEXTURES && is_packed(metric); kind += step) {
            dataset data = dataset_generate(75, 21, kind % 3 == 0 ? 60 : 100, kind, 51);
            if (kind != TINY_VALUES) {
                dataset_add_odd_rows(&data);
                dataset_fit_metric(&data, metric);
                try_matrices(context, texture_name(kind), &data, NULL, metric);
            }
            free(data.cells);
        }
        for (fine_texture kind = metric % step; kind < FINE_TEXTURES && is_packed(metric);
             kind += step) {
            dataset a = dataset_generate_fine(66, 13, kind, 52);
            dataset b = dataset_generate_fine(70, 13, kind, 53);
            try_matrices(context, fine_texture_name(kind), &a, &b, metric);
            free(a.doubles);
            free(b.doubles);
        }
    }
}

BACKEND_TEST(pairwise, has_the_same_bytes_by_every_method) {
    try_textures(context, 6);
}

BACKEND_TEST(large_pairwise, has_the_same_bytes_by_every_method_on_every_texture) {
    try_textures(context, 1);
}

/* Every product is 2^24 plus an integer, and an odd one lies midway between two float32 values. */
BACKEND_TEST(pairwise, rounds_a_product_that_is_halfway_to_even) {
    enum {
        ROWS = 800,
        COLS = 12
    };
    dataset data = {ROWS, COLS, .cells = host_new((int64_t)ROWS * COLS, sizeof(float))};
    for (int64_t row = 0; row < ROWS; row++) {
        data.cells[row * COLS] = 4096;
        data.cells[row * COLS + COLS - 1] = (float)(row % 7 == 0 ? row : 2 * row);
    }
    held_rows held = rows_hold(context, &data, DENSE);
    ASSERT_OK(context, graph_context_set_threads(context, 1));
    answer found =
        question_ask(context, &(question){MATRIX, .metric = GRAPH_METRIC_DOT}, held.matrix, NULL);
    int64_t wrong = 0;
    for (int64_t at = 0; at < found.entries; at++) {
        int64_t a = (int64_t)data.cells[at / ROWS * COLS + COLS - 1];
        int64_t b = (int64_t)data.cells[at % ROWS * COLS + COLS - 1];
        wrong += found.values[at] != (float)((1 << 24) + a * b);
    }
    cr_expect(found.entries == (int64_t)ROWS * ROWS && wrong == 0, "%lld differ", (long long)wrong);
    answer_free(&found);
    rows_release(&held);
    free(data.cells);
}

BACKEND_TEST(tour, of_dense_matrices) {
    static const route packed = {"packed", 2, {{"pairwise_least_side", 0}}};
    for (graph_metric metric = 0; metric < (int)METRICS; metric++) {
        /* The narrow rows are summed in patches, and the wider multiplied if the metric allows. */
        for (int64_t cols = 5; cols < 20 && is_packed(metric); cols += 12) {
            dataset data = dataset_generate(40, cols, 100, PLAIN, 54);
            dataset_fit_metric(&data, metric);
            trial run = trial_begin(context, "the tour", &data, DENSE, NULL, DENSE);
            run.sample = 1;
            run.routes = &packed;
            run.route_count = 1;
            trial_put(&run, metric, &(question){.kind = MATRIX}, 1);
            trial_end(&run);
            free(data.cells);
        }
    }
}
