/* The spatial tree gives the bytes of the exhaustive search, which the reference checks in turn. */
#include "search/trial.h"

#include <math.h>
#include <stdlib.h>

static const route ROUTES[] = {
    {"by a tree", 2, {{"tree_at_any_cost", 1}}},
    {"by trees of segments, in batches",
     3,
     {{"tree_at_any_cost", 1},
      {"search_segment", 270},
      {"search_batch", 290},
      {"tree_batch", 100}}},
    {"by default", .threads = 2},
};

static const question QUESTIONS[] = {
    {NEIGHBORS, .k = 7},
    {LISTS, .limited = true},
    {NEIGHBORS_BY_INDEX, 33, .include_self = true},
    {LISTS, 3, .limited = true, .first_row = 20, .row_count = 60},
    {NEIGHBORS, 100, .weighted = true, .p = 1.5},
    {LISTS, .limited = true, .upper = true, .p = 40},
    {NEIGHBORS, 1, .weighted = true},
    {LISTS, 32, .upper = true},
};

static const graph_metric NORMS[] = {GRAPH_METRIC_EUCLIDEAN, GRAPH_METRIC_MANHATTAN,
                                     GRAPH_METRIC_MINKOWSKI, GRAPH_METRIC_SQEUCLIDEAN,
                                     GRAPH_METRIC_CHEBYSHEV};

/* Asks `count` of the questions from `first`, and frees the rows. `queries` may be NULL. */
static void compare(graph_context *context, const char *name, dataset rows, const dataset *queries,
                    graph_metric metric, int64_t first, int64_t count) {
    trial run = queries ? trial_begin(context, name, queries, DENSE_ON_HOST, &rows, DENSE)
                        : trial_begin(context, name, &rows, DENSE, NULL, DENSE);
    run.sample = 3;
    run.routes = ROUTES;
    run.route_count = COUNT(ROUTES);
    for (int64_t at = first; at < first + count; at++) {
        trial_put(&run, metric, &QUESTIONS[at % COUNT(QUESTIONS)], 1);
    }
    trial_end(&run);
    free(rows.cells);
    free(rows.doubles);
}

/* The points of a grid with `side` points along each column, in a scattered order. */
static dataset grid(int64_t side, int64_t cols) {
    dataset data = dataset_generate(llround(pow((double)side, (double)cols)), cols, 100, PLAIN, 1);
    for (int64_t row = 0; row < data.rows; row++) {
        int64_t rest = row * 7919 % data.rows;
        for (int64_t col = 0; col < cols; col++, rest /= side) {
            data.cells[row * cols + col] = (float)(rest % side);
        }
    }
    return data;
}

BACKEND_TEST(search_tree, equals_the_exhaustive_search_on_grids) {
    for (int64_t at = 0; at < COUNT(NORMS); at++) {
        compare(context, "a square grid", grid(24, 2), NULL, NORMS[at], at, 3);
        compare(context, "a cubic grid", grid(8, 3), NULL, NORMS[at], at + 3, 2);
    }
    compare(context, "a grid of places", grid(24, 2), NULL, GRAPH_METRIC_HAVERSINE, 0, 4);
}

BACKEND_TEST(search_tree, equals_the_exhaustive_search_on_a_line) {
    for (int64_t at = 0; at < COUNT(NORMS); at++) {
        dataset line = dataset_generate(400, 3, 100, PLAIN, 2);
        for (int64_t row = 0; row < line.rows; row++) {
            line.cells[3 * row] = (float)row;
            line.cells[3 * row + 1] = 7;
            line.cells[3 * row + 2] = at % 2 ? -2 * (float)row : 0;
        }
        compare(context, "a line", line, NULL, NORMS[at], 2 * at, 2);
    }
}

BACKEND_TEST(search_tree, equals_the_exhaustive_search_on_every_texture) {
    for (texture kind = PLAIN; kind < TEXTURES; kind++) {
        int64_t cols = 1 + (5 * kind + 1) % 12;
        compare(context, texture_name(kind), dataset_generate(300, 2 + kind % 2, 100, kind, 3),
                NULL, GRAPH_METRIC_EUCLIDEAN, 0, 2);
        compare(context, texture_name(kind), dataset_generate(300, cols, 100, kind, 4), NULL,
                NORMS[kind % COUNT(NORMS)], kind, 2);
    }
}

BACKEND_TEST(search_tree, equals_the_exhaustive_search_on_float64_rows) {
    for (fine_texture kind = FULL_MANTISSAS; kind < FINE_TEXTURES; kind++) {
        const char *name = fine_texture_name(kind);
        compare(context, name, dataset_generate_fine(300, 2, kind, 5), NULL, GRAPH_METRIC_EUCLIDEAN,
                0, 2);
        compare(context, name, dataset_generate_fine(300, 4, kind, 6), NULL,
                NORMS[kind % COUNT(NORMS)], 4, 2);
    }
}

/* Cosine's lists also come as similarities and as distances, and with few columns shared. */
static void compare_by_cosine(graph_context *context, const char *name, dataset rows,
                              const dataset *queries) {
    static const question questions[] = {
        {NEIGHBORS, .k = 7},
        {NEIGHBORS_BY_INDEX, 150, .include_self = true},
        {NEIGHBORS, .limited = true},
        {LISTS, .k = 5},
        {LISTS, 140, .distance = true},
        {LISTS, .limited = true, .upper = true},
    };
    trial run = queries ? trial_begin(context, name, queries, DENSE_ON_HOST, &rows, DENSE)
                        : trial_begin(context, name, &rows, DENSE, NULL, DENSE);
    run.sample = 1;
    run.routes = ROUTES;
    run.route_count = 2;
    trial_put(&run, GRAPH_METRIC_COSINE, questions, COUNT(questions));
    trial_end(&run);
    free(rows.cells);
    free(rows.doubles);
}

BACKEND_TEST(search_tree, equals_the_exhaustive_search_by_cosine) {
    for (texture kind = PLAIN; kind < TEXTURES; kind++) {
        int64_t cols = kind % 2 ? 1 + (5 * kind + 7) % 12 : 2;
        compare_by_cosine(context, texture_name(kind), dataset_generate(290, cols, 100, kind, 13),
                          NULL);
    }
    for (fine_texture kind = FULL_MANTISSAS; kind < FINE_TEXTURES; kind++) {
        compare_by_cosine(context, fine_texture_name(kind),
                          dataset_generate_fine(200, 2 + kind % 2, kind, 14), NULL);
    }
}

/* A grid has parallel rows, and rows near (10,000, 10,000) have distances that round to 0. */
BACKEND_TEST(search_tree, equals_the_exhaustive_search_by_cosine_among_ties_and_zeros) {
    dataset queries = dataset_generate(40, 2, 60, PLAIN, 15);
    compare_by_cosine(context, "a grid", grid(17, 2), NULL);
    compare_by_cosine(context, "a narrow cone", dataset_generate(600, 2, 100, OFFSET, 16), NULL);
    compare_by_cosine(context, "zeros", dataset_generate(300, 3, 20, FEW_VALUES, 17), NULL);
    compare_by_cosine(context, "zeros", dataset_generate(1200, 2, 10, PLAIN, 18), &queries);
    free(queries.cells);
}

/* Enough rows for three tiers on a GPU. From an outlier, all rows tie in float32. */
BACKEND_TEST(search_tree, equals_the_exhaustive_search_for_queries_among_many_rows) {
    static const texture kinds[] = {DUPLICATES, FAR_CLUSTERS, OUTLIERS};
    dataset queries = dataset_generate(12, 3, 100, OUTLIERS, 7);
    for (int64_t at = 0; at < COUNT(kinds); at++) {
        dataset rows = dataset_generate(33001, 3, 100, kinds[at], 8);
        trial run = trial_begin(context, texture_name(kinds[at]), &queries, DENSE, &rows, DENSE);
        run.sample = 1;
        run.routes = ROUTES;
        run.route_count = 1;
        trial_put(&run, NORMS[at], &(question){NEIGHBORS, .k = 5}, 1);
        trial_put(&run, NORMS[at], &(question){NEIGHBORS_BY_INDEX, .k = 200}, 1);
        trial_end(&run);
        free(rows.cells);
    }
    free(queries.cells);
}

BACKEND_TEST(search_tree, equals_the_exhaustive_search_for_places_all_over_the_globe) {
    dataset queries = dataset_generate(300, 2, 100, PLAIN, 9);
    for (int64_t at = 0; at < 2 * queries.rows; at++) {
        queries.cells[at] *= at % 2 ? (float)M_PI : (float)M_PI_2;
    }
    graph_metric metric = GRAPH_METRIC_HAVERSINE_RADIANS;
    compare(context, "places", dataset_generate(400, 2, 100, DUPLICATES, 10), &queries, metric, 0,
            4);
    compare(context, "the globe", queries, NULL, metric, 0, 3);
}

BACKEND_TEST(search_tree, takes_any_number_of_rows) {
    static const int64_t counts[] = {2, 31, 32, 33, 64, 65, 256, 257};
    for (int64_t at = 0; at < COUNT(counts); at++) {
        compare(context, "few rows", dataset_generate(counts[at], 2, 100, PLAIN, 11), NULL,
                GRAPH_METRIC_EUCLIDEAN, 6, 2);
    }
}

/* Comparing all of these equal rows with each other would take many minutes. */
BACKEND_TEST(search_tree, lists_the_first_of_many_equal_rows) {
    enum {
        ROWS = 200000,
        PLACES = 4,
        K = 2
    };
    static const graph_metric metrics[] = {GRAPH_METRIC_EUCLIDEAN, GRAPH_METRIC_MINKOWSKI,
                                           GRAPH_METRIC_HAVERSINE, GRAPH_METRIC_COSINE};
    dataset data = dataset_generate(ROWS, 2, 100, PLAIN, 12);
    for (int64_t at = 2 * (int64_t)PLACES; at < 2 * (int64_t)ROWS; at++) {
        data.cells[at] = data.cells[at - 2 * (int64_t)PLACES];
    }
    held_rows rows = rows_hold(context, &data, DENSE);
    for (int64_t at = 0; at < COUNT(metrics); at++) {
        answer got = question_ask(context, &(question){NEIGHBORS, K, .metric = metrics[at]},
                                  rows.matrix, NULL);
        int64_t wrong = 0;
        for (int64_t entry = 0; entry < got.entries; entry++) {
            int64_t row = entry / K;
            int64_t copy = entry % K + (entry % K >= row / PLACES);
            wrong += got.values[entry] != 0 || got.indices[entry] != row % PLACES + PLACES * copy;
        }
        cr_expect(got.entries == (int64_t)K * ROWS && wrong == 0);
        answer_free(&got);
    }
    rows_release(&rows);
    free(data.cells);
}
