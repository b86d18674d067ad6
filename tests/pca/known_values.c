/* Values from scikit-learn in float64, and from the definitions. */
#include "pca/fitted.h"

#include <math.h>
#include <stdlib.h>

static const float POINTS[] = {1, 2, 3, 3, 5, 8, 7, 7};

BACKEND_TEST(pca_values, of_four_points_in_each_form) {
    dataset data = dataset_of(4, 2, POINTS);
    for (form kind = SPARSE; kind <= SPARSE_NONCANONICAL; kind++) {
        fitted result = fit_dataset(context, form_name(kind), &data, kind, 2);
        cr_assert_float_eq(result.variances[0], 14.407916, 1e-6);
        cr_assert_float_eq(result.variances[1], 0.925417, 1e-6);
        cr_assert_float_eq(result.axes[0], 0.652556, 1e-6);
        cr_assert_float_eq(result.axes[1], 0.757740, 1e-6);
        cr_assert_float_eq(result.axes[2], 0.757740, 1e-6);
        cr_assert_float_eq(result.scores[0], -3 * (0.652556 + 0.757740), 1e-5);
        const double *ratios = graph_pca_ratios(result.model).data;
        cr_assert_float_eq(graph_pca_total_variance(result.model), 46.0 / 3, 1e-12);
        cr_assert_float_eq(ratios[0], 14.407916 * 3 / 46, 1e-6);
        assert_numbers(context, "means", graph_pca_means(result.model), NUMBERS(4, 5));
        cr_assert(graph_pca_rows(result.model) == 4 && graph_pca_cols(result.model) == 2);
        fitted_free(&result);
    }
    free(data.cells);
}

BACKEND_TEST(pca_values, do_not_depend_on_the_distance_from_the_origin) {
    static const float offsets[] = {0, 1e3F, 1e5F, 1.6e7F};
    for (int64_t trial = 0; trial < 2 * COUNT(offsets); trial++) {
        float cells[80];
        for (int cell = 0; cell < 80; cell++) {
            cells[cell] = offsets[trial / 2] + (float)(cell / 2 % 2 == cell % 2);
        }
        dataset data = {40, 2, .cells = cells};
        fitted result = fit_dataset(context, "far rows", &data, trial % 2 ? SPARSE : DENSE, 2);
        cr_assert_float_eq(result.variances[0], 20.0 / 39, 1e-12);
        cr_assert_eq(result.variances[1], 0);
        cr_assert_float_eq(result.scores[0], sqrt(0.5), 1e-6, "the first of two ties is positive");
        fitted_free(&result);
    }
}

BACKEND_TEST(pca_values, give_constant_columns_no_loading) {
    for (int64_t trial = 0; trial < 4; trial++) {
        dataset data = dataset_generate(trial < 2 ? 30 : 6, 9, 100, PLAIN, 1);
        for (int64_t row = 0; row < data.rows; row++) {
            data.cells[row * 9 + 2] = 0.1F;
            data.cells[row * 9 + 5] = 0;
        }
        fitted result = fit_dataset(context, "constants", &data, trial % 2 ? SPARSE : DENSE, 5);
        for (int64_t axis = 0; axis < 5; axis++) {
            cr_assert(result.axes[axis * 9 + 2] == 0 && result.axes[axis * 9 + 5] == 0);
        }
        fitted_free(&result);
        free(data.cells);
    }
}

BACKEND_TEST(pca_values, of_whitened_scores_have_variance_1_or_none) {
    dataset data = dataset_generate(5, 8, 100, PLAIN, 2);
    held_rows held = rows_hold(context, &data, DENSE);
    fitted result = fit_valid(context, "whitened", held.matrix, 5, true);
    cr_assert(graph_pca_whitens(result.model));
    for (int64_t axis = 0; axis < 5; axis++) {
        double square = 0;
        for (int64_t row = 0; row < 5; row++) {
            square += pow(result.scores[row * 5 + axis], 2);
        }
        cr_assert_float_eq(square / 4, axis < 4, 1e-6, "five rows span four directions");
    }
    fitted_free(&result);
    rows_release(&held);
    free(data.cells);
}

BACKEND_TEST(pca_values, of_new_rows_are_about_the_fitted_mean) {
    dataset data = dataset_of(4, 2, POINTS);
    fitted result = fit_dataset(context, "four points", &data, DENSE, 1);
    float cells[] = {4, 5, 0, 0, 5, 5};
    for (int64_t trial = 0; trial < 4; trial++) {
        dataset others = {trial < 2 ? 3 : 0, 2, .cells = cells};
        held_rows held = rows_hold(context, &others, trial % 2 ? SPARSE : DENSE_ON_HOST);
        double *scores = scores_of(context, result.model, held.matrix);
        const double right[] = {0, -4 * 0.652556 - 5 * 0.757740, 0.652556};
        for (int64_t row = 0; row < others.rows; row++) {
            cr_assert_float_eq(scores[row], right[row], 1e-5);
        }
        free(scores);
        rows_release(&held);
    }
    fitted_free(&result);
    free(data.cells);
}
