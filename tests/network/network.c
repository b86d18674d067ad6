/* How edges become a network: direction, the meaning of weights, and what is refused. */
#include "support/networks.h"
#include "support/shapes.h"

#include <math.h>
#include <stdlib.h>

static void assert_is_dense_matrix(graph_context *context, const specimen *given) {
    int64_t n = given->vertices;
    const graph_network *network = given->network;
    graph_array stored = graph_network_weights(network);
    int64_t *offsets = host_copy(context, graph_network_offsets(network), GRAPH_INT64);
    int64_t *indices = host_copy(context, graph_network_indices(network), GRAPH_INT64);
    double *weights = host_copy(context, stored, GRAPH_FLOAT64);
    int64_t entry = 0;
    int64_t loops = 0;
    for (int64_t at = 0; at < n * n; at++) {
        if (!isnan(given->dense[at])) {
            cr_assert(entry < offsets[at / n + 1] && indices[entry] == at % n, "%s", given->name);
            /* Repeats may be added in another order than the oracle's. */
            double weight = stored.data ? weights[entry] : 1;
            cr_assert_leq(fabs(weight - given->dense[at]), 1e-14 * weight, "%s", given->name);
            entry++;
            loops += at / n == at % n;
        }
        cr_assert(at % n < n - 1 || offsets[at / n + 1] == entry, "%s", given->name);
    }
    cr_assert_eq(graph_network_vertices(network), n);
    cr_assert_eq(graph_network_is_directed(network), given->directed, "%s", given->name);
    cr_assert_eq(graph_network_self_loops(network), loops, "%s", given->name);
    cr_assert_eq(graph_network_edges(network), given->directed ? entry : (entry + loops) / 2, "%s",
                 given->name);
    free(offsets);
    free(indices);
    free(weights);
}

BACKEND_TEST(network, merges_edges_as_a_dense_matrix_does) {
    check_small_networks(context, GRAPH_STRENGTHS, assert_is_dense_matrix);
    check_small_networks(context, GRAPH_LENGTHS, assert_is_dense_matrix);
    check_small_networks(context, GRAPH_UNWEIGHTED, assert_is_dense_matrix);
}

static bool is_taken_as_directed(graph_context *context, const edge *edges, int64_t count,
                                 graph_direction direction) {
    graph_network *network =
        network_consume(context, edges_listed(3, true, edges, count), direction, GRAPH_STRENGTHS);
    bool directed = graph_network_is_directed(network);
    graph_network_destroy(network);
    return directed;
}

BACKEND_TEST(network, infers_its_direction_or_asks) {
    static const edge both_ways[] = {{0, 1, 2}, {1, 0, 2}, {1, 2, 3}, {2, 1, 3}};
    static const edge other_weights[] = {{0, 1, 2}, {1, 0, 5}};
    static const edge one_way[] = {{0, 1, 1}, {1, 2, 1}, {2, 2, 1}};
    cr_assert_not(is_taken_as_directed(context, both_ways, 4, GRAPH_DIRECTION_AUTO));
    cr_assert_not(is_taken_as_directed(context, both_ways, 4, GRAPH_AS_LISTED));
    cr_assert(is_taken_as_directed(context, both_ways, 4, GRAPH_DIRECTED));
    cr_assert(is_taken_as_directed(context, both_ways, 3, GRAPH_DIRECTION_AUTO));
    cr_assert(is_taken_as_directed(context, other_weights, 2, GRAPH_DIRECTION_AUTO));
    cr_assert(is_taken_as_directed(context, one_way, 3, GRAPH_AS_LISTED));
    cr_assert_not(is_taken_as_directed(context, one_way, 3, GRAPH_UNDIRECTED));

    /* A self-loop is not a pair that is listed both ways. */
    edge_list list = edges_listed(3, true, one_way, 3);
    graph_network *network = NULL;
    ASSERT_FAILS(context,
                 network_try(context, &list, NULL,
                             network_options(GRAPH_DIRECTION_AUTO, GRAPH_STRENGTHS), &network),
                 GRAPH_ERROR_DATA, "directed");
    graph_csr *matrix = edges_consume(context, list);
    ASSERT_OK(context, graph_network_from_csr(context, matrix, NULL, NULL, &network));
    cr_assert(graph_network_is_directed(network));
    graph_network_destroy(network);
    graph_csr_destroy(matrix);
}

BACKEND_TEST(network, keeps_every_digit_of_its_weights) {
    static const double weights[] = {0.1, 16777217, 1e290, 5e-324};
    edge_list list = edges_path(5);
    graph_network_options options = network_options(GRAPH_DIRECTED, GRAPH_LENGTHS);
    graph_network *listed = NULL;
    ASSERT_OK(context, network_try(context, &list, weights, options, &listed));
    graph_array given = HOST_VECTOR(weights, GRAPH_FLOAT64);
    assert_numbers(context, "from a list", graph_network_weights(listed), given);
    cr_assert_eq(graph_network_weighting(listed), GRAPH_LENGTHS);

    graph_csr *matrix = edges_consume(context, list);
    graph_network *stored = NULL;
    ASSERT_OK(context, graph_network_from_csr(context, matrix, &given, &options, &stored));
    graph_csr_destroy(matrix);
    assert_numbers(context, "from a CSR", graph_network_weights(stored), given);
    assert_numbers(context, "from a CSR", graph_network_indices(stored), NUMBERS(1, 2, 3, 4));
    graph_network_destroy(stored);
    graph_network_destroy(listed);
}

BACKEND_TEST(network, from_a_csr_is_the_one_from_its_entries) {
    static const recipe plan = {"small integers", 60, 260, SMALL_INTEGERS, {30}};
    edge_list list = edges_generate(&plan);
    graph_csr *matrix = edges_to_csr(context, &list);
    for (int directed = 0; directed <= 1; directed++) {
        graph_direction direction = directed ? GRAPH_DIRECTED : GRAPH_UNDIRECTED;
        graph_network_options options = network_options(direction, GRAPH_STRENGTHS);
        graph_network *network = NULL;
        ASSERT_OK(context, graph_network_from_csr(context, matrix, NULL, &options, &network));
        double *dense = dense_network(&list, direction, GRAPH_STRENGTHS);
        assert_is_dense_matrix(context,
                               &(specimen){"from a CSR", plan.vertices, directed, network, dense});
        free(dense);
        graph_network_destroy(network);
    }
    graph_csr_destroy(matrix);
    edges_free(&list);
}

BACKEND_TEST(network, has_no_weights_if_all_are_1) {
    static const edge ones[] = {{0, 1, 1}, {1, 2, 1}};
    graph_network *network =
        network_consume(context, edges_listed(3, true, ones, 2), GRAPH_DIRECTED, GRAPH_LENGTHS);
    cr_assert_null(graph_network_weights(network).data);
    cr_assert_eq(graph_network_weighting(network), GRAPH_LENGTHS);
    graph_network_destroy(network);
    network = network_consume(context, edges_path(3), GRAPH_DIRECTED, GRAPH_LENGTHS);
    cr_assert_null(graph_network_weights(network).data);
    cr_assert_eq(graph_network_weighting(network), GRAPH_UNWEIGHTED);
    graph_network_destroy(network);
}

BACKEND_TEST(network, refuses_bad_weights_unless_it_ignores_them) {
    static const double bad[] = {-1, -5e-324, 1.1e290, INFINITY, NAN};
    edge_list list = edges_path(3);
    graph_network *network = NULL;
    for (int64_t at = 0; at < COUNT(bad); at++) {
        const double weights[] = {1, bad[at]};
        for (int meaning = GRAPH_STRENGTHS; meaning <= GRAPH_LENGTHS; meaning++) {
            graph_network_options options = network_options(GRAPH_DIRECTED, meaning);
            ASSERT_FAILS(context, network_try(context, &list, weights, options, &network),
                         GRAPH_ERROR_DATA, "weight");
        }
        graph_network_options options = network_options(GRAPH_DIRECTED, GRAPH_UNWEIGHTED);
        ASSERT_OK(context, network_try(context, &list, weights, options, &network));
        cr_assert_eq(graph_network_edges(network), 2);
        graph_network_destroy(network);
    }
    edges_free(&list);
}

BACKEND_TEST(network, refuses_bad_vertices_options_and_matrices) {
    edge_list list = edges_path(3);
    graph_network *network = NULL;
    graph_network_options options = network_options(GRAPH_DIRECTED, GRAPH_STRENGTHS);
    options.direction = 4;
    ASSERT_FAILS(context, network_try(context, &list, NULL, options, &network),
                 GRAPH_ERROR_ARGUMENT, "direction");
    options = network_options(GRAPH_DIRECTED, GRAPH_STRENGTHS);
    options.weighting = 3;
    ASSERT_FAILS(context, network_try(context, &list, NULL, options, &network),
                 GRAPH_ERROR_ARGUMENT, "weighting");
    options.weighting = GRAPH_STRENGTHS;
    list.rows = 2;
    ASSERT_FAILS(context, network_try(context, &list, NULL, options, &network), GRAPH_ERROR_DATA,
                 "`targets` is 2");

    graph_csr *wide = edges_to_csr(context, &list);
    ASSERT_FAILS(context, graph_network_from_csr(context, wide, NULL, NULL, &network),
                 GRAPH_ERROR_ARGUMENT, "square");
    graph_csr_destroy(wide);

    list.rows = 3;
    list.weighted = true;
    graph_csr *distances = edges_consume(context, list);
    graph_csr_mark_distances(distances);
    ASSERT_FAILS(context, graph_network_from_csr(context, distances, NULL, &options, &network),
                 GRAPH_ERROR_DATA, "distances");
    options.weighting = GRAPH_LENGTHS;
    ASSERT_OK(context, graph_network_from_csr(context, distances, NULL, &options, &network));
    graph_network_destroy(network);
    graph_csr_destroy(distances);
}
