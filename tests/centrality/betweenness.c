/* Exact and sampled betweenness, and its check. */
#include "support/analytics.h"
#include "support/shapes.h"
#include "support/verdicts.h"

#include <math.h>
#include <stdlib.h>

/* The hops and the number of shortest paths between all pairs, which are 0 if there is no path. */
typedef struct all_pairs {
    int64_t *hops;
    double *paths;
} all_pairs;

static all_pairs count_all_paths(const specimen *given) {
    int64_t n = given->vertices;
    all_pairs pairs = {host_new(n * n, sizeof(int64_t)), host_new(n * n, sizeof(double))};
    for (int64_t source = 0; source < n; source++) {
        int64_t *hops = &pairs.hops[source * n];
        double *paths = &pairs.paths[source * n];
        paths[source] = 1;
        for (int64_t turn = 0; turn < n * n; turn++) {
            int64_t from = turn % n;
            for (int64_t to = 0; paths[from] > 0 && hops[from] == turn / n && to < n; to++) {
                if (!isnan(given->dense[from * n + to]) &&
                    (paths[to] == 0 || hops[to] == hops[from] + 1)) {
                    hops[to] = hops[from] + 1;
                    paths[to] += paths[from];
                }
            }
        }
    }
    return pairs;
}

/* The sum over the targets of the share of the shortest paths from `source` that pass `via`. */
static double dependency(all_pairs pairs, int64_t n, int64_t source, int64_t via) {
    double sum = 0;
    for (int64_t target = 0; source != via && target < n; target++) {
        int64_t whole = source * n + target;
        int64_t first = source * n + via;
        int64_t second = via * n + target;
        if (target != via && pairs.paths[whole] > 0 &&
            pairs.hops[first] + pairs.hops[second] == pairs.hops[whole]) {
            sum += pairs.paths[first] * pairs.paths[second] / pairs.paths[whole];
        }
    }
    return sum;
}

/* The sources are every `stride`th vertex. A vertex's score is a mean over the other sources. */
static void compare_sources(graph_context *context, const specimen *given, all_pairs pairs,
                            int64_t stride) {
    int64_t n = given->vertices;
    int64_t *listed = host_new(n, sizeof *listed);
    double *expected = host_new(n, sizeof *expected);
    for (int64_t vertex = 0; vertex < n; vertex++) {
        listed[n - 1 - vertex] = vertex - vertex % stride;
        double others = 0;
        for (int64_t source = 0; source < n; source += stride) {
            expected[vertex] += dependency(pairs, n, source, vertex);
            others += source != vertex;
        }
        expected[vertex] /= fmax(others * (double)(n - 2), 1);
    }
    graph_array sources = integers_of(listed, n);
    graph_betweenness_options options = betweenness_defaults();
    options.sources = stride > 1 ? &sources : NULL;
    for (options.count_pairs = 0; options.count_pairs <= 1; options.count_pairs++) {
        double *scores = valid_betweenness(context, given->name, given->network, &options);
        assert_all_near(given->name, scores, expected, n, 1e-10);
        for (int64_t vertex = 0; vertex < n; vertex++) {
            expected[vertex] *= (double)((n - 1) * (n - 2)) / (given->directed ? 1 : 2);
        }
        free(scores);
    }
    free(expected);
    free(listed);
}

static void compare_with_definition(graph_context *context, const specimen *given) {
    all_pairs pairs = count_all_paths(given);
    compare_sources(context, given, pairs, 1);
    compare_sources(context, given, pairs, 7);
    free(pairs.hops);
    free(pairs.paths);
}

BACKEND_TEST(betweenness, follows_its_definition) {
    check_small_networks(context, GRAPH_LENGTHS, compare_with_definition);
}

static void validate_sample(graph_context *context, const specimen *given) {
    graph_betweenness_options options = betweenness_defaults();
    options.samples = 70;
    options.seed = 11;
    free(valid_betweenness(context, given->name, given->network, &options));
}

BACKEND_TEST(large_betweenness, agrees_with_the_reference) {
    check_large_networks(context, GRAPH_STRENGTHS, validate_sample);
}

BACKEND_TEST(betweenness, has_networkx_s_values) {
    graph_betweenness_options options = betweenness_defaults();
    options.count_pairs = 1;
    double *shares = betweenness_of_edges(context, edges_karate_club(), GRAPH_UNDIRECTED, NULL);
    double *pairs = betweenness_of_edges(context, edges_karate_club(), GRAPH_UNDIRECTED, &options);
    assert_all_near("karate", (const double[]){shares[0], pairs[0]},
                    (const double[]){0.4376352814, 231.0714286}, 2, 1e-9);
    free(shares);
    free(pairs);
    free(betweenness_of_edges(context, edges_path(0), GRAPH_DIRECTED, NULL));
}

/* The counts of paths are beyond uint64 here, and the reference needs more than one batch. */
BACKEND_TEST(large_betweenness, of_a_grid_of_50_has_networkx_s_largest_value) {
    graph_betweenness_options options = betweenness_defaults();
    options.count_pairs = 1;
    double *pairs = betweenness_of_edges(context, edges_grid(50), GRAPH_UNDIRECTED, &options);
    assert_all_near("the centre", &pairs[25 * 50 + 25], (const double[]){90107.6986}, 1, 1e-9);
    free(pairs);
}

/* The counts of paths are beyond float64 here. A path of h edges passes h - 1 vertices, so the
 * dependencies of a source add up to the sum of that over its targets. */
BACKEND_TEST(large_betweenness, of_a_grid_of_600_is_finite_and_right) {
    enum {
        SIDE = 600,
        VERTICES = SIDE * SIDE
    };
    static const int64_t listed[] = {0, 30 * SIDE + 590, 300 * SIDE + 300};
    graph_array sources = HOST_VECTOR(listed, GRAPH_INT64);
    graph_betweenness_options options = betweenness_defaults();
    options.sources = &sources;
    double *scores = betweenness_of_edges(context, edges_grid(SIDE), GRAPH_UNDIRECTED, &options);
    double total = 0;
    double expected = 0;
    for (int64_t vertex = 0; vertex < VERTICES; vertex++) {
        for (const int64_t *source = listed; source < listed + COUNT(listed); source++) {
            if (*source != vertex) {
                expected += (double)(llabs(vertex / SIDE - *source / SIDE) +
                                     llabs(vertex % SIDE - *source % SIDE) - 1);
                total += scores[vertex] * (VERTICES - 2);
            }
        }
    }
    assert_all_near("the sum", &total, &expected, 1, 1e-9);
    free(scores);
}

/* A plain path runs beside the diamonds, so that one level has counts of both 1 and 2^1200. No one
 * scale for a level would hold them. */
BACKEND_TEST(large_betweenness, of_diamonds_beside_a_path) {
    enum {
        DIAMONDS = 1200,
        LAST = 3 * DIAMONDS,
        VERTICES = LAST + 1 + 2 * DIAMONDS
    };
    edge_list list = edges_diamonds(DIAMONDS);
    list.rows = list.cols = VERTICES;
    double *expected = host_new(VERTICES, sizeof *expected);
    for (int64_t vertex = 1; vertex <= LAST; vertex++) {
        int64_t joint = vertex + (3 - vertex % 3) % 3;
        expected[vertex] =
            vertex == joint ? (double)(LAST - joint) : (double)(LAST - joint + 1) / 2;
    }
    for (int64_t vertex = LAST + 1; vertex < VERTICES; vertex++) {
        edges_add(&list, vertex == LAST + 1 ? 0 : vertex - 1, vertex, 1);
        expected[vertex] = (double)(VERTICES - 1 - vertex);
    }
    graph_array source = NUMBERS(0);
    graph_betweenness_options options = betweenness_defaults();
    options.sources = &source;
    double *scores = betweenness_of_edges(context, list, GRAPH_DIRECTED, &options);
    for (int64_t vertex = 0; vertex < VERTICES; vertex++) {
        scores[vertex] *= VERTICES - 2;
    }
    assert_all_near("diamonds", scores, expected, VERTICES, 1e-10);
    free(scores);
    free(expected);
}

BACKEND_TEST(large_betweenness, along_a_million_vertices) {
    enum {
        VERTICES = 1000000
    };
    graph_network *network =
        network_consume(context, edges_path(VERTICES), GRAPH_UNDIRECTED, GRAPH_UNWEIGHTED);
    double *values = host_new(VERTICES, sizeof *values);
    double *expected = host_new(VERTICES, sizeof *expected);
    for (int64_t vertex = 1; vertex < VERTICES; vertex++) {
        expected[vertex] = (double)(VERTICES - 1 - vertex) / (VERTICES - 2);
    }
    graph_array source = NUMBERS(0);
    graph_array scores = reals_of(values, VERTICES);
    graph_betweenness_options options = betweenness_defaults();
    options.sources = &source;
    ASSERT_OK(context, graph_betweenness(context, network, &options, &scores, NULL));
    assert_all_near("path", values, expected, VERTICES, 1e-10);
    free(values);
    free(expected);
    graph_network_destroy(network);
}

/* One estimate of a score in karate has a deviation of under 0.1, so the mean of 400 has 0.005. */
BACKEND_TEST(large_betweenness, is_estimated_without_bias) {
    enum {
        SEEDS = 400
    };
    graph_network *network =
        network_consume(context, edges_karate_club(), GRAPH_UNDIRECTED, GRAPH_UNWEIGHTED);
    double *exact = valid_betweenness(context, "karate", network, NULL);
    double values[34] = {0};
    double means[34] = {0};
    graph_array scores = HOST_VECTOR(values, GRAPH_FLOAT64);
    graph_betweenness_options options = betweenness_defaults();
    options.samples = 8;
    int64_t used = 0;
    for (options.seed = 0; options.seed < SEEDS; options.seed++) {
        ASSERT_OK(context, graph_betweenness(context, network, &options, &scores, &used));
        cr_assert_eq(used, 8);
        for (int vertex = 0; vertex < 34; vertex++) {
            means[vertex] += values[vertex] / SEEDS;
        }
    }
    assert_all_near("the mean", means, exact, 34, 0.02);
    options.samples = 35;
    ASSERT_OK(context, graph_betweenness(context, network, &options, &scores, &used));
    cr_assert_eq(used, 34);
    assert_numbers(context, "all sources", scores, reals_of(exact, 34));
    free(exact);
    graph_network_destroy(network);
}

BACKEND_TEST(betweenness, of_a_star_s_center_is_1_from_any_sample) {
    edge_list list = edges_new(6, false);
    for (int leaf = 1; leaf < 6; leaf++) {
        edges_add(&list, 0, leaf, 1);
    }
    graph_network *network = network_consume(context, list, GRAPH_UNDIRECTED, GRAPH_UNWEIGHTED);
    graph_betweenness_options options = betweenness_defaults();
    for (options.seed = 0; options.seed < 10; options.seed++) {
        options.samples = 2 + (int64_t)options.seed % 4;
        double *scores = valid_betweenness(context, "star", network, &options);
        assert_numbers(context, "star", reals_of(scores, 6), NUMBERS(1, 0, 0, 0, 0, 0));
        free(scores);
    }
    graph_network_destroy(network);
}

/* The limit has room for a few sources at once, but not for one on each thread or lane. */
BACKEND_TEST(betweenness, works_on_fewer_sources_at_once_under_a_limit) {
    static const recipe plan = {"a hub", 2000, 5000, UNWEIGHTED, {600}};
    graph_network *network =
        network_consume(context, edges_generate(&plan), GRAPH_UNDIRECTED, GRAPH_UNWEIGHTED);
    ASSERT_OK(context, graph_context_set_threads(context, 8));
    ASSERT_OK(context, graph_testing_set(context, "parallel_work", 0));
    graph_betweenness_options options = betweenness_defaults();
    options.samples = 40;
    int64_t limit = graph_context_memory_used(context) + 120 * plan.vertices;
    double *unlimited = valid_betweenness(context, "without a limit", network, &options);
    graph_array scores = reals_of(host_new(plan.vertices, sizeof(double)), plan.vertices);
    ASSERT_OK(context, graph_context_set_memory_limit(context, limit));
    graph_context_reset_memory_peak(context);
    ASSERT_OK(context, graph_betweenness(context, network, &options, &scores, NULL));
    cr_assert_leq(graph_context_memory_peak(context), limit);
    assert_numbers(context, "under a limit", scores, reals_of(unlimited, plan.vertices));
    free(scores.data);
    free(unlimited);
    graph_network_destroy(network);
}

/* The call and its check must refuse the same things. */
static void assert_refused(graph_context *context, graph_betweenness_options options,
                           graph_status status, const char *words) {
    graph_network *network = network_consume(context, edges_path(3), GRAPH_DIRECTED, GRAPH_LENGTHS);
    double values[3] = {0};
    graph_array scores = HOST_VECTOR(values, GRAPH_FLOAT64);
    graph_validation report = {.size = sizeof report};
    ASSERT_FAILS(context, graph_betweenness(context, network, &options, &scores, NULL), status,
                 words);
    ASSERT_FAILS(context, graph_validate_betweenness(context, network, &options, &scores, &report),
                 status, words);
    graph_network_destroy(network);
}

BACKEND_TEST(betweenness, refuses_a_bad_sample) {
    graph_betweenness_options options = betweenness_defaults();
    options.samples = -1;
    assert_refused(context, options, GRAPH_ERROR_ARGUMENT, "samples");
    graph_array sources = NUMBERS(0, 3);
    options.samples = 1;
    options.sources = &sources;
    assert_refused(context, options, GRAPH_ERROR_ARGUMENT, "samples");
    options.samples = 0;
    assert_refused(context, options, GRAPH_ERROR_ARGUMENT, "`sources` is 3");
    sources.rows = 0;
    assert_refused(context, options, GRAPH_ERROR_ARGUMENT, "`sources`");
}

BACKEND_TEST(betweenness, is_rejected_if_it_is_wrong) {
    graph_network *network =
        network_consume(context, edges_karate_club(), GRAPH_UNDIRECTED, GRAPH_UNWEIGHTED);
    graph_betweenness_options options = betweenness_defaults();
    options.samples = 10;
    double *values = valid_betweenness(context, "karate", network, &options);
    graph_array scores = reals_of(values, 34);
    graph_betweenness_options others[] = {options, options, options};
    others[0].seed = 1;
    others[1].samples = 0;
    others[2].count_pairs = 1;
    for (int64_t at = 0; at < COUNT(others); at++) {
        ASSERT_VERDICT(context, "other options",
                       graph_validate_betweenness(context, network, &others[at], &scores, &report),
                       "betweenness of vertex 0");
    }
    values[11] = 1e-9;
    ASSERT_VERDICT(context, "a leaf",
                   graph_validate_betweenness(context, network, &options, &scores, &report),
                   "vertex 11");
    values[0] *= 1 + 3e-9;
    ASSERT_VERDICT(context, "a hub",
                   graph_validate_betweenness(context, network, &options, &scores, &report),
                   "vertex 0");
    free(values);
    graph_network_destroy(network);
}
