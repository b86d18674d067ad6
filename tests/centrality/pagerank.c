/* PageRank, and its check. */
#include "support/analytics.h"
#include "support/shapes.h"
#include "support/verdicts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The chance of each step of the walk, with teleports, as a dense matrix. */
static double *google_matrix(const specimen *given, double damping, const double *teleports) {
    int64_t n = given->vertices;
    double *chances = host_new(n * n, sizeof *chances);
    for (int64_t from = 0; from < n; from++) {
        const double *weights = &given->dense[from * n];
        double total = 0;
        for (int64_t to = 0; to < n; to++) {
            total += fmax(weights[to], 0);
        }
        for (int64_t to = 0; to < n; to++) {
            double follow = total > 0 ? fmax(weights[to], 0) / total : teleports[to];
            chances[from * n + to] = damping * follow + (1 - damping) * teleports[to];
        }
    }
    return chances;
}

static void compare_with_powers(graph_context *context, const specimen *given,
                                const graph_pagerank_options *options, const double *teleports) {
    int64_t n = given->vertices;
    double *chances = google_matrix(given, options->damping, teleports);
    double *expected = host_new(n, sizeof *expected);
    double *next = host_new(n, sizeof *next);
    for (int64_t vertex = 0; vertex < n; vertex++) {
        expected[vertex] = 1 / (double)n;
    }
    for (int64_t left = options->iterations > 0 ? options->iterations : 200; left > 0; left--) {
        memset(next, 0, (size_t)n * sizeof *next);
        for (int64_t from = 0; from < n; from++) {
            for (int64_t to = 0; to < n; to++) {
                next[to] += expected[from] * chances[from * n + to];
            }
        }
        memcpy(expected, next, (size_t)n * sizeof *next);
    }
    double *scores = valid_pagerank(context, given->name, given->network, options);
    double distance = 0;
    for (int64_t vertex = 0; vertex < n; vertex++) {
        distance += fabs(scores[vertex] - expected[vertex]);
    }
    cr_assert_leq(distance, options->iterations > 0 ? 1e-12 : 1e-8, "%s: off by %g", given->name,
                  distance);
    free(scores);
    free(next);
    free(expected);
    free(chances);
}

static void compare_each_option(graph_context *context, const specimen *given) {
    int64_t n = given->vertices;
    double *teleports = host_new(n, sizeof *teleports);
    for (int64_t vertex = 0; vertex < n; vertex++) {
        teleports[vertex] = 1 / (double)n;
    }
    graph_pagerank_options options = pagerank_defaults();
    compare_with_powers(context, given, &options, teleports);
    options.damping = 0.5;
    options.iterations = 3;
    compare_with_powers(context, given, &options, teleports);

    /* Without weights a source that is listed twice counts once, and with them it adds up. */
    const int64_t listed[] = {n - 1, 0, n - 1};
    graph_array sources = HOST_VECTOR(listed, GRAPH_INT64);
    graph_array weights = NUMBERS(1, 2, 5);
    options.sources = &sources;
    memset(teleports, 0, (size_t)n * sizeof *teleports);
    teleports[0] += 0.5;
    teleports[n - 1] += 0.5;
    compare_with_powers(context, given, &options, teleports);
    options.source_weights = &weights;
    options.iterations = 0;
    teleports[0] -= 0.25;
    teleports[n - 1] += 0.25;
    compare_with_powers(context, given, &options, teleports);
    free(teleports);
}

BACKEND_TEST(pagerank, is_that_of_the_dense_power_method) {
    check_small_networks(context, GRAPH_STRENGTHS, compare_each_option);
}

static void validate(graph_context *context, const specimen *given) {
    graph_pagerank_options options = pagerank_defaults();
    graph_array sources = NUMBERS(0, 100, 2000);
    options.sources = given->directed ? &sources : NULL;
    free(valid_pagerank(context, given->name, given->network, &options));
}

BACKEND_TEST(large_pagerank, agrees_with_the_reference) {
    check_large_networks(context, GRAPH_STRENGTHS, validate);
}

static double *scores_of(graph_context *context, edge_list list, graph_direction direction,
                         const graph_pagerank_options *options) {
    graph_network *network = network_consume(context, list, direction, GRAPH_STRENGTHS);
    double *scores = valid_pagerank(context, "a known shape", network, options);
    graph_network_destroy(network);
    return scores;
}

BACKEND_TEST(pagerank, has_networkx_s_values) {
    double *karate = scores_of(context, edges_karate_club(), GRAPH_UNDIRECTED, NULL);
    double *chain = scores_of(context, edges_path(3), GRAPH_DIRECTED, NULL);
    assert_all_near("karate", (const double[]){karate[33], karate[0]},
                    (const double[]){0.1009191823, 0.0969972854}, 2, 1e-8);
    assert_all_near("chain", chain, (const double[]){0.1844167819, 0.3411710466, 0.4744121715}, 3,
                    1e-8);
    free(karate);
    free(chain);
    free(scores_of(context, edges_path(0), GRAPH_DIRECTED, NULL));
}

/* On a directed cycle, the score of the vertex k steps after the only source is proportional to
 * d^k. The error shrinks no faster than the damping lets it. */
BACKEND_TEST(pagerank, converges_at_any_damping) {
    static const double dampings[] = {0, 0.3, 0.85, 0.99};
    graph_array source = NUMBERS(0);
    graph_pagerank_options options = pagerank_defaults();
    options.sources = &source;
    for (const double *d = dampings; d < dampings + COUNT(dampings); d++) {
        options.damping = *d;
        double *scores = scores_of(context, edges_cycle(50), GRAPH_DIRECTED, &options);
        double distance = 0;
        for (int k = 0; k < 50; k++) {
            distance += fabs(scores[k] - (1 - *d) * pow(*d, k) / (1 - pow(*d, 50)));
        }
        cr_assert_leq(distance, 1e-8, "at the damping %g, it is off by %g", *d, distance);
        free(scores);
    }
}

BACKEND_TEST(pagerank, depends_only_on_the_ratios_of_weights) {
    static const edge edges[] = {{0, 1, 1}, {0, 2, 3}, {1, 0, 1}, {1, 2, 1}, {2, 0, 1}};
    static const double scaled[] = {0x1p-1074, 0x3p-1074, 1e290, 1e290, 1e-300};
    edge_list list = edges_listed(3, true, edges, COUNT(edges));
    graph_network *network = NULL;
    ASSERT_OK(context, network_try(context, &list, scaled,
                                   network_options(GRAPH_DIRECTED, GRAPH_STRENGTHS), &network));
    graph_array sources = NUMBERS(0, 1, 2);
    graph_array weights = NUMBERS(1e290, 1e290, 1e290);
    graph_pagerank_options options = pagerank_defaults();
    options.sources = &sources;
    options.source_weights = &weights;
    double *scores = valid_pagerank(context, "scaled", network, &options);
    double *expected = scores_of(context, list, GRAPH_DIRECTED, NULL);
    assert_all_near("scaled", scores, expected, 3, 2e-8);
    free(scores);
    free(expected);
    graph_network_destroy(network);
}

/* On a directed path, vertex k has a score proportional to 1 - d^(k + 1). */
BACKEND_TEST(large_pagerank, keeps_its_accuracy_on_a_million_vertices) {
    enum {
        VERTICES = 1000000
    };
    graph_network *network =
        network_consume(context, edges_path(VERTICES), GRAPH_DIRECTED, GRAPH_STRENGTHS);
    double *values = host_new(VERTICES, sizeof *values);
    graph_array scores = reals_of(values, VERTICES);
    int64_t iterations = 0;
    ASSERT_OK(context, graph_pagerank(context, network, NULL, &scores, &iterations));
    double distance = 0;
    for (int k = 0; k < VERTICES; k++) {
        distance += fabs(values[k] - (1 - pow(0.85, k + 1)) / (VERTICES - 0.85 / 0.15));
    }
    cr_assert_leq(distance, 1e-8);
    cr_assert(iterations > 0 && iterations <= 123);
    free(values);
    graph_network_destroy(network);
}

/* The call and its check must refuse the same things. */
static void assert_refused(graph_context *context, const graph_network *network,
                           graph_pagerank_options options, graph_status status, const char *words) {
    double values[3] = {0};
    graph_array scores = HOST_VECTOR(values, GRAPH_FLOAT64);
    graph_validation report = {.size = sizeof report};
    ASSERT_FAILS(context, graph_pagerank(context, network, &options, &scores, NULL), status, words);
    ASSERT_FAILS(context, graph_validate_pagerank(context, network, &options, &scores, &report),
                 status, words);
}

BACKEND_TEST(pagerank, refuses_what_it_is_not_defined_for) {
    static const edge edges[] = {{0, 1, 2}, {1, 2, 3}};
    edge_list list = edges_listed(3, true, edges, COUNT(edges));
    graph_network *lengths = network_of(context, &list, GRAPH_DIRECTED, GRAPH_LENGTHS);
    graph_network *network = network_consume(context, list, GRAPH_DIRECTED, GRAPH_STRENGTHS);
    graph_pagerank_options options = pagerank_defaults();
    assert_refused(context, lengths, options, GRAPH_ERROR_ARGUMENT, "lengths");
    static const double dampings[] = {1, -0.1, NAN, 0.99999999};
    for (int64_t at = 0; at < COUNT(dampings); at++) {
        options.damping = dampings[at];
        assert_refused(context, network, options, GRAPH_ERROR_ARGUMENT, "damping");
    }
    assert_refused(context, network, (graph_pagerank_options){.size = sizeof options},
                   GRAPH_ERROR_ARGUMENT, "graph_pagerank_options_init");
    options = pagerank_defaults();
    options.iterations = -1;
    assert_refused(context, network, options, GRAPH_ERROR_ARGUMENT, "iterations");

    options = pagerank_defaults();
    graph_array weights = NUMBERS(1, 1);
    options.source_weights = &weights;
    assert_refused(context, network, options, GRAPH_ERROR_ARGUMENT, "sources");
    graph_array sources = NUMBERS(0, 3);
    options.sources = &sources;
    assert_refused(context, network, options, GRAPH_ERROR_ARGUMENT, "`sources` is 3");
    sources = NUMBERS(0, 2);
    const graph_array bad[] = {NUMBERS(1, -1), NUMBERS(0, 0), NUMBERS(1, NAN)};
    for (int64_t at = 0; at < COUNT(bad); at++) {
        weights = bad[at];
        assert_refused(context, network, options, GRAPH_ERROR_DATA, "weight");
    }
    sources.rows = 0;
    options.source_weights = NULL;
    assert_refused(context, network, options, GRAPH_ERROR_ARGUMENT, "`sources`");
    graph_network_destroy(network);
    graph_network_destroy(lengths);
}

BACKEND_TEST(pagerank, is_rejected_if_it_is_wrong) {
    graph_network *network =
        network_consume(context, edges_karate_club(), GRAPH_UNDIRECTED, GRAPH_STRENGTHS);
    graph_pagerank_options options = pagerank_defaults();
    options.iterations = 20;
    double *values = valid_pagerank(context, "karate", network, &options);
    graph_array scores = reals_of(values, 34);
    ASSERT_VERDICT(context, "stopped early",
                   graph_validate_pagerank(context, network, NULL, &scores, &report), "PageRank");
    options.iterations = 21;
    ASSERT_VERDICT(context, "one iteration short",
                   graph_validate_pagerank(context, network, &options, &scores, &report),
                   "PageRank");
    options.iterations = 20;
    for (int vertex = 0; vertex < 34; vertex++) {
        values[vertex] += vertex % 2 ? 1e-9 : -1e-9;
    }
    ASSERT_VERDICT(context, "many small errors",
                   graph_validate_pagerank(context, network, &options, &scores, &report), "add up");
    values[7] = NAN;
    ASSERT_VERDICT(context, "NaN",
                   graph_validate_pagerank(context, network, &options, &scores, &report),
                   "vertex 7");
    free(values);
    graph_network_destroy(network);
}

BACKEND_TEST(top_scores, are_best_first_with_ties_to_the_earlier) {
    graph_array scores = NUMBERS(0.5, -3, 7, 0.5, -0.0, 7, 0);
    int64_t best[8];
    graph_array positions = integers_of(best, 7);
    ASSERT_OK(context, graph_top_scores(context, &scores, &positions));
    assert_numbers(context, "all", positions, NUMBERS(2, 5, 0, 3, 4, 6, 1));
    positions.rows = 3;
    ASSERT_OK(context, graph_top_scores(context, &scores, &positions));
    assert_numbers(context, "three", positions, NUMBERS(2, 5, 0));
    positions.rows = 8;
    ASSERT_FAILS(context, graph_top_scores(context, &scores, &positions), GRAPH_ERROR_ARGUMENT,
                 "top 8 of 7");
}
