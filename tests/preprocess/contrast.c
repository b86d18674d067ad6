#include "neighbors/forms.h"

enum {
    GROUPS = 3,
    TOP = 2
};

static void assert_listed(const graph_contrast *list, graph_array columns, graph_array scores) {
    for (int64_t at = 0; at < columns.rows; at++) {
        cr_assert_eq(list[at].column, (int64_t)((const double *)columns.data)[at], "at %d",
                     (int)at);
        cr_assert_float_eq(list[at].score, ((const double *)scores.data)[at], 1e-6);
    }
}

/* The scores are those of SciPy's ttest_ind with equal_var=False. The third column is constant, the
 * third group is empty, and the last row is of none. */
BACKEND_TEST(contrast, ranks_by_welch_s_t_in_chunks_of_any_size) {
    graph_array cells =
        POINTS(4, 1, 0, 5, 7, 2, 0, 5, 0, 4, 1, 5, 0, 0, 3, 5, 0, 0, 5, 5, 1, 1, 9, 5, 0);
    graph_array labels = NUMBERS(0, 0, 0, 1, 1, 9);
    for (int64_t chunk = 100; chunk > 0; chunk /= 3) {
        ASSERT_OK(context, graph_testing_set(context, "contrast_values", chunk));
        ASSERT_OK(context, graph_testing_set(context, "contrast_sums", chunk));
        for (form how = DENSE; how <= WITH_STORED_ZEROS; how++) {
            held_matrix held = hold(context, cells, how);
            graph_contrast higher[GROUPS * TOP];
            graph_contrast lower[GROUPS * TOP];
            ASSERT_OK(context, graph_contrast_groups(context, held.matrix, &labels, GROUPS, TOP,
                                                     higher, lower));
            assert_listed(higher, NUMBERS(0, 3, 1, -1, -1, -1),
                          NUMBERS(2.12132034, 0.84852814, 0.62554324, 0, 0, 0));
            assert_listed(lower, NUMBERS(1, -1, 0, 3, -1, -1),
                          NUMBERS(-2.97112541, 0, -2.82842712, -0.68680282, 0, 0));
            cr_assert_float_eq(higher[0].mean_inside, 7.0 / 3, 1e-12);
            cr_assert_float_eq(higher[0].mean_outside, 1.0 / 3, 1e-12);
            release(held);
        }
    }
}

BACKEND_TEST(contrast, caps_a_perfect_marker_and_refuses_misuse) {
    held_matrix held = hold(context, POINTS(1, 1, 1, 0, 0), SPARSE);
    graph_array labels = NUMBERS(0, 0, 1, 1);
    graph_contrast higher[2];
    graph_contrast lower[2];
    ASSERT_OK(context, graph_contrast_groups(context, held.matrix, &labels, 2, 1, higher, lower));
    assert_listed(higher, NUMBERS(0, -1), NUMBERS(1e6, 0));
    assert_listed(lower, NUMBERS(-1, 0), NUMBERS(0, -1e6));
    ASSERT_FAILS(context, graph_contrast_groups(context, held.matrix, &labels, 2, 0, higher, lower),
                 GRAPH_ERROR_ARGUMENT, "1 or more");
    labels.rows = 3;
    ASSERT_FAILS(context, graph_contrast_groups(context, held.matrix, &labels, 2, 1, higher, lower),
                 GRAPH_ERROR_ARGUMENT, "labels");
    release(held);
}
