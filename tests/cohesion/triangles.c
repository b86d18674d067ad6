/* Triangles and clustering, and their check. */
#include "support/analytics.h"
#include "support/shapes.h"
#include "support/verdicts.h"

#include <math.h>
#include <stdlib.h>

static bool are_joined(const specimen *given, int64_t a, int64_t b) {
    int64_t n = given->vertices;
    return a != b && (!isnan(given->dense[a * n + b]) || !isnan(given->dense[b * n + a]));
}

static void compare_with_all_triples(graph_context *context, const specimen *given) {
    int64_t n = given->vertices;
    triangle_census census = valid_triangles(context, given->name, given->network);
    for (int64_t vertex = 0; vertex < n; vertex++) {
        int64_t wedges = 0;
        int64_t closed = 0;
        for (int64_t pair = 0; pair < n * n; pair++) {
            int64_t a = pair / n;
            int64_t b = pair % n;
            bool is_wedge = a < b && are_joined(given, vertex, a) && are_joined(given, vertex, b);
            wedges += is_wedge;
            closed += is_wedge && are_joined(given, a, b);
        }
        double clustering = wedges > 0 ? (double)closed / (double)wedges : 0;
        cr_assert_eq(census.counts[vertex], closed, "%s", given->name);
        assert_all_near(given->name, &census.clustering[vertex], &clustering, 1, 1e-15);
    }
    triangle_census_free(census);
}

BACKEND_TEST(triangles, are_those_among_all_triples) {
    check_small_networks(context, GRAPH_LENGTHS, compare_with_all_triples);
}

static void validate(graph_context *context, const specimen *given) {
    triangle_census_free(valid_triangles(context, given->name, given->network));
}

BACKEND_TEST(large_triangles, agree_with_the_reference) {
    check_large_networks(context, GRAPH_STRENGTHS, validate);
}

static void assert_totals(graph_context *context, edge_list list, int64_t triangles,
                          double transitivity, double mean_clustering) {
    graph_network *network = network_consume(context, list, GRAPH_UNDIRECTED, GRAPH_UNWEIGHTED);
    graph_triangle_totals totals = {.size = sizeof totals};
    ASSERT_OK(context, graph_triangles(context, network, NULL, NULL, &totals));
    cr_assert_eq(totals.triangles, triangles);
    assert_all_near("transitivity", &totals.transitivity, &transitivity, 1, 5e-8);
    assert_all_near("mean clustering", &totals.mean_clustering, &mean_clustering, 1, 5e-8);
    ASSERT_VALID(context, "totals",
                 graph_validate_triangles(context, network, NULL, NULL, &totals, &report));
    graph_network_destroy(network);
}

/* Karate's values are NetworkX's. */
BACKEND_TEST(triangles, of_known_shapes) {
    assert_totals(context, edges_karate_club(), 45, 0.2556818, 0.5706385);
    assert_totals(context, edges_path(0), 0, 0, 0);
    assert_totals(context, edges_grid(6), 0, 0, 0);
    assert_totals(context, edges_clique(40), 40 * 39 * 38 / 6, 1, 1);
}

BACKEND_TEST(large_triangles, of_a_long_path) {
    assert_totals(context, edges_path(1000000), 0, 0, 0);
}

/* However the edges are oriented, some vertex has all the others as its targets. */
BACKEND_TEST(large_triangles, of_cliques) {
    static const int64_t sizes[] = {300, 2110};
    for (const int64_t *n = sizes; n < sizes + COUNT(sizes); n++) {
        graph_network *network =
            network_consume(context, edges_clique(*n), GRAPH_UNDIRECTED, GRAPH_UNWEIGHTED);
        triangle_census census = take_census(context, network);
        for (int64_t vertex = 0; vertex < *n; vertex++) {
            cr_assert_eq(census.counts[vertex], (*n - 1) * (*n - 2) / 2);
            cr_assert_eq(census.clustering[vertex], 1);
        }
        cr_assert_eq(census.totals.triangles, *n * (*n - 1) * (*n - 2) / 6);
        triangle_census_free(census);
        graph_network_destroy(network);
    }
}

/* In a clique any row may be mistaken for another without a trace, but not in this graph. */
BACKEND_TEST(large_triangles, of_a_dense_random_graph) {
    edge_list list = edges_clique(500);
    uint64_t state = 9;
    for (int64_t at = 0; at < list.count; at++) {
        list.to[at] = random_below(&state, 4) == 0 ? list.from[at] : list.to[at];
    }
    graph_network *network = network_consume(context, list, GRAPH_DIRECTED, GRAPH_UNWEIGHTED);
    validate(context, &(specimen){"dense", .network = network});
    graph_network_destroy(network);
}

static void assert_verdict(graph_context *context, const graph_network *network,
                           const triangle_census *census, const char *words) {
    graph_array counts = integers_of(census->counts, graph_network_vertices(network));
    graph_array clustering = reals_of(census->clustering, counts.rows);
    ASSERT_VERDICT(
        context, "triangles",
        graph_validate_triangles(context, network, &counts, &clustering, &census->totals, &report),
        words);
}

/* The reference reports the first mismatch, so each change here comes before the last one. */
BACKEND_TEST(triangles, are_rejected_if_they_are_wrong) {
    graph_network *network =
        network_consume(context, edges_karate_club(), GRAPH_UNDIRECTED, GRAPH_UNWEIGHTED);
    triangle_census census = valid_triangles(context, "karate", network);
    census.totals.mean_clustering *= 1 + 1e-8;
    assert_verdict(context, network, &census, "mean clustering");
    census.totals.transitivity *= 1 - 1e-8;
    assert_verdict(context, network, &census, "transitivity");
    census.totals.triangles++;
    assert_verdict(context, network, &census, "46 triangles");
    census.clustering[11] = NAN;
    assert_verdict(context, network, &census, "clustering of vertex 11");
    census.clustering[5] *= 1 + 1e-8;
    assert_verdict(context, network, &census, "clustering of vertex 5");
    census.counts[0]--;
    assert_verdict(context, network, &census, "vertex 0 has 17 triangles, not 18");
    graph_validation report = {.size = sizeof report};
    ASSERT_FAILS(context, graph_validate_triangles(context, network, NULL, NULL, NULL, &report),
                 GRAPH_ERROR_ARGUMENT, "nothing to check");
    triangle_census_free(census);
    graph_network_destroy(network);
}
