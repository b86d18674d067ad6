/* More effort never gives worse communities, and no two of them gain by merging. */
#include "support/arrays.h"
#include "support/verdicts.h"

#include <math.h>
#include <stdlib.h>

typedef graph_status finder(graph_context *context, const graph_csr *graph,
                            const graph_community_options *options, graph_partition **out);

static finder *const METHODS[] = {graph_louvain, graph_leiden};
static const graph_effort EFFORTS[] = {GRAPH_EFFORT_FAST, GRAPH_EFFORT_DEFAULT, GRAPH_EFFORT_BEST};

static edge_list path(int64_t vertices) {
    edge_list edges = edges_new(vertices, false);
    for (int64_t vertex = 1; vertex < vertices; vertex++) {
        edges_add(&edges, vertex - 1, vertex, 1);
    }
    return edges;
}

static edge_list cycle(int64_t vertices) {
    edge_list edges = path(vertices);
    edges_add(&edges, vertices - 1, 0, 1);
    return edges;
}

/* Each vertex of a cycle also has an edge to one of the hubs, which are the last vertices. */
static edge_list wheel(int64_t rim, int64_t hubs) {
    edge_list edges = edges_new(rim + hubs, false);
    uint64_t state = 1;
    for (int64_t vertex = 0; vertex < rim; vertex++) {
        edges_add(&edges, vertex, (vertex + 1) % rim, 1);
        edges_add(&edges, vertex, rim + random_below(&state, hubs), 1);
    }
    return edges;
}

static graph_partition *find(graph_context *context, finder *method, const graph_csr *graph,
                             graph_effort effort, uint64_t seed) {
    graph_community_options options;
    graph_community_options_init(&options, sizeof options);
    options.effort = effort;
    options.seed = seed;
    graph_partition *found = NULL;
    ASSERT_OK(context, method(context, graph, &options, &found));
    return found;
}

/* Merging gains modularity if 2m times the edges between two communities exceeds the product of
 * their volumes. The list has each edge once. */
static void expect_no_merge_gains(graph_context *context, const edge_list *edges,
                                  const graph_partition *found) {
    int64_t count = graph_partition_count(found);
    int32_t *labels = host_copy(context, graph_partition_labels(found), GRAPH_INT32);
    int64_t *volumes = host_new(count, sizeof *volumes);
    int64_t *between = host_new(count * count, sizeof *between);
    for (int64_t at = 0; at < edges->count; at++) {
        int32_t one = labels[edges->from[at]];
        int32_t other = labels[edges->to[at]];
        volumes[one]++;
        volumes[other]++;
        between[one * count + other]++;
        between[other * count + one]++;
    }
    int64_t gaining = 0;
    for (int64_t one = 0; one < count; one++) {
        for (int64_t other = 0; other < one; other++) {
            gaining +=
                2 * edges->count * between[one * count + other] > volumes[one] * volumes[other];
        }
    }
    cr_expect_eq(gaining, 0, "%lld merges gain on %lld vertices", (long long)gaining,
                 (long long)edges->rows);
    free(between);
    free(volumes);
    free(labels);
}

/* Tries the first `efforts` of them, each of which must reach `least`. Frees the list. */
static void check_efforts(graph_context *context, edge_list edges, int efforts, double least) {
    graph_csr *graph = edges_to_csr(context, &edges);
    for (int64_t method = 0; method < COUNT(METHODS); method++) {
        double before = least;
        for (int at = 0; at < efforts; at++) {
            graph_partition *found = find(context, METHODS[method], graph, EFFORTS[at], 0);
            double modularity = graph_partition_modularity(found);
            cr_expect_geq(modularity, before, "%lld vertices, method %d, effort %d: %f after %f",
                          (long long)edges.rows, (int)method, EFFORTS[at], modularity, before);
            assert_valid_communities(context, "an effort", graph, found, 1);
            expect_no_merge_gains(context, &edges, found);
            graph_partition_destroy(found);
            before = modularity;
        }
    }
    graph_csr_destroy(graph);
    edges_free(&edges);
}

/* A cycle of n vertices in k equal arcs has the modularity 1 - k/n - 1/k, which is at most
 * 1 - 2/sqrt(n). A path has one cut fewer. */
BACKEND_TEST(effort, never_loses_on_paths_cycles_and_wheels) {
    check_efforts(context, path(1000), 2, 1 - 2 / sqrt(1000));
    check_efforts(context, cycle(2000), 2, 1 - 2 / sqrt(2000) - 0.0005);
    check_efforts(context, wheel(300, 1), 3, 0);
}

/* Runs over the whole cycle leave some arcs too long, and solving regions again evens them out. */
BACKEND_TEST(effort, at_its_best_cuts_a_cycle_into_nearly_equal_arcs) {
    enum {
        ARCS = 30
    };
    graph_csr *graph = edges_consume(context, cycle((int64_t)ARCS * ARCS));
    graph_partition *found = find(context, graph_leiden, graph, GRAPH_EFFORT_BEST, 0);
    cr_expect_eq(graph_partition_count(found), ARCS);
    cr_expect_float_eq(graph_partition_modularity(found), 1 - 2.0 / ARCS, 1e-4);
    graph_partition_destroy(found);
    graph_csr_destroy(graph);
}

BACKEND_TEST(large_effort, falls_back_to_the_fast_run_where_annealing_loses) {
    check_efforts(context, wheel(110000, 1), 2, 0);
    /* No one hub dominates here, so only the loss itself calls for the fast run. */
    check_efforts(context, wheel(110000, 64), 2, 0);
}

/* No partition of a complete bipartite graph has a modularity above 0, that of one community. */
BACKEND_TEST(effort, is_never_below_one_community) {
    enum {
        SIDE = 70,
        SEEDS = 5
    };
    edge_list edges = edges_new(2 * (int64_t)SIDE, false);
    for (int64_t pair = 0; pair < (int64_t)SIDE * SIDE; pair++) {
        edges_add(&edges, pair / SIDE, SIDE + pair % SIDE, 1);
    }
    graph_csr *graph = edges_consume(context, edges);
    for (int trial = 0; trial < COUNT(METHODS) * SEEDS; trial++) {
        graph_partition *found =
            find(context, METHODS[trial / SEEDS], graph, GRAPH_EFFORT_DEFAULT, trial % SEEDS);
        cr_expect_geq(graph_partition_modularity(found), 0);
        graph_partition_destroy(found);
    }
    graph_csr_destroy(graph);
}

enum {
    RING_VERTICES = 40000,
    RING_RESOLUTION = 2
};

/* A large graph whose edges are too light for CPM. They join each even vertex to later even ones.
 */
static edge_list light_ring(void) {
    enum {
        LIGHT_EDGES = 16
    };
    edge_list edges = edges_new(RING_VERTICES, true);
    for (int64_t first = 0; first < RING_VERTICES; first += 2) {
        for (int64_t nth = 0; nth < LIGHT_EDGES; nth++) {
            edges_add(&edges, first, (first + 4 + 2 * nth) % RING_VERTICES, 1);
        }
    }
    return edges;
}

static void expect_ring_cpm(graph_context *context, edge_list edges, int64_t count,
                            double quality) {
    graph_csr *graph = edges_consume(context, edges);
    graph_community_options options;
    graph_community_options_init(&options, sizeof options);
    options.objective = GRAPH_OBJECTIVE_CPM;
    options.resolution = RING_RESOLUTION;
    for (int64_t method = 0; method < COUNT(METHODS); method++) {
        graph_partition *found = NULL;
        ASSERT_OK(context, METHODS[method](context, graph, &options, &found));
        cr_expect_eq(graph_partition_count(found), count);
        cr_expect_eq(graph_partition_quality(found), quality);
        graph_partition_destroy(found);
    }
    graph_csr_destroy(graph);
}

/* Vertices 2i and 2i + 1 form a pair, and only a few pairs gain, very little, by merging. */
BACKEND_TEST(large_effort, keeps_the_last_merges_of_a_level_that_hardly_shrinks) {
    enum {
        PAIRS = RING_VERTICES / 2,
        MERGES = 5
    };
    edge_list edges = light_ring();
    for (int64_t pair = 0; pair < PAIRS; pair++) {
        edges_add(&edges, 2 * pair, 2 * pair + 1, RING_RESOLUTION + 100);
    }
    for (int64_t merge = 0; merge < MERGES; merge++) {
        edges_add(&edges, 1000 * merge, 1000 * merge + 2, 4 * RING_RESOLUTION + 1);
    }
    expect_ring_cpm(context, edges, PAIRS - MERGES, 100.0 * PAIRS + MERGES);
}

/* As with near duplicates, a few small cliques are all the quality that there is to find. */
BACKEND_TEST(large_effort, goes_on_coarsening_while_few_merges_are_all_that_there_are) {
    enum {
        CLIQUES = 40,
        SIZE = 5
    };
    static const float gain = 0x1p-10F;
    edge_list edges = light_ring();
    for (int64_t one = 0; one < (int64_t)CLIQUES * SIZE; one++) {
        for (int64_t other = one - one % SIZE; other < one; other++) {
            edges_add(&edges, 2 * one + 1, 2 * other + 1, RING_RESOLUTION + gain);
        }
    }
    expect_ring_cpm(context, edges, RING_VERTICES - CLIQUES * (SIZE - 1),
                    gain * CLIQUES * SIZE * (SIZE - 1) / 2);
}
