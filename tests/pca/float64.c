/* PCA, preparation and the pipeline of dense rows that float32 cannot hold. */
#include "pca/fitted.h"

#include <math.h>
#include <stdlib.h>

static double *prepared_cells(graph_context *context, const dataset *data, form kind,
                              graph_preparation how, const graph_matrix *corpus) {
    held_rows rows = rows_hold(context, data, kind);
    graph_matrix *prepared = NULL;
    ASSERT_OK(context, graph_matrix_prepare(context, rows.matrix, how, corpus, &prepared));
    double *cells = host_cells(context, graph_matrix_array(prepared));
    graph_matrix_destroy(prepared);
    rows_release(&rows);
    return cells;
}

BACKEND_TEST(pca_float64, scores_times_that_are_seconds_apart) {
    double times[] = {1700000000, 1700000010, 1700000020, 1700000030, 1700000040};
    fitted result = fit_dataset(context, "times", &(dataset){5, 1, .doubles = times}, DENSE, 1);
    cr_expect_float_eq(result.variances[0], 250, 1e-9);
    cr_expect_arr_eq(result.scores, ((double[]){-20, -10, 0, 10, 20}), 5 * sizeof(double));
    fitted_free(&result);
}

/* The shifted values are exact, and the variances of both sets are the same. */
static void expect_shift_ignored(graph_context *context, int64_t rows, int64_t cols, form kind) {
    dataset near = dataset_generate(rows, cols, 100, PLAIN, 3);
    dataset far = {rows, cols, .doubles = host_new(rows * cols, sizeof(double))};
    for (int64_t cell = 0; cell < rows * cols; cell++) {
        far.doubles[cell] = (double)near.cells[cell] + 5400000 + (double)(cell % cols);
    }
    fitted expected = fit_dataset(context, "near the origin", &near, DENSE, 2);
    fitted actual = fit_dataset(context, "far from the origin", &far, kind, 2);
    expect_variances("far from the origin", &actual, expected.variances);
    fitted_free(&expected);
    fitted_free(&actual);
    free(near.cells);
    free(far.doubles);
}

BACKEND_TEST(pca_float64, gives_shifted_rows_the_same_variances) {
    ASSERT_OK(context, graph_testing_set(context, "pca_panel_elements", 1000));
    ASSERT_OK(context, graph_testing_set(context, "pca_direct_order", 0));
    expect_shift_ignored(context, 900, 3, DENSE);
    expect_shift_ignored(context, 900, 3, DENSE_BY_COLUMNS);
    expect_shift_ignored(context, 12, 300, DENSE_ON_HOST);
    expect_shift_ignored(context, 600, 130, DENSE_ON_HOST);
}

BACKEND_TEST(prepare_float64, standardizes_times_and_leaves_a_constant_column_at_0) {
    enum {
        ROWS = 1001
    };
    double cells[ROWS][2];
    for (int row = 0; row < ROWS; row++) {
        cells[row][0] = 1700000000 + 10 * row;
        cells[row][1] = 0.1;
    }
    double *actual = prepared_cells(context, &(dataset){ROWS, 2, .doubles = cells[0]}, DENSE,
                                    GRAPH_PREPARE_STANDARDIZE, NULL);
    /* The variance of n consecutive integers is n (n + 1) / 12. */
    double deviation = sqrt(ROWS * (ROWS + 1) / 12.0);
    for (int64_t row = 0; row < ROWS; row++) {
        cr_assert_float_eq(actual[2 * row], (double)(row - 500) / deviation, 1e-14);
        cr_assert_eq(actual[2 * row + 1], 0);
    }
    free(actual);
}

BACKEND_TEST(prepare_float64, reads_the_original_values) {
    double cells[] = {0.3, 0.4, 0, 1e-60, 0.9, 1.2};
    dataset data = {2, 3, .doubles = cells};
    const double expected[][6] = {
        [GRAPH_PREPARE_NONE] = {0.3, 0.4, 0, 1e-60, 0.9, 1.2},
        [GRAPH_PREPARE_L2] = {0.6, 0.8, 0, 0, 0.6, 0.8},
        [GRAPH_PREPARE_BINARY] = {1, 1, 0, 1, 1, 1},
        [GRAPH_PREPARE_COUNTS] = {log(1.6), log(1.8), 0, 0, log(1.6), log(1.8)},
        [GRAPH_PREPARE_TFIDF] = {0.6, 0.8, 0, 0, 0.9 / hypot(0.9, 1.2 * (1 + log(1.5))),
                                 1 / hypot(1, 0.75 / (1 + log(1.5)))}};
    for (int how = GRAPH_PREPARE_NONE; how <= GRAPH_PREPARE_COUNTS; how++) {
        double *actual = prepared_cells(context, &data, DENSE_BY_COLUMNS, how, NULL);
        bool is_rounded = how == GRAPH_PREPARE_COUNTS || how == GRAPH_PREPARE_TFIDF;
        for (int cell = 0; cell < 6; cell++) {
            cr_expect_float_eq(actual[cell], expected[how][cell], is_rounded ? 1e-7 : 1e-15,
                               "preparation %d, value %d", how, cell);
        }
        free(actual);
    }
}

static graph_status fetch_row(void *user, int64_t first_row, graph_piece *piece) {
    const dataset *all = user;
    piece->values = graph_array_matrix(all->doubles + first_row * all->cols, 1, all->cols,
                                       GRAPH_FLOAT64, GRAPH_HOST);
    return GRAPH_OK;
}

/* Float32 holds the first row, so a matrix of that alone is read in float32. */
BACKEND_TEST(prepare_float64, gives_a_row_the_same_bytes_alone_in_pieces_and_on_the_cpu) {
    dataset data = dataset_generate_fine(300, 2, MAP_POINTS, 4);
    data.doubles[0] = 500001;
    data.doubles[1] = 5400003;
    graph_context *cpu = open_context("cpu");
    graph_pieces corpus = {sizeof corpus, data.rows, 2, .fetch = fetch_row, .user = &data};
    static const graph_preparation kinds[] = {GRAPH_PREPARE_L2, GRAPH_PREPARE_STANDARDIZE};
    for (int64_t at = 0; at < COUNT(kinds); at++) {
        double *expected = prepared_cells(cpu, &data, DENSE, kinds[at], NULL);
        for (int64_t rows = 1; rows <= data.rows; rows += data.rows - 1) {
            held_rows part =
                rows_hold(context, &(dataset){rows, 2, .doubles = data.doubles}, DENSE);
            graph_matrix *prepared = NULL;
            ASSERT_OK(context,
                      graph_pieces_prepare(context, part.matrix, kinds[at], &corpus, &prepared));
            double *actual = host_cells(context, graph_matrix_array(prepared));
            cr_expect_arr_eq(actual, expected, (size_t)rows * 2 * sizeof(double));
            free(actual);
            graph_matrix_destroy(prepared);
            rows_release(&part);
        }
        free(expected);
    }
    close_context(cpu);
    free(data.doubles);
}

/* Two bursts of 20 times each, which float32 would round to one value. */
BACKEND_TEST(pipeline_float64, separates_bursts_that_are_seconds_apart) {
    double times[40];
    int32_t bursts[40];
    for (int row = 0; row < 40; row++) {
        bursts[row] = row % 2;
        times[row] = 1700000000 + 30 * bursts[row] + 0.001 * row;
    }
    held_rows rows = rows_hold(context, &(dataset){40, 1, .doubles = times}, DENSE_ON_HOST);
    graph_pipeline_options options;
    graph_pipeline_options_init(&options, sizeof options);
    options.neighbors = 19;
    options.kind = GRAPH_KIND_CONNECTIVITY;
    for (int standardizes = 0; standardizes < 2; standardizes++) {
        options.preparation = standardizes ? GRAPH_PREPARE_STANDARDIZE : GRAPH_PREPARE_NONE;
        graph_pipeline *made = NULL;
        ASSERT_OK(context, graph_pipeline_run(context, rows.matrix, &options, &made));
        assert_numbers(context, "labels", graph_partition_labels(graph_pipeline_communities(made)),
                       HOST_VECTOR(bursts, GRAPH_INT32));
        graph_pipeline_destroy(made);
    }
    graph_contrast higher[2];
    graph_contrast lower[2];
    graph_array labels = HOST_VECTOR(bursts, GRAPH_INT32);
    ASSERT_OK(context, graph_contrast_groups(context, rows.matrix, &labels, 2, 1, higher, lower));
    cr_expect_float_eq(higher[1].mean_inside, 1700000030.02, 1e-6);
    /* Each burst's variance is 35 times the square of its step of 0.002. */
    cr_expect_float_eq(higher[1].score, 30.001 / sqrt(2 * 35 * 4e-6 / 20), 1);
    rows_release(&rows);
}
