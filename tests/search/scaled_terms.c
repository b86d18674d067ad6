/* The filters for minkowski, jensenshannon, braycurtis and tanimoto drop no neighbour. */
#include "search/trial.h"

#include <stdlib.h>

static const route ROUTES[] = {{"by default", .threads = 2},
                               {"with no filter", 1, {{"search_skipped_filters", 9}}}};

static const struct {
    graph_metric metric;
    double p;
} FILTERED[] = {{GRAPH_METRIC_MINKOWSKI, 3},    {GRAPH_METRIC_MINKOWSKI, 4},
                {GRAPH_METRIC_MINKOWSKI, 1.01}, {GRAPH_METRIC_MINKOWSKI, 7.5},
                {GRAPH_METRIC_MINKOWSKI, 1e12}, {GRAPH_METRIC_JENSENSHANNON, 0},
                {GRAPH_METRIC_BRAYCURTIS, 0},   {GRAPH_METRIC_TANIMOTO, 0}};

enum {
    COLS = 7
};

static void try_filter(graph_context *context, const char *name, const dataset *queries,
                       const dataset *rows, int64_t filter) {
    static const float extreme[COLS] = {1e-30F, 1, 0, 1e25F, 3, 1e-42F, 0.5F};
    double p = FILTERED[filter].p;
    const question questions[] = {{NEIGHBORS, 5, .p = p},
                                  {NEIGHBORS, 3, .weighted = true, .p = p},
                                  {NEIGHBORS, 3, .weighted = true, .p = p, .weights = extreme},
                                  {LISTS, .limited = true, .p = p}};
    trial run = trial_begin(context, name, queries, DENSE, rows, DENSE);
    run.sample = 1;
    run.routes = ROUTES;
    run.route_count = COUNT(ROUTES);
    trial_put(&run, FILTERED[filter].metric, questions, COUNT(questions));
    trial_end(&run);
}

/* Each filter meets every `step`th texture. */
static void try_textures(graph_context *context, int64_t step, int64_t count) {
    for (int64_t filter = 0; filter < COUNT(FILTERED); filter++) {
        for (int64_t kind = filter % step; kind < TEXTURES; kind += step) {
            dataset queries = dataset_generate(14, COLS, kind % 2 ? 70 : 100, (texture)kind, 61);
            dataset rows = dataset_generate(count, COLS, kind % 2 ? 70 : 100, (texture)kind, 61);
            dataset_add_odd_rows(&queries);
            dataset_add_odd_rows(&rows);
            dataset_fit_metric(&queries, FILTERED[filter].metric);
            dataset_fit_metric(&rows, FILTERED[filter].metric);
            try_filter(context, texture_name((texture)kind), &queries, &rows, filter);
            free(queries.cells);
            free(rows.cells);
        }
        for (int64_t kind = filter % step; kind < FINE_TEXTURES; kind += step) {
            dataset queries = dataset_generate_fine(9, COLS, (fine_texture)kind, 62);
            dataset rows = dataset_generate_fine(count, COLS, (fine_texture)kind, 63);
            try_filter(context, fine_texture_name((fine_texture)kind), &queries, &rows, filter);
            free(queries.doubles);
            free(rows.doubles);
        }
    }
}

BACKEND_TEST(scaled_terms, drop_no_neighbor) {
    try_textures(context, 5, 200);
}

BACKEND_TEST(large_scaled_terms, drop_no_neighbor_of_any_texture) {
    try_textures(context, 1, 700);
}

BACKEND_TEST(tour, of_scaled_terms) {
    try_textures(context, TEXTURES, 100);
}
