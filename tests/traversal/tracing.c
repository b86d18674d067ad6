/* One path out of a search's parents, and the vertices around a centre. */
#include "support/analytics.h"
#include "support/shapes.h"

#include <stdlib.h>

BACKEND_TEST(tracing, follows_the_parents_to_the_source) {
    graph_array parents = NUMBERS(2, 0, -1, -1, 1);
    int64_t path[5];
    int64_t count = -1;
    graph_array vertices = HOST_VECTOR(path, GRAPH_INT64);
    ASSERT_OK(context, graph_trace_path(context, &parents, 2, 4, &vertices, &count));
    assert_numbers(context, "path", integers_of(path, count), NUMBERS(2, 0, 1, 4));
    ASSERT_OK(context, graph_trace_path(context, &parents, 2, 2, &vertices, &count));
    assert_numbers(context, "to itself", integers_of(path, count), NUMBERS(2));
    ASSERT_OK(context, graph_trace_path(context, &parents, 2, 3, &vertices, &count));
    cr_assert_eq(count, 0);
}

BACKEND_TEST(tracing, refuses_parents_that_are_not_a_tree) {
    graph_array cycle = NUMBERS(-1, 2, 1);
    graph_array stray = NUMBERS(-1, 3, 1);
    int64_t path[3];
    int64_t count = 0;
    graph_array vertices = HOST_VECTOR(path, GRAPH_INT64);
    ASSERT_FAILS(context, graph_trace_path(context, &cycle, 0, 2, &vertices, &count),
                 GRAPH_ERROR_DATA, "parents");
    ASSERT_FAILS(context, graph_trace_path(context, &stray, 0, 2, &vertices, &count),
                 GRAPH_ERROR_DATA, "parents");
    ASSERT_FAILS(context, graph_trace_path(context, &cycle, 0, 3, &vertices, &count),
                 GRAPH_ERROR_ARGUMENT, "3");
}

static void compare_with_hops(graph_context *context, const specimen *given) {
    int64_t n = given->vertices;
    search_tree tree = valid_breadth_first(context, given->name, given->network, n / 2);
    int64_t *found = host_new(n, sizeof *found);
    int64_t *expected = host_new(n, sizeof *expected);
    graph_array vertices = integers_of(found, n);
    static const int64_t radii[] = {0, 1, 2, 4, INT64_MAX};
    for (const int64_t *hops = radii; hops < radii + COUNT(radii); hops++) {
        int64_t count = 0;
        int64_t within = 0;
        ASSERT_OK(context,
                  graph_neighborhood(context, given->network, n / 2, *hops, &vertices, &count));
        for (int64_t vertex = 0; vertex < n; vertex++) {
            if (tree.distances[vertex] >= 0 && tree.distances[vertex] <= (double)*hops) {
                expected[within++] = vertex;
            }
        }
        assert_numbers(context, given->name, integers_of(found, count),
                       integers_of(expected, within));
    }
    free(found);
    free(expected);
    search_tree_free(tree);
}

BACKEND_TEST(neighborhood, has_the_vertices_within_its_hops) {
    check_small_networks(context, GRAPH_STRENGTHS, compare_with_hops);
}

BACKEND_TEST(large_neighborhood, has_the_vertices_within_its_hops) {
    check_large_networks(context, GRAPH_UNWEIGHTED, compare_with_hops);
}

BACKEND_TEST(neighborhood, refuses_an_unknown_center_and_negative_hops) {
    graph_network *network = network_consume(context, edges_path(3), GRAPH_DIRECTED, GRAPH_LENGTHS);
    int64_t found[3];
    int64_t count = 0;
    graph_array vertices = HOST_VECTOR(found, GRAPH_INT64);
    ASSERT_FAILS(context, graph_neighborhood(context, network, 3, 1, &vertices, &count),
                 GRAPH_ERROR_ARGUMENT, "3");
    ASSERT_FAILS(context, graph_neighborhood(context, network, 0, -1, &vertices, &count),
                 GRAPH_ERROR_ARGUMENT, "hops");
    graph_network_destroy(network);
}
