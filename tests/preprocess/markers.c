#include "neighbors/forms.h"
#include "support/paths.h"

enum {
    COLS = 4,
    FIGURES = 5
};

#define COUNTS                                                                                     \
    POINTS(COLS, 4, 0, 4, 0, 1, 0, 3, 0, 6, 1, 1, 0, 0, 3, 1, 0, 1, 5, 2, 0, 0, 9, 7, 0, 90, 0, 0, \
           1)

/* `expected` has the features of the last community, and then their figures. */
static void assert_last_community(const graph_markers *markers, const graph_array *expected) {
    const graph_array figures[FIGURES] = {
        graph_markers_scores(markers), graph_markers_fold_changes(markers),
        graph_markers_shares_in(markers), graph_markers_shares_out(markers),
        graph_markers_p_adjusted(markers)};
    cr_assert_eq(figures[0].rows, 2L * COLS);
    for (int at = 0; at < COLS; at++) {
        cr_assert_eq(((const int32_t *)graph_markers_communities(markers).data)[COLS + at], 2);
        cr_assert_eq(((const int32_t *)graph_markers_features(markers).data)[COLS + at],
                     (int32_t)((const double *)expected[0].data)[at]);
        for (int figure = 0; figure < FIGURES; figure++) {
            cr_assert_float_eq(((const double *)figures[figure].data)[COLS + at],
                               ((const double *)expected[1 + figure].data)[at], 1e-7, "figure %d",
                               figure);
        }
    }
}

/* The figures are from SciPy's ranksums, ttest_ind and false_discovery_control on the first six
 * rows. The last row is left out, and community 1 is empty. */
BACKEND_TEST(markers, are_scipy_s_in_every_form_and_in_batches) {
    const graph_array expected[][1 + FIGURES] = {
        {NUMBERS(0, 2, 3, 1), NUMBERS(1.96396101, 0.654653671, 0, -1.96396101),
         NUMBERS(3.83826263, 0.358726402, 0, -4.30444146), NUMBERS(1, 1, 0, 0.333333333),
         NUMBERS(0.333333333, 1, 0, 1), NUMBERS(0.0990692269, 0.68358768, 1, 0.0990692269)},
        {NUMBERS(0, 2, 3, 1), NUMBERS(3.90937587, 0.4583059, 0, -6.55337223),
         NUMBERS(3.83826263, 0.358726402, 0, -4.30444146), NUMBERS(1, 1, 0, 0.333333333),
         NUMBERS(0.333333333, 1, 0, 1), NUMBERS(0.0350775639, 0.911196887, 1, 0.0350775639)}};
    graph_array labels = NUMBERS(2, 2, 2, 0, 0, 0, -1);
    for (int64_t sums = 100; sums > 0; sums /= 5) {
        ASSERT_OK(context, graph_testing_set(context, "contrast_sums", sums));
        for (form how = DENSE; how <= WITH_STORED_ZEROS; how++) {
            held_matrix held = hold(context, COUNTS, how);
            for (int32_t test = 0; test < COUNT(expected); test++) {
                graph_markers_options options = {sizeof options, .test = test};
                graph_markers *markers = NULL;
                ASSERT_OK(context,
                          graph_markers_find(context, held.matrix, &labels, 3, &options, &markers));
                assert_last_community(markers, expected[test]);
                graph_markers_destroy(markers);
            }
            release(held);
        }
    }
}

static void assert_refused(graph_context *context, graph_array values, int64_t communities,
                           graph_marker_input input, const char *words) {
    held_matrix held = hold(context, values, DENSE);
    graph_array labels = NUMBERS(0, 1);
    graph_markers_options options = {sizeof options, .input = (int32_t)input};
    graph_markers *markers = NULL;
    ASSERT_FAILS(context,
                 graph_markers_find(context, held.matrix, &labels, communities, &options, &markers),
                 GRAPH_ERROR_DATA, words);
    release(held);
}

BACKEND_TEST(markers, refuse_values_that_are_not_what_the_options_say) {
    assert_refused(context, POINTS(1, 1, 0.5), 2, GRAPH_MARKERS_WHOLE_COUNTS, "not whole");
    assert_refused(context, POINTS(1, 1, 500), 2, GRAPH_MARKERS_LOGS, "too large");
    assert_refused(context, POINTS(1, 1, -1), 2, GRAPH_MARKERS_LOGS, "negative");
    assert_refused(context, POINTS(1, 1, 2), 1, GRAPH_MARKERS_COUNTS, "the label 1");
}

BACKEND_TEST(tour, of_the_markers) {
    static const path threads = {"three threads", 3, UNCAPPED_ROWS, UNCAPPED, UNCAPPED, 0, 0};
    static const recipe counts = {"small integers", 80, 900, SMALL_INTEGERS, {70, 17}};
    expect_cpu_bytes(context, &counts, MARKER_OPERATIONS, &threads, 1);
}
