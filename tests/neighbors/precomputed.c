#include "neighbors/points.h"

#include <math.h>

static graph_status lists_of(graph_context *context, graph_array distances, int64_t k,
                             double radius, int32_t self_join, graph_lists **lists) {
    graph_matrix *matrix = NULL;
    ASSERT_OK(context, graph_matrix_wrap_array(context, &distances, &matrix));
    graph_status status = graph_lists_from_distances(context, matrix, k, radius, self_join, lists);
    graph_matrix_destroy(matrix);
    return status;
}

BACKEND_TEST(precomputed, lists_the_nearest_with_ties_to_the_earlier) {
    const graph_array distances = POINTS(4, 0, 3, 1, 1, 3, 0, -0.0, 2, 1, 0, 0, 5, 1, 2, 5, 0);
    graph_lists *lists = NULL;
    ASSERT_OK(context, lists_of(context, distances, 2, INFINITY, 1, &lists));
    assert_numbers(context, "k", graph_lists_indices(lists), NUMBERS(2, 3, 2, 3, 1, 0, 0, 1));
    assert_numbers(context, "k", graph_lists_values(lists), NUMBERS(1, 1, 0, 2, 0, 1, 1, 2));
    graph_lists_destroy(lists);
    ASSERT_OK(context, lists_of(context, distances, 0, 0.5, 0, &lists));
    assert_numbers(context, "radius", graph_lists_offsets(lists), NUMBERS(0, 1, 3, 5, 6));
    assert_numbers(context, "radius", graph_lists_indices(lists), NUMBERS(0, 1, 2, 1, 2, 3));
    graph_lists_destroy(lists);
}

BACKEND_TEST(precomputed, refuses_what_are_not_enough_distances) {
    graph_lists *lists = NULL;
    ASSERT_FAILS(context, lists_of(context, POINTS(2, 0, 1, -1, 0), 1, INFINITY, 0, &lists),
                 GRAPH_ERROR_DATA, "row 1 has the distance -1");
    ASSERT_FAILS(context, lists_of(context, POINTS(2, 0, 1, 1, 0), 2, INFINITY, 1, &lists),
                 GRAPH_ERROR_DATA, "the distances of 1 neighbours, and 2 are wanted");
    ASSERT_FAILS(context, lists_of(context, POINTS(2, 0, 1), 1, INFINITY, 1, &lists),
                 GRAPH_ERROR_ARGUMENT, "square");
}
