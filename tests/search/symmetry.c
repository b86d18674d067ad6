/* A self-join that uses its symmetry, and a direct filter that skips tiles, lose no neighbour. */
#include "search/trial.h"

#include <stdlib.h>

static const route ROUTES[] = {
    {"by symmetry",
     2,
     {{"search_mirror_work", 0}, {"search_tiled_queries", 0}, {"search_speculation_rows", 0}}},
    {"with speculation", 2, {{"search_speculation_rows", 0}}},
    {"by symmetry with little room", 3, {{"search_mirror_work", 0}, {"search_capacity", 70}}},
    {"by pruned tiles", 2, {{"search_skipped_filters", 1}}},
};

static const question QUESTIONS[] = {
    {NEIGHBORS, .k = 5},
    {NEIGHBORS_BY_INDEX, 2, .include_self = true, .weighted = true},
    {LISTS, 4, .limited = true, .upper = true}};

static void join(graph_context *context, const char *name, const dataset *rows, graph_metric metric,
                 int64_t questions) {
    trial run = trial_begin(context, name, rows, DENSE, NULL, DENSE);
    run.sample = 4;
    run.routes = ROUTES;
    run.route_count = COUNT(ROUTES);
    trial_put(&run, metric, QUESTIONS, questions);
    trial_end(&run);
}

BACKEND_TEST(search_symmetry, keeps_the_lists_of_hostile_rows) {
    for (texture kind = PLAIN; kind < TEXTURES; kind++) {
        dataset rows = dataset_generate(450, 20, 100, kind, 51);
        join(context, texture_name(kind), &rows,
             kind % 2 ? GRAPH_METRIC_EUCLIDEAN : GRAPH_METRIC_COSINE, 1);
        free(rows.cells);
    }
}

BACKEND_TEST(search_symmetry, keeps_the_lists_of_float64_rows) {
    for (fine_texture kind = FULL_MANTISSAS; kind < FINE_TEXTURES; kind++) {
        dataset rows = dataset_generate_fine(330, 18, kind, 52);
        join(context, fine_texture_name(kind), &rows, GRAPH_METRIC_EUCLIDEAN, 1);
        free(rows.doubles);
    }
}

BACKEND_TEST(large_search_symmetry, serves_every_metric_that_is_a_product) {
    static const graph_metric metrics[] = {GRAPH_METRIC_CORRELATION, GRAPH_METRIC_DOT,
                                           GRAPH_METRIC_SQEUCLIDEAN, GRAPH_METRIC_HELLINGER};
    for (int64_t at = 0; at < COUNT(metrics); at++) {
        dataset rows = dataset_generate(at == 0 ? 1400 : 300, 150, 90, PLAIN, 53);
        dataset_add_odd_rows(&rows);
        dataset_fit_metric(&rows, metrics[at]);
        join(context, "wide rows", &rows, metrics[at], COUNT(QUESTIONS));
        free(rows.cells);
    }
}

BACKEND_TEST(large_search_symmetry, gives_way_to_pruned_tiles_in_tight_clusters) {
    dataset rows = dataset_generate(4000, 18, 100, FAR_CLUSTERS, 54);
    join(context, texture_name(FAR_CLUSTERS), &rows, GRAPH_METRIC_EUCLIDEAN, 1);
    free(rows.cells);
}

/* The first rows that the search sees are each query's only near ones, as no fair sample would be.
 * It sees every 1,237th of 2,000, modulo their number. */
BACKEND_TEST(search_symmetry, searches_again_when_a_speculation_fails) {
    dataset rows = dataset_generate(2000, 18, 100, PLAIN, 55);
    dataset queries = dataset_generate(5, 18, 100, PLAIN, 56);
    for (int64_t position = 0; position < 2000; position++) {
        rows.cells[position * 1237 % 2000 * 18] += position < 10 ? 0 : 100;
    }
    trial run = trial_begin(context, "an unfair sample", &queries, DENSE, &rows, DENSE);
    ASSERT_OK(run.cpu, graph_testing_set(run.cpu, "search_speculation_rows", INT32_MAX));
    run.routes = &ROUTES[1];
    run.route_count = 1;
    trial_put(&run, GRAPH_METRIC_EUCLIDEAN, &(question){NEIGHBORS, .k = 15}, 1);
    trial_end(&run);
    free(rows.cells);
    free(queries.cells);
}
