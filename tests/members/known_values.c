/* Members and bridges of a graph that is small enough to work out by hand. */
#include "support/arrays.h"

#include <math.h>

/* Community 0 is {0, 1, 2, 7}, 1 is {3, 4}, 2 is empty, and 3 is {5}. Vertex 6 has none. The edge
 * 2 3 is listed both ways, with the weights 3 and 1, and 0 5 has the weight 0. */
static const int32_t LABELS[] = {0, 0, 0, 1, 1, 3, -7, 0};
static const edge EDGES[] = {{0, 1, 2}, {1, 2, 1}, {0, 2, 1}, {2, 2, 1}, {2, 3, 3},
                             {3, 2, 1}, {1, 3, 1}, {4, 1, 4}, {3, 4, 4}, {4, 5, 2},
                             {3, 5, 2}, {0, 5, 0}, {5, 1, 4}, {6, 0, 5}};

enum {
    COMMUNITIES = 4
};

static graph_csr *small_graph(graph_context *context) {
    return edges_consume(context, edges_listed(COUNT(LABELS), true, EDGES, COUNT(EDGES)));
}

static graph_members *find_members(graph_context *context, graph_csr *graph, graph_array labels,
                                   int64_t communities) {
    graph_members *members = NULL;
    ASSERT_OK(context, graph_members_find(context, graph, &labels, communities, &members));
    graph_csr_destroy(graph);
    return members;
}

static graph_bridges *small_bridges(graph_context *context, int64_t top, int64_t carriers) {
    graph_bridges_options options;
    graph_bridges_options_init(&options, sizeof options);
    options.top = top;
    options.carriers = carriers;
    graph_csr *graph = small_graph(context);
    graph_array labels = HOST_VECTOR(LABELS, GRAPH_INT32);
    graph_bridges *bridges = NULL;
    ASSERT_OK(context,
              graph_bridges_find(context, graph, &labels, COMMUNITIES, &options, &bridges));
    graph_csr_destroy(graph);
    return bridges;
}

BACKEND_TEST(members, loops_count_twice_and_unlabelled_neighbours_only_in_the_degree) {
    graph_members *members =
        find_members(context, small_graph(context), HOST_VECTOR(LABELS, GRAPH_INT32), COMMUNITIES);
    assert_numbers(context, "labels", graph_members_labels(members),
                   NUMBERS(0, 0, 0, 1, 1, 3, -1, 0));
    assert_numbers(context, "degrees", graph_members_degrees(members),
                   NUMBERS(8, 12, 7, 10, 10, 8, 5, 0));
    assert_numbers(context, "inside", graph_members_inside_degrees(members),
                   NUMBERS(3, 3, 4, 4, 4, 0, 0, 0));
    /* Vertex 1 sends 3, 5 and 4 of its 12 to the communities: 1 - (9 + 25 + 16) / 144. */
    assert_numbers(context, "participations", graph_members_participations(members),
                   NUMBERS(0, 94.0 / 144, 24.0 / 49, 0.64, 0.64, 0.5, 0, 0));
    assert_numbers(context, "offsets", graph_members_offsets(members), NUMBERS(0, 4, 6, 6, 7));
    const int32_t *ranks = graph_members_ranks(members).data;
    cr_assert(ranks[2] == 1 && ranks[7] == 4 && ranks[5] == 1 && ranks[6] == 0);
    graph_members_destroy(members);
}

/* A path 0 1 2 3 is one community, and 2 also has a neighbour outside it. */
BACKEND_TEST(members, ties_go_to_the_higher_pagerank_and_then_to_the_earlier_vertex) {
    static const edge edges[] = {{0, 1, 1}, {1, 2, 1}, {2, 3, 1}, {2, 4, 1}, {6, 5, 1}};
    graph_csr *graph = edges_consume(context, edges_listed(7, false, edges, COUNT(edges)));
    graph_members *members = find_members(context, graph, NUMBERS(0, 0, 0, 0, 1, 2, 2), 3);
    const double *pageranks = graph_members_pageranks(members).data;
    cr_assert(fabs(pageranks[5] - 1.0 / 7) < 1e-8); /* the pair keeps what teleports to it */
    assert_numbers(context, "ranks", graph_members_ranks(members), NUMBERS(3, 2, 1, 4, 1, 1, 2));
    assert_numbers(context, "vertices", graph_members_vertices(members),
                   NUMBERS(2, 1, 0, 3, 4, 5, 6));
    graph_members_destroy(members);
}

BACKEND_TEST(members, bridges_come_heaviest_first_with_the_shares_of_each_side) {
    graph_bridges *bridges = small_bridges(context, 0, 0);
    cr_assert_eq(graph_bridges_count(bridges), 3);
    assert_numbers(context, "weights", graph_bridges_weights(bridges), NUMBERS(8, 4, 4));
    assert_numbers(context, "communities", graph_bridges_communities(bridges),
                   NUMBERS(0, 1, 0, 3, 1, 3));
    assert_numbers(context, "offsets", graph_bridges_offsets(bridges),
                   NUMBERS(0, 2, 4, 5, 6, 8, 9));
    assert_numbers(context, "carriers", graph_bridges_carriers(bridges),
                   NUMBERS(1, 2, 3, 4, 1, 5, 3, 4, 5));
    assert_numbers(context, "shares", graph_bridges_shares(bridges),
                   NUMBERS(0.625, 0.375, 0.5, 0.5, 1, 1, 0.5, 0.5, 1));
    graph_bridges_destroy(bridges);
}

BACKEND_TEST(members, limits_keep_the_heaviest_bridges_and_carriers) {
    graph_bridges *bridges = small_bridges(context, 2, 1);
    assert_numbers(context, "communities", graph_bridges_communities(bridges), NUMBERS(0, 1, 0, 3));
    assert_numbers(context, "carriers", graph_bridges_carriers(bridges), NUMBERS(1, 3, 1, 5));
    assert_numbers(context, "shares", graph_bridges_shares(bridges), NUMBERS(0.625, 0.5, 1, 1));
    graph_bridges_destroy(bridges);
}

BACKEND_TEST(members, refuses_a_label_beyond_the_communities_and_a_negative_weight) {
    graph_csr *graph = small_graph(context);
    graph_array labels = HOST_VECTOR(LABELS, GRAPH_INT32);
    graph_members *members = NULL;
    ASSERT_FAILS(context, graph_members_find(context, graph, &labels, COMMUNITIES - 1, &members),
                 GRAPH_ERROR_DATA, "element 5 of `labels` is 3");
    graph_csr_destroy(graph);
    graph = edges_consume(context, edges_listed(COUNT(LABELS), true, &(edge){0, 1, -1}, 1));
    graph_bridges *bridges = NULL;
    ASSERT_FAILS(context, graph_bridges_find(context, graph, &labels, COMMUNITIES, NULL, &bridges),
                 GRAPH_ERROR_DATA, "is -1");
    graph_csr_destroy(graph);
}
