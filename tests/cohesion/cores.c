/* Core numbers, and their check. */
#include "support/analytics.h"
#include "support/shapes.h"
#include "support/verdicts.h"

#include <math.h>
#include <stdlib.h>

/* The neighbours of a vertex whose numbers are at least k. */
static int64_t degree_in_core(const specimen *given, const int64_t *cores, int64_t vertex,
                              int64_t k) {
    int64_t n = given->vertices;
    int64_t degree = 0;
    for (int64_t other = 0; other < n; other++) {
        bool joined =
            !isnan(given->dense[vertex * n + other]) || !isnan(given->dense[other * n + vertex]);
        degree += joined && other != vertex && cores[other] >= k;
    }
    return degree;
}

/* Starts every number too high, and lowers those that too few neighbours support. */
static void compare_with_definition(graph_context *context, const specimen *given) {
    int64_t n = given->vertices;
    int64_t *expected = host_new(n, sizeof *expected);
    for (int64_t vertex = 0; vertex < n; vertex++) {
        expected[vertex] = n;
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (int64_t vertex = 0; vertex < n; vertex++) {
            if (degree_in_core(given, expected, vertex, expected[vertex]) < expected[vertex]) {
                expected[vertex]--;
                changed = true;
            }
        }
    }
    int64_t *cores = valid_cores(context, given->name, given->network);
    assert_numbers(context, given->name, integers_of(cores, n), integers_of(expected, n));
    free(cores);
    free(expected);
}

BACKEND_TEST(cores, follow_their_definition) {
    check_small_networks(context, GRAPH_LENGTHS, compare_with_definition);
}

static void validate(graph_context *context, const specimen *given) {
    free(valid_cores(context, given->name, given->network));
}

BACKEND_TEST(large_cores, agree_with_the_reference) {
    check_large_networks(context, GRAPH_STRENGTHS, validate);
}

/* The number of vertices whose core number is k. */
static int64_t shell_size(graph_context *context, edge_list list, int64_t k) {
    graph_network *network = network_consume(context, list, GRAPH_UNDIRECTED, GRAPH_UNWEIGHTED);
    int64_t *cores = valid_cores(context, "a known shape", network);
    int64_t size = 0;
    for (int64_t vertex = 0; vertex < graph_network_vertices(network); vertex++) {
        size += cores[vertex] == k;
    }
    free(cores);
    graph_network_destroy(network);
    return size;
}

BACKEND_TEST(cores, of_known_shapes) {
    cr_assert_eq(shell_size(context, edges_karate_club(), 4), 10);
    cr_assert_eq(shell_size(context, edges_path(0), 0), 0);
    cr_assert_eq(shell_size(context, edges_cycle(1), 0), 1);
    cr_assert_eq(shell_size(context, edges_grid(9), 2), 81);
    cr_assert_eq(shell_size(context, edges_clique(40), 39), 40);
}

BACKEND_TEST(large_cores, of_a_long_path_and_a_clique) {
    cr_assert_eq(shell_size(context, edges_path(1000000), 1), 1000000);
    cr_assert_eq(shell_size(context, edges_clique(600), 599), 600);
}

/* In this threshold graph u and v are joined if u + v >= n, so there is a shell for every k. */
BACKEND_TEST(large_cores, of_hundreds_of_shells) {
    enum {
        VERTICES = 700
    };
    edge_list list = edges_new(VERTICES, false);
    for (int64_t from = 0; from < VERTICES; from++) {
        for (int64_t to = VERTICES - from; to < from; to++) {
            edges_add(&list, from, to, 1);
        }
    }
    cr_assert_eq(shell_size(context, list, VERTICES / 2 - 1), VERTICES / 2 + 1);
}

/* Tries every vector of small numbers on a triangle with a tail, a loop and an isolated vertex. */
BACKEND_TEST(large_cores, are_the_only_numbers_that_the_reference_accepts) {
    static const edge edges[] = {{0, 1, 1}, {1, 2, 1}, {2, 0, 1}, {0, 2, 1}, {2, 3, 1}, {3, 3, 1}};
    static const int64_t right[] = {2, 2, 2, 1, 0};
    graph_network *network = network_consume(context, edges_listed(5, false, edges, COUNT(edges)),
                                             GRAPH_DIRECTED, GRAPH_UNWEIGHTED);
    for (int64_t code = 0; code < 1024; code++) {
        int64_t numbers[5];
        bool is_right = true;
        for (int vertex = 0; vertex < 5; vertex++) {
            numbers[vertex] = (code >> 2 * vertex & 3) - (vertex == 4);
            is_right &= numbers[vertex] == right[vertex];
        }
        graph_array cores = HOST_VECTOR(numbers, GRAPH_INT64);
        ASSERT_VERDICT(context, "cores", graph_validate_cores(context, network, &cores, &report),
                       is_right ? NULL : "has the core number");
    }
    graph_network_destroy(network);
}
