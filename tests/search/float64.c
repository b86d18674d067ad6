/* Searches of dense rows that float32 cannot hold. */
#include "search/trial.h"

#include <math.h>
#include <stdlib.h>

static const route ROUTES[] = {
    {"by default", .threads = 2},
    {"from the second filter", 2, {{"search_skipped_filters", 1}}},
    {"by the pair function alone", 2, {{"search_skipped_filters", 4}}},
    {"in pieces with little room",
     2,
     {{"search_segment", 70}, {"search_batch", 50}, {"search_tile", 1}, {"search_capacity", 3}}},
};

static const question QUESTIONS[] = {
    {NEIGHBORS, .k = 3},      {NEIGHBORS_BY_INDEX, 2, .weighted = true},
    {LISTS, .limited = true}, {.kind = MATRIX},
    {.kind = PAIRS},
};

static void try_metrics(graph_context *context, const char *name, const dataset *a, form a_form,
                        const dataset *b, form b_form) {
    trial run = trial_begin(context, name, a, a_form, b, b_form);
    run.sample = 6;
    run.routes = ROUTES;
    run.route_count = COUNT(ROUTES);
    for (int metric = 0; metric < METRICS; metric++) {
        trial_put(&run, (graph_metric)metric, QUESTIONS, COUNT(QUESTIONS));
    }
    trial_end(&run);
}

/* Compares the filters with the pair function in every row, and that with the reference in some. */
BACKEND_TEST(search_same_bytes, of_float64_rows_by_every_metric_and_path) {
    static const form forms[] = {DENSE, DENSE_ON_HOST, DENSE_BY_COLUMNS};
    static const int64_t cols[FINE_TEXTURES] = {37, 2, 3, 5, 3, 17};
    for (int kind = 0; kind < FINE_TEXTURES; kind++) {
        dataset rows = dataset_generate_fine(150, cols[kind], kind, 5);
        try_metrics(context, fine_texture_name(kind), &rows, forms[kind % 3], NULL, DENSE);
        free(rows.doubles);
    }
}

/* Each float32 row is a float64 row rounded, so a search that rounded both would find them equal.
 */
BACKEND_TEST(search_same_bytes, of_float64_rows_with_float32_and_sparse_ones) {
    for (int kind = FULL_MANTISSAS; kind <= MAP_POINTS; kind++) {
        dataset fine = dataset_generate_fine(100, 4, kind, 6);
        dataset rounded = dataset_generate(100, 4, 0, PLAIN, 0);
        for (int64_t cell = 0; cell < fine.rows * fine.cols; cell++) {
            rounded.cells[cell] = (float)fine.doubles[cell];
            fine.doubles[cell] = cell % 5 == 0 ? rounded.cells[cell] : fine.doubles[cell];
        }
        for (int other = SPARSE; other <= DENSE; other++) {
            try_metrics(context, fine_texture_name(kind), &fine, DENSE, &rounded, other);
            try_metrics(context, fine_texture_name(kind), &rounded, other, &fine, DENSE);
        }
        free(fine.doubles);
        free(rounded.cells);
    }
}

BACKEND_TEST(search_same_bytes, of_float64_rows_for_a_recall) {
    static const route probing = {"by probes", 2, {{"recall_at_any_cost", 1}}};
    static const question asked = {NEIGHBORS, 4, GRAPH_METRIC_EUCLIDEAN, .recall = 0.8};
    dataset points = dataset_generate_fine(3000, 3, MAP_POINTS, 7);
    trial run = trial_begin(context, "map points", &points, DENSE_ON_HOST, NULL, DENSE);
    ASSERT_OK(run.cpu, graph_testing_set(run.cpu, "recall_at_any_cost", 1));
    run.sample = 200;
    run.routes = &probing;
    run.route_count = 1;
    trial_put(&run, asked.metric, &asked, 1);
    cr_expect_lt(expect_recall(context, "map points", &asked, run.a.matrix, NULL), 1);
    trial_end(&run);
    free(points.doubles);
}

static graph_matrix *wrap(graph_context *context, const void *values, int64_t rows, int64_t cols,
                          graph_type type) {
    graph_array array = graph_array_matrix(values, rows, cols, type, GRAPH_HOST);
    graph_matrix *matrix = NULL;
    ASSERT_OK(context, graph_matrix_wrap_array(context, &array, &matrix));
    return matrix;
}

static double distance_between(const dataset *points, int64_t a, int64_t b) {
    const double *cells = points->doubles;
    return hypot(cells[2 * a] - cells[2 * b], cells[2 * a + 1] - cells[2 * b + 1]);
}

BACKEND_TEST(float64, map_points_have_their_true_nearest_neighbours) {
    dataset points = dataset_generate_fine(1000, 2, MAP_POINTS, 8);
    held_rows rows = rows_hold(context, &points, DENSE);
    question asked = {NEIGHBORS, 1, .metric = GRAPH_METRIC_EUCLIDEAN};
    answer found = question_ask(context, &asked, rows.matrix, NULL);
    for (int64_t row = 0; row < points.rows; row++) {
        int64_t nearest = row == 0;
        for (int64_t other = 0; other < points.rows; other++) {
            if (other != row &&
                distance_between(&points, row, other) < distance_between(&points, row, nearest)) {
                nearest = other;
            }
        }
        cr_assert_eq(found.indices[row], nearest);
        cr_assert_float_eq(found.values[row], distance_between(&points, row, nearest), 1e-6);
    }
    answer_free(&found);
    rows_release(&rows);
    free(points.doubles);
}

BACKEND_TEST(float64, times_of_every_wide_type_are_seconds_apart) {
    static const graph_type types[] = {GRAPH_INT32, GRAPH_UINT32, GRAPH_INT64, GRAPH_UINT64,
                                       GRAPH_FLOAT64};
    graph_array times = NUMBERS(1700000000, 1700000030, 1700000010, 1700000045);
    question asked = {NEIGHBORS, 1, .metric = GRAPH_METRIC_EUCLIDEAN};
    for (int64_t at = 0; at < COUNT(types); at++) {
        void *values = host_copy(context, times, types[at]);
        graph_matrix *rows = wrap(context, values, 4, 1, types[at]);
        answer found = question_ask(context, &asked, rows, NULL);
        cr_expect_arr_eq(found.indices, ((int32_t[]){2, 3, 0, 1}), 4 * sizeof(int32_t));
        cr_expect_arr_eq(found.values, ((float[]){10, 15, 10, 15}), 4 * sizeof(float));
        answer_free(&found);
        graph_matrix_destroy(rows);
        free(values);
    }
}

BACKEND_TEST(float64, validation_rejects_the_neighbours_of_rounded_rows) {
    dataset points = dataset_generate_fine(200, 2, MAP_POINTS, 9);
    float *cells = host_copy(
        context, graph_array_vector(points.doubles, 400, GRAPH_FLOAT64, GRAPH_HOST), GRAPH_FLOAT32);
    graph_matrix *rounded = wrap(context, cells, 200, 2, GRAPH_FLOAT32);
    graph_matrix *rows = wrap(context, points.doubles, 200, 2, GRAPH_FLOAT64);
    question asked = {NEIGHBORS, 1, .metric = GRAPH_METRIC_EUCLIDEAN};
    answer found = question_ask(context, &asked, rounded, NULL);
    cr_expect_eq(question_judge(context, &asked, rounded, NULL, &found, 0).mismatches, 0);
    cr_expect_gt(question_judge(context, &asked, rows, NULL, &found, 0).mismatches, 100);
    answer_free(&found);
    graph_matrix_destroy(rows);
    graph_matrix_destroy(rounded);
    free(cells);
    free(points.doubles);
}

/* Three times 0.1 is not 0.3, and the last two rows vary by 2^-50 of their size. */
BACKEND_TEST(float64, only_a_constant_row_has_no_correlation) {
    static const double cells[][3] = {{0.1, 0.1, 0.1},
                                      {0.1, 0.1, 0.1},
                                      {0.1 + 1e-12, 0.1 + 1e-12, 0.1 + 1e-12},
                                      {0x1p50, 0x1p50 + 1, 0x1p50 + 2},
                                      {0x1p50 + 2, 0x1p50 + 1, 0x1p50}};
    static const float expected[][5] = {
        {1, 1, 0, 0, 0}, {1, 1, 0, 0, 0}, {0, 0, 1, 0, 0}, {0, 0, 0, 1, -1}, {0, 0, 0, -1, 1}};
    graph_matrix *rows = wrap(context, cells, 5, 3, GRAPH_FLOAT64);
    answer found =
        question_ask(context, &(question){MATRIX, .metric = GRAPH_METRIC_CORRELATION}, rows, NULL);
    cr_expect_arr_eq(found.values, expected, sizeof expected);
    answer_free(&found);
    graph_matrix_destroy(rows);
}

static void expect_refusal(graph_context *context, graph_array array, const char *words) {
    device_buffer buffer = device_buffer_new(context, array.rows * 8);
    graph_array there = graph_array_vector(buffer.data, array.rows, array.type, buffer.device);
    ASSERT_OK(context, graph_array_copy(context, &array, &there));
    graph_matrix *matrix = NULL;
    ASSERT_FAILS(context, graph_matrix_wrap_array(context, &array, &matrix), GRAPH_ERROR_DATA,
                 words);
    ASSERT_FAILS(context, graph_matrix_wrap_array(context, &there, &matrix), GRAPH_ERROR_DATA,
                 words);
    graph_coo_destroy(buffer.owner);
}

BACKEND_TEST(float64, values_that_would_lose_their_differences_are_refused) {
    static const int64_t nanoseconds[] = {1700000000000000000, 1700000010000000000,
                                          1700000010000000001};
    static const int64_t largest[] = {INT64_MIN, INT64_MAX};
    static const uint64_t unsigned_largest[] = {UINT64_MAX};
    expect_refusal(context, HOST_VECTOR(nanoseconds, GRAPH_INT64), "row 2 has an integer beyond");
    expect_refusal(context, HOST_VECTOR(largest, GRAPH_INT64), "row 1 has an integer beyond");
    expect_refusal(context, HOST_VECTOR(unsigned_largest, GRAPH_UINT64), "row 0 has an integer");
    expect_refusal(context, NUMBERS(0.1, 1e60), "row 1 has NaN, infinity or a value beyond");

    /* Whole seconds are multiples of 512 nanoseconds, which float64 holds. */
    graph_matrix *rows = wrap(context, nanoseconds, 2, 1, GRAPH_INT64);
    question asked = {NEIGHBORS, 1, .metric = GRAPH_METRIC_MANHATTAN};
    answer found = question_ask(context, &asked, rows, NULL);
    cr_expect_eq(found.values[0], 1e10F);
    answer_free(&found);
    graph_matrix_destroy(rows);
}

BACKEND_TEST(float64, tiny_values_are_refused_where_they_would_decide) {
    static const double tiny_values[] = {1e-60, 0, 3e-60};
    static const double usual_values[] = {5, 2};
    graph_matrix *tiny = wrap(context, tiny_values, 3, 1, GRAPH_FLOAT64);
    graph_matrix *usual = wrap(context, usual_values, 2, 1, GRAPH_FLOAT64);
    question asked = {NEIGHBORS, 1, .metric = GRAPH_METRIC_EUCLIDEAN};
    answer found = question_ask(context, &asked, tiny, usual);
    cr_expect_arr_eq(found.values, ((float[]){2, 2, 2}), 3 * sizeof(float));
    answer_free(&found);

    const char *words = "scale the values up";
    ASSERT_FAILS(context, question_try(context, &asked, tiny, NULL, &found), GRAPH_ERROR_DATA,
                 words);
    asked.metric = GRAPH_METRIC_COSINE;
    ASSERT_FAILS(context, question_try(context, &asked, tiny, usual, &found), GRAPH_ERROR_DATA,
                 words);
    graph_pca *model = NULL;
    ASSERT_FAILS(context, graph_pca_fit(context, tiny, 1, NULL, &model), GRAPH_ERROR_DATA, words);
    graph_matrix *prepared = NULL;
    ASSERT_FAILS(context, graph_matrix_prepare(context, tiny, GRAPH_PREPARE_L2, NULL, &prepared),
                 GRAPH_ERROR_DATA, words);
    graph_matrix_destroy(usual);
    graph_matrix_destroy(tiny);
}
