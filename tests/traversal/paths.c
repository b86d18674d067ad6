/* Breadth-first search and shortest paths. */
#include "support/analytics.h"
#include "support/shapes.h"

#include <math.h>
#include <stdlib.h>

static double length_of(const specimen *given, int64_t from, int64_t to, bool by_hops) {
    double length = given->dense[from * given->vertices + to];
    return by_hops && !isnan(length) ? 1 : length;
}

/* Dijkstra's algorithm on a dense matrix. Comparisons with NaN, which is no edge, are false. */
static double *dijkstra(const specimen *given, int64_t source, bool by_hops) {
    int64_t n = given->vertices;
    double *distances = host_new(n, sizeof *distances);
    bool *settled = host_new(n, sizeof *settled);
    for (int64_t vertex = 0; vertex < n; vertex++) {
        distances[vertex] = vertex == source ? 0 : INFINITY;
    }
    for (int64_t nearest = source; nearest >= 0;) {
        int64_t from = nearest;
        settled[from] = true;
        nearest = -1;
        for (int64_t to = 0; to < n; to++) {
            distances[to] =
                fmin(distances[to], distances[from] + length_of(given, from, to, by_hops));
            if (!settled[to] && (nearest < 0 || distances[to] < distances[nearest])) {
                nearest = to;
            }
        }
    }
    free(settled);
    return distances;
}

/* Goes through the vertices by their number of hops, and then in ascending order. So the first to
 * offer a vertex its distance is its parent. */
static int64_t *least_parents(const specimen *given, int64_t source, bool by_hops,
                              const double *distances) {
    int64_t n = given->vertices;
    int64_t *parents = host_new(n, sizeof *parents);
    int64_t *hops = host_new(n, sizeof *hops);
    for (int64_t vertex = 0; vertex < n; vertex++) {
        parents[vertex] = -1;
        hops[vertex] = vertex == source ? 0 : -1;
    }
    for (int64_t turn = 0; turn < n * n; turn++) {
        int64_t from = turn % n;
        for (int64_t to = 0; hops[from] == turn / n && to < n; to++) {
            if (hops[to] < 0 &&
                distances[from] + length_of(given, from, to, by_hops) == distances[to]) {
                hops[to] = hops[from] + 1;
                parents[to] = from;
            }
        }
    }
    free(hops);
    return parents;
}

static void compare_with_dijkstra(graph_context *context, const specimen *given) {
    int64_t n = given->vertices;
    for (int64_t source = 0; source < n; source += 23) {
        for (int by_hops = 0; by_hops <= 1; by_hops++) {
            search_tree tree = (by_hops ? valid_breadth_first : valid_shortest_paths)(
                context, given->name, given->network, source);
            double *distances = dijkstra(given, source, by_hops);
            int64_t *parents = least_parents(given, source, by_hops, distances);
            for (int64_t vertex = 0; by_hops && vertex < n; vertex++) {
                distances[vertex] = isinf(distances[vertex]) ? -1 : distances[vertex];
            }
            assert_numbers(context, given->name, reals_of(tree.distances, n),
                           reals_of(distances, n));
            assert_numbers(context, given->name, integers_of(tree.parents, n),
                           integers_of(parents, n));
            free(distances);
            free(parents);
            search_tree_free(tree);
        }
    }
}

BACKEND_TEST(paths, are_dijkstra_s_bit_for_bit) {
    check_small_networks(context, GRAPH_LENGTHS, compare_with_dijkstra);
}

static void validate_searches(graph_context *context, const specimen *given) {
    for (int64_t source = 0; source < 200; source += 100) {
        search_tree_free(valid_breadth_first(context, given->name, given->network, source));
        search_tree_free(valid_shortest_paths(context, given->name, given->network, source));
    }
}

BACKEND_TEST(large_paths, agree_with_the_reference) {
    check_large_networks(context, GRAPH_LENGTHS, validate_searches);
}

static void assert_tree(graph_context *context, edge_list list, const double *lengths,
                        graph_array distances, graph_array parents) {
    graph_network *network = NULL;
    ASSERT_OK(context, network_try(context, &list, lengths,
                                   network_options(GRAPH_DIRECTED, GRAPH_LENGTHS), &network));
    search_tree tree = valid_shortest_paths(context, "listed", network, 0);
    assert_numbers(context, "distances", reals_of(tree.distances, list.rows), distances);
    assert_numbers(context, "parents", integers_of(tree.parents, list.rows), parents);
    search_tree_free(tree);
    graph_network_destroy(network);
    edges_free(&list);
}

BACKEND_TEST(paths, never_round_a_length_to_float32) {
    assert_tree(context, edges_path(4), (const double[]){0.1, 0.2, 16777217},
                NUMBERS(0, 0.1, 0.30000000000000004, 16777217.3), NUMBERS(-1, 0, 1, 2));
    /* In float32 the direct edge would be the shorter way. */
    static const edge two_ways[] = {{0, 2, 0}, {0, 1, 0}, {1, 2, 0}};
    assert_tree(context, edges_listed(3, false, two_ways, 3),
                (const double[]){16777217, 16777216, 0.5}, NUMBERS(0, 16777216, 16777216.5),
                NUMBERS(-1, 0, 1));
}

BACKEND_TEST(paths, span_any_orders_of_magnitude) {
    assert_tree(context, edges_path(6), (const double[]){5e-324, 1e-200, 1, 1e290, 1e290},
                NUMBERS(0, 5e-324, 1e-200, 1, 1e290, 2e290), NUMBERS(-1, 0, 1, 2, 3, 4));
}

BACKEND_TEST(paths, take_the_shortest_repeat_and_make_no_cycle_of_zeros) {
    static const edge edges[] = {{0, 3, 7}, {0, 3, 2}, {3, 2, 0}, {2, 1, 0},
                                 {1, 2, 0}, {1, 3, 0}, {1, 1, 0}, {4, 0, 1}};
    assert_tree(context, edges_listed(5, true, edges, COUNT(edges)), NULL,
                NUMBERS(0, 2, 2, 2, INFINITY), NUMBERS(-1, 2, 3, 0, -1));
}

BACKEND_TEST(paths, may_all_have_the_length_0) {
    assert_tree(context, edges_cycle(3), (const double[]){0, 0, 0}, NUMBERS(0, 0, 0),
                NUMBERS(-1, 0, 1));
}

BACKEND_TEST(large_paths, run_along_a_million_vertices) {
    enum {
        VERTICES = 1000000
    };
    edge_list list = edges_path(VERTICES);
    list.weighted = true;
    edges_scale(&list, 0.25F);
    graph_network *network = network_consume(context, list, GRAPH_UNDIRECTED, GRAPH_LENGTHS);
    search_tree by_hops = valid_breadth_first(context, "path", network, VERTICES - 1);
    search_tree by_length = valid_shortest_paths(context, "path", network, 0);
    cr_assert(by_hops.distances[0] == VERTICES - 1 && by_hops.parents[0] == 1);
    cr_assert_eq(by_length.distances[VERTICES - 1], 0.25 * (VERTICES - 1));
    search_tree_free(by_hops);
    search_tree_free(by_length);
    graph_network_destroy(network);
}

BACKEND_TEST(large_paths, cross_a_grid_of_uneven_lengths) {
    edge_list list = edges_grid(200);
    list.weighted = true;
    uint64_t state = 3;
    for (int64_t at = 0; at < list.count; at++) {
        list.weights[at] = ldexpf((float)random_below(&state, 100), at % 97 == 0 ? 20 : -3);
    }
    graph_network *network = network_consume(context, list, GRAPH_UNDIRECTED, GRAPH_LENGTHS);
    validate_searches(context, &(specimen){"grid", .network = network});
    graph_network_destroy(network);
}

BACKEND_TEST(paths, give_each_result_alone_in_any_type) {
    graph_network *network = network_consume(context, edges_path(4), GRAPH_DIRECTED, GRAPH_LENGTHS);
    device_buffer buffer = device_buffer_new(context, 16);
    graph_array small = graph_array_vector(buffer.data, 4, GRAPH_INT8, buffer.device);
    graph_array single = graph_array_vector(buffer.data, 4, GRAPH_FLOAT32, buffer.device);
    ASSERT_OK(context, graph_breadth_first(context, network, 1, &small, NULL, NULL));
    assert_numbers(context, "hops", small, NUMBERS(-1, 0, 1, 2));
    ASSERT_OK(context, graph_breadth_first(context, network, 1, NULL, &small, NULL));
    assert_numbers(context, "parents", small, NUMBERS(-1, -1, 1, 2));
    ASSERT_OK(context, graph_shortest_paths(context, network, 1, &single, NULL, NULL));
    assert_numbers(context, "distances", single, NUMBERS(INFINITY, 0, 1, 2));
    int64_t reached = 0;
    ASSERT_OK(context, graph_shortest_paths(context, network, 2, NULL, NULL, &reached));
    cr_assert_eq(reached, 2);
    graph_coo_destroy(buffer.owner);
    graph_network_destroy(network);
}

BACKEND_TEST(paths, refuse_an_unknown_source_and_strengths) {
    static const edge edges[] = {{0, 1, 2}};
    graph_network *network =
        network_consume(context, edges_listed(2, true, edges, 1), GRAPH_DIRECTED, GRAPH_STRENGTHS);
    graph_network *empty = network_consume(context, edges_path(0), GRAPH_DIRECTED, GRAPH_LENGTHS);
    graph_validation report = {.size = sizeof report};
    graph_array two = NUMBERS(0, 2);
    ASSERT_FAILS(context, graph_breadth_first(context, network, 2, NULL, NULL, NULL),
                 GRAPH_ERROR_ARGUMENT, "2");
    ASSERT_FAILS(context, graph_breadth_first(context, network, -1, NULL, NULL, NULL),
                 GRAPH_ERROR_ARGUMENT, "-1");
    ASSERT_FAILS(context, graph_shortest_paths(context, empty, 0, NULL, NULL, NULL),
                 GRAPH_ERROR_ARGUMENT, "0");
    ASSERT_FAILS(context, graph_validate_breadth_first(context, network, 2, &two, NULL, &report),
                 GRAPH_ERROR_ARGUMENT, "2");
    ASSERT_FAILS(context, graph_shortest_paths(context, network, 0, NULL, NULL, NULL),
                 GRAPH_ERROR_ARGUMENT, "strengths");
    ASSERT_FAILS(context, graph_validate_shortest_paths(context, network, 0, &two, NULL, &report),
                 GRAPH_ERROR_ARGUMENT, "strengths");
    graph_network_destroy(empty);
    graph_network_destroy(network);
}
