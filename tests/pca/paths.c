/* Each way of solving, forced on small rows of each spectrum, against a float64 SVD. */
#include "pca/fitted.h"
#include "pca/spectrum.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* The least order that is iterated on is four blocks of 32 vectors, for up to 8 components. */
    SHORT_SIDE = 131,
    LONG_SIDE = 540,
    COMPONENTS = 8,
    ANY = INT32_MAX
};

typedef struct solver {
    const char *name;
    form kind;
    int64_t direct_order;
    int64_t gram_order;
    int64_t shortcuts; /* low precision, or for sparse rows the Lanczos method */
    int64_t rounds;
    int64_t panel_elements;
} solver;

static const solver SOLVERS[] = {
    {"directly", DENSE, ANY, ANY, 1, 60, ANY},
    {"directly, in panels", DENSE_BY_COLUMNS, ANY, ANY, 1, 60, 9000},
    {"in low precision", DENSE, 0, ANY, 1, 60, ANY},
    {"in low precision, in panels", DENSE_ON_HOST, 0, ANY, 1, 60, 9000},
    {"by iteration", DENSE, 0, ANY, 0, 60, ANY},
    {"directly, after too few rounds", DENSE, 0, ANY, 1, 0, ANY},
    {"with no Gram matrix", DENSE, 0, 0, 1, 60, 30000},
    {"sparse, directly", SPARSE_NONCANONICAL, ANY, ANY, 1, 60, ANY},
    {"sparse, by iteration", SPARSE, 0, ANY, 1, 60, 1000},
    {"sparse, with no Gram matrix", SPARSE, 0, 0, 0, 60, ANY},
    {"sparse, by the Lanczos method", SPARSE, 0, 0, 1, 60, ANY},
};

static void take_solver(graph_context *context, const solver *way) {
    ASSERT_OK(context, graph_testing_set(context, "pca_direct_order", way->direct_order));
    ASSERT_OK(context, graph_testing_set(
                           context, way->kind == SPARSE ? "pca_sparse_order" : "pca_gram_order",
                           way->gram_order));
    ASSERT_OK(context,
              graph_testing_set(context,
                                way->kind == SPARSE ? "pca_gram_order" : "pca_sparse_order", ANY));
    ASSERT_OK(context, graph_testing_set(context, "pca_low_precision", way->shortcuts));
    ASSERT_OK(context, graph_testing_set(context, "pca_lanczos", way->shortcuts));
    ASSERT_OK(context, graph_testing_set(context, "pca_rounds", way->rounds));
    ASSERT_OK(context, graph_testing_set(context, "pca_panel_elements", way->panel_elements));
}

static void try_solvers(graph_context *context, int64_t rows, int64_t cols, spectrum end) {
    for (spectrum shape = 0; shape < end; shape++) {
        dataset data = spectrum_generate(rows, cols, shape);
        double *right = svd_variances(&data);
        for (const solver *way = SOLVERS; way < SOLVERS + COUNT(SOLVERS); way++) {
            char name[96];
            snprintf(name, sizeof name, "%s, %s", spectrum_name(shape), way->name);
            take_solver(context, way);
            fitted result = fit_dataset(context, name, &data, way->kind, COMPONENTS);
            expect_variances(name, &result, right);
            fitted_free(&result);
        }
        free(right);
        free(data.cells);
    }
}

BACKEND_TEST(pca_paths, agree_with_an_svd_of_tall_rows) {
    try_solvers(context, LONG_SIDE, SHORT_SIDE, SPECTRA);
}

BACKEND_TEST(pca_paths, agree_with_an_svd_of_wide_rows) {
    try_solvers(context, SHORT_SIDE, LONG_SIDE, SPECTRA);
}

BACKEND_TEST(tour, of_the_solvers) {
    try_solvers(context, LONG_SIDE, SHORT_SIDE, (spectrum)1);
}

BACKEND_TEST(pca_paths, find_every_component_of_each_spectrum) {
    for (int64_t trial = 0; trial < 2 * (int64_t)SPECTRA; trial++) {
        spectrum shape = (spectrum)(trial / 2);
        dataset data = spectrum_generate(trial % 2 ? 40 : 90, trial % 2 ? 90 : 40, shape);
        double *right = svd_variances(&data);
        for (form kind = SPARSE; kind <= DENSE; kind++) {
            fitted result = fit_dataset(context, spectrum_name(shape), &data, kind, 40);
            expect_variances(spectrum_name(shape), &result, right);
            fitted_free(&result);
        }
        free(right);
        free(data.cells);
    }
}

/* The CPU cuts a product of over 512 rows or columns, or 2,048 terms, into pieces. */
BACKEND_TEST(pca_paths, repeat_exactly_on_any_threads) {
    static const int64_t shapes[][2] = {{2100, SHORT_SIDE}, {520, 530}};
    ASSERT_OK(context, graph_testing_set(context, "parallel_work", 0));
    for (int64_t trial = 0; trial < COUNT(shapes) * COUNT(SOLVERS); trial++) {
        const int64_t *shape = shapes[trial / COUNT(SOLVERS)];
        const solver *way = &SOLVERS[trial % COUNT(SOLVERS)];
        dataset data = dataset_generate(shape[0], shape[1], 10, PLAIN, 3);
        held_rows held = rows_hold(context, &data, way->kind);
        take_solver(context, way);
        ASSERT_OK(context, graph_context_set_threads(context, 1));
        fitted first = fit_matrix(context, held.matrix, 2, false);
        ASSERT_OK(context, graph_context_set_threads(context, 5));
        fitted second = fit_matrix(context, held.matrix, 2, false);
        cr_assert_arr_eq(first.axes, second.axes, 2 * data.cols * sizeof(double), "%s", way->name);
        cr_assert_arr_eq(first.scores, second.scores, 2 * data.rows * sizeof(double), "%s",
                         way->name);
        fitted_free(&first);
        fitted_free(&second);
        rows_release(&held);
        free(data.cells);
    }
}

static void count_covariances(void *user, const char *step, double done) {
    *(int *)user += strcmp(step, "covariance") == 0 && done == 1;
}

/* If low precision failed, a second Gram matrix would follow, and only the time would show it. */
BACKEND_TEST(pca_paths, accept_low_precision_for_a_flat_spectrum) {
    dataset data = dataset_generate(18 * (int64_t)SHORT_SIDE, SHORT_SIDE, 100, PLAIN, 5);
    int covariances = 0;
    ASSERT_OK(context, graph_testing_set(context, "pca_direct_order", 0));
    ASSERT_OK(context, graph_context_set_progress(context, count_covariances, &covariances));
    fitted result = fit_dataset(context, "low precision", &data, DENSE, COMPONENTS);
    cr_assert_eq(covariances, 1);
    fitted_free(&result);
    free(data.cells);
}

/* The CPU's direct solver tries float32 first, and must notice where that is not enough. */
BACKEND_TEST(pca_paths, check_a_float32_gram_matrix_of_each_spectrum) {
    ASSERT_OK(context, graph_testing_set(context, "pca_float32_order", 0));
    ASSERT_OK(context, graph_testing_set(context, "pca_panel_elements", 90001));
    for (spectrum shape = 0; shape < SPECTRA; shape++) {
        dataset data = spectrum_generate(3001, 37, shape);
        double *right = svd_variances(&data);
        for (int64_t components = 2; components <= 12; components += 5) {
            int covariances = 0;
            ASSERT_OK(context,
                      graph_context_set_progress(context, count_covariances, &covariances));
            fitted result = fit_dataset(context, spectrum_name(shape), &data,
                                        components == 7 ? DENSE_BY_COLUMNS : DENSE, components);
            ASSERT_OK(context, graph_context_set_progress(context, NULL, NULL));
            expect_variances(spectrum_name(shape), &result, right);
            cr_expect(covariances == 1 || (shape != FLAT && shape != FAR_FLAT));
            fitted_free(&result);
        }
        free(right);
        free(data.cells);
    }
}

/* Twenty equal variances are more than a Krylov space of the Lanczos method can hold. Each column
 * has one value and its negative, in rows of its own. */
BACKEND_TEST(pca_paths, find_every_copy_of_a_repeated_variance) {
    enum {
        COLS = 400,
        COPIES = 20,
        WANTED = 24
    };
    dataset data = {2 * (int64_t)COLS, COLS,
                    .cells = calloc(2 * (size_t)COLS * COLS, sizeof(float))};
    double right[COLS];
    for (int64_t col = 0; col < COLS; col++) {
        float value = col < COPIES ? 10.5F : 10 - (float)(col - COPIES) / 40;
        data.cells[2 * col * COLS + col] = value;
        data.cells[(2 * col + 1) * COLS + col] = -value;
        right[col] = 2.0 * value * value / (2 * COLS - 1);
    }
    take_solver(context, &(solver){"Lanczos", SPARSE, 0, 0, 1, 60, ANY});
    fitted result = fit_dataset(context, "copies", &data, SPARSE, WANTED);
    expect_variances("copies", &result, right);
    fitted_free(&result);
    free(data.cells);
}

/* Equal variances can defeat the bisection by which the CPU solves for a few vectors. Where each
 * one-hot row occurs twice, every variance but the last is 2 / (rows - 1). */
BACKEND_TEST(pca_paths, find_a_few_of_many_equal_variances) {
    for (int64_t cols = 16; cols < 64; cols++) {
        dataset data = {2 * cols, cols, .cells = host_new(2 * cols * cols, sizeof(float))};
        double right[64];
        for (int64_t row = 0; row < data.rows; row++) {
            data.cells[row * cols + row / 2] = 1;
            right[row / 2] = 2.0 / (double)(data.rows - 1);
        }
        fitted result = fit_dataset(context, "one-hot rows", &data, DENSE, 1 + cols % 2);
        expect_variances("one-hot rows", &result, right);
        fitted_free(&result);
        free(data.cells);
    }
}

BACKEND_TEST(pca_paths, say_when_an_iteration_does_not_converge) {
    dataset data = spectrum_generate(LONG_SIDE, SHORT_SIDE, THIN);
    held_rows held = rows_hold(context, &data, SPARSE);
    graph_pca *model = NULL;
    take_solver(context, &(solver){"one round", SPARSE, 0, 0, 1, 1, ANY});
    ASSERT_FAILS(context, graph_pca_fit(context, held.matrix, COMPONENTS, NULL, &model),
                 GRAPH_ERROR_DATA, "did not converge");
    cr_assert_null(model);
    rows_release(&held);
    free(data.cells);
}
