/* The columns' moments and the variable columns, over several strips of rows and in any slices. */
#include "preprocess/counts.h"

#include <math.h>
#include <stdlib.h>

enum {
    ROWS = 600,
    COLS = 150,
    WANTED = 16
};

static const int64_t SLICES[] = {0, 1, 7, COLS + 1};

static double *prepare_cells(graph_context *context, const graph_matrix *matrix,
                             graph_preparation preparation) {
    graph_matrix *result = NULL;
    ASSERT_OK(context, graph_matrix_prepare(context, matrix, preparation, NULL, &result));
    double *cells = matrix_cells(context, result);
    graph_matrix_destroy(result);
    return cells;
}

static double *standardize_plainly(const double *cells) {
    double *out = host_new((int64_t)ROWS * COLS, sizeof *out);
    for (int64_t col = 0; col < COLS; col++) {
        double sum = 0;
        double squares = 0;
        for (int64_t row = 0; row < ROWS; row++) {
            sum += cells[row * COLS + col];
            squares += cells[row * COLS + col] * cells[row * COLS + col];
        }
        double deviation = sqrt((squares - sum * sum / ROWS) / (ROWS - 1));
        for (int64_t row = 0; row < ROWS && deviation > 0; row++) {
            out[row * COLS + col] = (cells[row * COLS + col] - sum / ROWS) / deviation;
        }
    }
    return out;
}

/* With no width for the slices, a GPU takes every sparse row for a long one. */
static void slice_columns(graph_context *context, int64_t width) {
    ASSERT_OK(context, graph_testing_set(context, "moment_slice", width));
    ASSERT_OK(context, graph_testing_set(context, "moment_long_row", width ? INT32_MAX : 0));
}

BACKEND_TEST(tour, of_columns_that_standardise_to_the_same_bytes_in_any_form_and_slices) {
    graph_array counts = grouped_counts(ROWS, COLS);
    graph_context *cpu = open_context("cpu");
    held_matrix on_cpu = hold(cpu, counts, DENSE);
    double *first = prepare_cells(cpu, on_cpu.matrix, GRAPH_PREPARE_STANDARDIZE);
    double *plain = standardize_plainly(counts.data);
    graph_array expected =
        graph_array_vector(first, (int64_t)ROWS * COLS, GRAPH_FLOAT64, GRAPH_HOST);
    assert_near("standardised", plain, expected, 1e-6);
    for (form how = DENSE; how <= WITH_STORED_ZEROS; how++) {
        held_matrix held = hold(context, counts, how);
        for (int64_t at = 0; at < COUNT(SLICES); at++) {
            slice_columns(context, SLICES[at]);
            double *cells = prepare_cells(context, held.matrix, GRAPH_PREPARE_STANDARDIZE);
            assert_near("in slices", cells, expected, 0);
            free(cells);
        }
        release(held);
    }
    free(plain);
    free(first);
    release(on_cpu);
    close_context(cpu);
    free(counts.data);
}

BACKEND_TEST(tour, of_variable_columns_which_are_scanpy_s) {
    static const int32_t scanpys[WANTED] = {11, 16, 21, 22, 41, 52, 55,  56,
                                            65, 71, 89, 93, 95, 98, 107, 140};
    graph_array counts = grouped_counts(ROWS, COLS);
    for (form how = DENSE; how <= WITH_STORED_ZEROS; how++) {
        held_matrix held = hold(context, counts, how);
        double *all = prepare_cells(context, held.matrix, GRAPH_PREPARE_COUNTS);
        for (int64_t at = 0; at < COUNT(SLICES); at++) {
            slice_columns(context, SLICES[at]);
            int32_t columns[WANTED];
            graph_matrix *result = NULL;
            ASSERT_OK(context, graph_matrix_prepare_variable(context, held.matrix, WANTED, columns,
                                                             &result));
            cr_assert_arr_eq(columns, scanpys, sizeof scanpys);
            double *kept = matrix_cells(context, result);
            for (int64_t cell = 0; cell < (int64_t)ROWS * WANTED; cell++) {
                cr_assert_eq(kept[cell], all[cell / WANTED * COLS + columns[cell % WANTED]]);
            }
            free(kept);
            graph_matrix_destroy(result);
        }
        free(all);
        release(held);
    }
    free(counts.data);
}

BACKEND_TEST(columns, one_that_does_not_vary_is_never_kept) {
    const struct {
        graph_array cells;
        int64_t kept;
    } cases[] = {
        {POINTS(4, 1, 0, 2, 3, 3, 0, 2, 1), 2},
        {POINTS(2, 1, 2, 3, 6, 7, 14), 0},
        {POINTS(2, 0, 0), 0},
        {graph_array_matrix(NULL, 0, 3, GRAPH_FLOAT64, GRAPH_HOST), 0},
        {graph_array_matrix(NULL, 3, 0, GRAPH_FLOAT64, GRAPH_HOST), 0},
    };
    for (int64_t at = 0; at < COUNT(cases); at++) {
        for (form how = DENSE; how <= SPARSE; how++) {
            held_matrix held = hold(context, cases[at].cells, how);
            graph_matrix *result = NULL;
            ASSERT_OK(context, graph_matrix_prepare_variable(context, held.matrix, INT64_MAX, NULL,
                                                             &result));
            cr_assert_eq(graph_matrix_cols(result), cases[at].kept, "case %d", (int)at);
            cr_assert_eq(graph_matrix_rows(result), cases[at].cells.rows);
            graph_matrix_destroy(result);
            free(prepare_cells(context, held.matrix, GRAPH_PREPARE_STANDARDIZE));
            release(held);
        }
    }
}
