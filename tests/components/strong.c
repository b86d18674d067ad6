/* Strongly connected components, and their check. */
#include "support/analytics.h"
#include "support/shapes.h"
#include "support/verdicts.h"

#include <math.h>
#include <stdlib.h>

/* Two vertices share a component if each is in the other's row of Warshall's closure. */
static void compare_with_closure(graph_context *context, const specimen *given) {
    int64_t n = given->vertices;
    bool *reaches = host_new(n * n, sizeof *reaches);
    for (int64_t at = 0; at < n * n; at++) {
        reaches[at] = at / n == at % n || !isnan(given->dense[at]);
    }
    for (int64_t via = 0; via < n; via++) {
        for (int64_t at = 0; at < n * n; at++) {
            reaches[at] |= reaches[at / n * n + via] && reaches[via * n + at % n];
        }
    }
    int64_t count = 0;
    int64_t *labels = valid_strong_components(context, given->name, given->network, &count);
    for (int64_t at = 0; at < n * n; at++) {
        cr_assert_eq(labels[at / n] == labels[at % n], reaches[at] && reaches[at % n * n + at / n],
                     "%s", given->name);
    }
    free(labels);
    free(reaches);
}

BACKEND_TEST(strong_components, are_those_of_the_transitive_closure) {
    check_small_networks(context, GRAPH_STRENGTHS, compare_with_closure);
}

static void validate(graph_context *context, const specimen *given) {
    int64_t count = 0;
    free(valid_strong_components(context, given->name, given->network, &count));
}

BACKEND_TEST(large_strong_components, agree_with_the_reference) {
    check_large_networks(context, GRAPH_STRENGTHS, validate);
}

static int64_t count_components(graph_context *context, const char *name, edge_list list) {
    graph_network *network = network_consume(context, list, GRAPH_DIRECTED, GRAPH_UNWEIGHTED);
    int64_t count = -1;
    free(valid_strong_components(context, name, network, &count));
    graph_network_destroy(network);
    return count;
}

/* Each cycle has an edge to the next. Vertex v is renamed v * stride, modulo their number. */
static edge_list chain_of_cycles(int64_t cycles, int64_t length, int64_t stride) {
    int64_t n = cycles * length;
    edge_list list = edges_new(n, false);
    for (int64_t vertex = 0; vertex < n; vertex++) {
        if (vertex + 1 < n) {
            edges_add(&list, vertex * stride % n, (vertex + 1) * stride % n, 1);
        }
        if (vertex % length == length - 1) {
            edges_add(&list, vertex * stride % n, (vertex + 1 - length) * stride % n, 1);
        }
    }
    return list;
}

BACKEND_TEST(strong_components, of_simple_shapes) {
    cr_assert_eq(count_components(context, "no vertices", edges_path(0)), 0);
    cr_assert_eq(count_components(context, "a path", edges_path(40)), 40);
    cr_assert_eq(count_components(context, "a path of loops", chain_of_cycles(40, 1, 1)), 40);
    cr_assert_eq(count_components(context, "a cycle", edges_cycle(40)), 1);
    cr_assert_eq(count_components(context, "a chain", chain_of_cycles(20, 3, 7)), 20);
}

/* Methods that propagate the largest or the least id are quadratic on one of these orders. */
BACKEND_TEST(large_strong_components, of_chains_of_small_cycles) {
    cr_assert_eq(count_components(context, "ascending", chain_of_cycles(20000, 2, 1)), 20000);
    cr_assert_eq(count_components(context, "descending", chain_of_cycles(20000, 2, 39999)), 20000);
    cr_assert_eq(count_components(context, "scattered", chain_of_cycles(10000, 5, 7919)), 10000);
}

BACKEND_TEST(large_strong_components, of_a_million_vertices_in_a_line) {
    cr_assert_eq(count_components(context, "a path", edges_path(1000000)), 1000000);
    cr_assert_eq(count_components(context, "a cycle", edges_cycle(1000000)), 1);
}

/* The components are 2 3 4 and 5 6, and then 0 and 1 alone. */
BACKEND_TEST(strong_components, are_rejected_if_they_are_wrong) {
    static const edge edges[] = {{0, 0, 1}, {0, 2, 1}, {2, 3, 1}, {3, 4, 1}, {4, 2, 1},
                                 {4, 5, 1}, {5, 6, 1}, {6, 5, 1}, {6, 1, 1}};
    const struct {
        graph_array labels;
        int64_t count;
        const char *words;
    } claims[] = {
        {NUMBERS(2, 3, 0, 0, 0, 1, 1), 4, NULL},
        {NUMBERS(1, 2, 0, 0, 0, 0, 0), 3, "no path from vertex 5 to 2"},
        {NUMBERS(2, 1, 0, 0, 0, 1, 1), 3, "no path from vertex 1 to 5"},
        {NUMBERS(1, 2, 0, 0, 0, 3, 4), 5, "should be one"},
        {NUMBERS(1, 2, 3, 4, 5, 0, 0), 6, "should be one"},
        {NUMBERS(3, 2, 0, 0, 0, 1, 1), 4, "out of order"},
        {NUMBERS(2, 3, 1, 1, 1, 0, 0), 4, "out of order"},
        {NUMBERS(2, 3, 0, 0, 0, 1, 1), 5, "no vertex has the label 4"},
        {NUMBERS(2, 3, 0, 0, 0, 1, -1), 4, "the label -1"},
    };
    graph_network *network = network_consume(context, edges_listed(7, false, edges, COUNT(edges)),
                                             GRAPH_DIRECTED, GRAPH_UNWEIGHTED);
    for (int64_t at = 0; at < COUNT(claims); at++) {
        ASSERT_VERDICT(context, "strong components",
                       graph_validate_strong_components(context, network, &claims[at].labels,
                                                        claims[at].count, &report),
                       claims[at].words);
    }
    graph_network_destroy(network);
}
