/* Odd shapes and values, and the inputs on which other libraries fail. */
#include "pca/fitted.h"
#include "pca/spectrum.h"

#include <math.h>
#include <stdlib.h>

static void expect_svd(graph_context *context, const char *name, const dataset *data, form kind,
                       int64_t components) {
    double *right = svd_variances(data);
    fitted result = fit_dataset(context, name, data, kind, components);
    expect_variances(name, &result, right);
    fitted_free(&result);
    free(right);
}

BACKEND_TEST(pca_shapes, of_few_rows_or_columns) {
    static const int64_t shapes[][3] = {{2, 1, 1},  {2, 2, 2},  {2, 9, 2}, {3, 70, 1},
                                        {63, 1, 1}, {64, 3, 3}, {65, 3, 1}};
    for (int64_t trial = 0; trial < 2 * COUNT(shapes); trial++) {
        const int64_t *shape = shapes[trial / 2];
        dataset data = dataset_generate(shape[0], shape[1], 70, PLAIN, (uint64_t)trial);
        expect_svd(context, "a small matrix", &data, trial % 2 ? SPARSE : DENSE, shape[2]);
        free(data.cells);
    }
}

BACKEND_TEST(pca_shapes, of_every_texture_outright_and_by_iteration) {
    for (texture kind = 0; kind < TEXTURES; kind++) {
        dataset data = dataset_generate(kind % 2 ? 128 : 520, kind % 2 ? 520 : 128, 100, kind, 4);
        double *right = svd_variances(&data);
        for (int trial = 0; trial < 4; trial++) {
            ASSERT_OK(context, graph_testing_set(context, "pca_direct_order", trial < 2 ? 128 : 0));
            fitted result =
                fit_dataset(context, texture_name(kind), &data, trial % 2 ? SPARSE : DENSE, 6);
            expect_variances(texture_name(kind), &result, right);
            fitted_free(&result);
        }
        free(right);
        free(data.cells);
    }
}

BACKEND_TEST(pca_shapes, of_a_pattern_and_of_no_entries) {
    for (int percent = 0; percent <= 20; percent += 20) {
        dataset data = dataset_generate(50, 12, percent, PLAIN, 6);
        for (int64_t cell = 0; cell < data.rows * data.cols; cell++) {
            data.cells[cell] = (float)(data.cells[cell] != 0);
        }
        expect_svd(context, "a pattern", &data, SPARSE_PATTERN, 4);
        free(data.cells);
    }
}

/* With so flat a spectrum, a few power iterations give a direction of no particular variance. */
BACKEND_TEST(large_pca, converges_on_one_component_of_100000_normal_rows) {
    dataset data = dataset_generate(100000, 20, 100, PLAIN, 8);
    uint64_t state = 9;
    for (int64_t cell = 0; cell < data.rows * data.cols; cell++) {
        double uniform = (double)(1 + random_below(&state, 1 << 30)) / (1 << 30);
        data.cells[cell] = (float)(sqrt(-2 * log(uniform)) * cos(M_PI * data.cells[cell]));
    }
    expect_svd(context, "normal rows", &data, DENSE, 1);
    free(data.cells);
}

/* Row r is r + 1 in the columns c with c % 100 = r. But for the mean, those are the axes. */
BACKEND_TEST(large_pca, makes_no_square_of_200000_columns) {
    enum {
        ROWS = 100,
        COLS = 200000
    };
    dataset data = {ROWS, COLS, .cells = host_new((int64_t)ROWS * COLS, sizeof(float))};
    for (int64_t col = 0; col < COLS; col++) {
        data.cells[col % ROWS * COLS + col] = (float)(col % ROWS + 1);
    }
    dataset period = {ROWS, ROWS, .cells = host_new((int64_t)ROWS * ROWS, sizeof(float))};
    for (int64_t row = 0; row < ROWS; row++) {
        period.cells[row * ROWS + row] = (float)((double)(row + 1) * sqrt((double)COLS / ROWS));
    }
    double *right = svd_variances(&period);
    ASSERT_OK(context, graph_context_set_memory_limit(context, 64 << 20));
    for (int trial = 0; trial < 2; trial++) {
        held_rows held = rows_hold(context, &data, trial ? SPARSE : DENSE_ON_HOST);
        fitted result = fit_matrix(context, held.matrix, 5, false);
        expect_variances("wide rows", &result, right);
        fitted_free(&result);
        rows_release(&held);
    }
    free(right);
    free(period.cells);
    free(data.cells);
}

BACKEND_TEST(pca_shapes, stream_under_a_limit_far_below_their_size) {
    dataset data = dataset_generate(12000, 40, 100, OFFSET, 10);
    ASSERT_OK(context, graph_context_set_memory_limit(context, 1 << 20));
    held_rows held = rows_hold(context, &data, DENSE_ON_HOST);
    fitted result = fit_matrix(context, held.matrix, 3, false);
    double *right = svd_variances(&data);
    expect_variances("streamed rows", &result, right);
    ASSERT_OK(context, graph_context_set_memory_limit(context, 0));
    fitted whole = fit_valid(context, "whole rows", held.matrix, 3, false);
    for (int64_t cell = 0; cell < 3 * data.rows; cell++) {
        cr_assert_float_eq(result.scores[cell], whole.scores[cell], 1e-6);
    }
    free(right);
    fitted_free(&whole);
    fitted_free(&result);
    rows_release(&held);
    free(data.cells);
}
