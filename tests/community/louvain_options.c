/* What Louvain's result depends on, and what it must not: seeds, scales, threads, a start, levels.
 */
#include "support/arrays.h"
#include "support/snapshot.h"
#include "support/verdicts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static graph_community_options defaults(void) {
    graph_community_options options;
    graph_community_options_init(&options, sizeof options);
    return options;
}

static graph_partition *find(graph_context *context, const graph_csr *graph,
                             graph_community_options options) {
    graph_partition *found = NULL;
    ASSERT_OK(context, graph_louvain(context, graph, &options, &found));
    return found;
}

static snapshot snapshot_louvain(graph_context *context, const graph_csr *graph) {
    outcome made = {.partition = find(context, graph, defaults())};
    return snapshot_take(context, &made);
}

BACKEND_TEST(louvain_options, twenty_runs_give_the_same_bytes_on_1_to_16_threads) {
    graph_csr *graph = edges_consume(context, edges_geometric(20));
    snapshot first = snapshot_louvain(context, graph);
    ASSERT_OK(context, graph_testing_set(context, "parallel_work", 0));
    for (int run = 1; run < 20; run++) {
        ASSERT_OK(context, graph_context_set_threads(context, 1 + run % 16));
        expect_same_bytes(&first, snapshot_louvain(context, graph), "graph_louvain", "run again");
    }
    snapshot_free(&first);
    graph_csr_destroy(graph);
}

BACKEND_TEST(louvain_options, other_seeds_give_other_partitions) {
    graph_csr *graph = edges_consume(context, edges_geometric(24));
    graph_partition *first = find(context, graph, defaults());
    int32_t *first_labels = host_copy(context, graph_partition_labels(first), GRAPH_INT32);
    int repeats = 0;
    for (int bit = 0; bit < 64; bit += 7) {
        graph_community_options options = defaults();
        options.seed = (uint64_t)1 << bit;
        graph_partition *other = find(context, graph, options);
        int32_t *labels = host_copy(context, graph_partition_labels(other), GRAPH_INT32);
        repeats += memcmp(labels, first_labels, graph_csr_rows(graph) * sizeof *labels) == 0;
        free(labels);
        graph_partition_destroy(other);
    }
    cr_assert_leq(repeats, 2, "%d of ten seeds gave the partition of seed 0", repeats);
    free(first_labels);
    graph_partition_destroy(first);
    graph_csr_destroy(graph);
}

static void assert_same_as(graph_context *context, const snapshot *expected, graph_csr *graph,
                           const char *circumstance) {
    expect_same_bytes(expected, snapshot_louvain(context, graph), "graph_louvain", circumstance);
    graph_csr_destroy(graph);
}

static void check_scaling(graph_context *context, const recipe *plan) {
    static const float factors[] = {0x1p-120F, 0.5F, 0x1p100F};
    graph_csr *graph = edges_consume(context, edges_generate(plan));
    snapshot expected = snapshot_louvain(context, graph);
    for (int64_t at = 0; at < COUNT(factors); at++) {
        edge_list edges = edges_generate(plan);
        edges_scale(&edges, factors[at]);
        assert_same_as(context, &expected, edges_consume(context, edges), plan->name);
    }
    snapshot_free(&expected);
    graph_csr_destroy(graph);
}

static void check_listing(graph_context *context) {
    edge_list edges = edges_generate(&(recipe){"unweighted", 300, 900, UNWEIGHTED, {50}});
    graph_csr *graph = edges_to_csr(context, &edges);
    snapshot expected = snapshot_louvain(context, graph);
    graph_csr *undirected = NULL;
    ASSERT_OK(context, graph_csr_symmetrize(context, graph, GRAPH_MERGE_MAX, &undirected));
    assert_same_as(context, &expected, undirected, "listed both ways");

    /* The same edges backwards, each once with the weight 4, among stored zeros. */
    int64_t *offsets = host_copy(context, graph_csr_offsets(graph), GRAPH_INT64);
    int32_t *indices = host_copy(context, graph_csr_indices(graph), GRAPH_INT32);
    edge_list with_zeros = edges_new(edges.rows, true);
    for (int64_t row = edges.rows - 1; row >= 0; row--) {
        edges_add(&with_zeros, row, row * 7 % edges.rows, 0);
        for (int64_t entry = offsets[row]; entry < offsets[row + 1]; entry++) {
            edges_add(&with_zeros, indices[entry], row, 4);
        }
    }
    assert_same_as(context, &expected, edges_consume(context, with_zeros), "among stored zeros");
    free(offsets);
    free(indices);
    snapshot_free(&expected);
    graph_csr_destroy(graph);
    edges_free(&edges);
}

BACKEND_TEST(louvain_options, powers_of_two_direction_and_stored_zeros_change_nothing) {
    check_scaling(context, &(recipe){"scaled integers", 300, 900, SMALL_INTEGERS, {50}});
    check_scaling(context, &(recipe){"scaled reals", 300, 900, REALS, {50}});
    check_listing(context);
}

/* A ring of 4 cliques of 5, in which no vertex gains by leaving its clique. */
static edge_list ring_of_cliques(void) {
    edge_list edges = edges_new(20, false);
    for (int64_t vertex = 0; vertex < 20; vertex++) {
        for (int64_t other = vertex - vertex % 5; other < vertex; other++) {
            edges_add(&edges, vertex, other, 1);
        }
        if (vertex % 5 == 4) {
            edges_add(&edges, vertex, (vertex + 1) % 20, 1);
        }
    }
    return edges;
}

static void assert_start_leads_to(graph_context *context, graph_array start, graph_array end) {
    graph_csr *graph = edges_consume(context, ring_of_cliques());
    graph_community_options options = defaults();
    options.initial = &start;
    graph_partition *found = find(context, graph, options);
    assert_numbers(context, "from a start", graph_partition_labels(found), end);
    graph_partition_destroy(found);
    graph_csr_destroy(graph);
}

BACKEND_TEST(louvain_options, initial_labels_are_kept_mended_and_never_made_worse) {
    graph_array cliques = NUMBERS(0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3);
    graph_array pairs = NUMBERS(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1);
    graph_array strays =
        NUMBERS(9, 9, -4, 9, 9, -4, -4, -4, -4, -4, 1e12, 1e12, 9, 1e12, 1e12, 5, 5, 5, 5, 77);
    graph_array torn = NUMBERS(0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1);
    assert_start_leads_to(context, pairs, pairs);
    assert_start_leads_to(context, strays, cliques);
    assert_start_leads_to(context, torn, cliques);

    graph_csr *graph = edges_consume(context, edges_geometric(20));
    graph_partition *last = find(context, graph, defaults());
    for (uint64_t seed = 1; seed <= 5; seed++) {
        graph_array start = graph_partition_labels(last);
        graph_community_options options = defaults();
        options.initial = &start;
        options.seed = seed;
        graph_partition *next = find(context, graph, options);
        cr_assert_geq(graph_partition_modularity(next), graph_partition_modularity(last));
        assert_valid_communities(context, "a warm start", graph, next, 1);
        graph_partition_destroy(last);
        last = next;
    }
    graph_partition_destroy(last);
    graph_csr_destroy(graph);
}

static void assert_level_is_valid(graph_context *context, const graph_csr *graph,
                                  const graph_partition *found, int32_t level) {
    graph_array labels = graph_partition_labels_at_level(found, level);
    int64_t count = graph_partition_count_at_level(found, level);
    double modularity = NAN;
    ASSERT_OK(context, graph_modularity(context, graph, &labels, 1, &modularity));
    ASSERT_VALID(
        context, "a level",
        graph_validate_communities(context, graph, &labels, count, 1, modularity, &report));
}

static void assert_level_nests(graph_context *context, const graph_partition *found,
                               int32_t level) {
    graph_array labels = graph_partition_labels_at_level(found, level);
    int64_t count = graph_partition_count_at_level(found, level);
    cr_assert_gt(count, graph_partition_count_at_level(found, level + 1));
    int32_t *fine = host_copy(context, labels, GRAPH_INT32);
    int32_t *coarse =
        host_copy(context, graph_partition_labels_at_level(found, level + 1), GRAPH_INT32);
    int32_t *parents = host_new(count, sizeof *parents);
    for (int64_t vertex = 0; vertex < labels.rows; vertex++) {
        parents[fine[vertex]] = coarse[vertex];
    }
    for (int64_t vertex = 0; vertex < labels.rows; vertex++) {
        cr_assert_eq(parents[fine[vertex]], coarse[vertex], "level %d cuts group %d of level %d",
                     level + 1, fine[vertex], level);
    }
    free(fine);
    free(coarse);
    free(parents);
}

BACKEND_TEST(louvain_options, levels_nest_and_max_levels_caps_them) {
    graph_csr *graph = edges_consume(context, edges_geometric(60));
    graph_partition *plain = find(context, graph, defaults());
    cr_assert_eq(graph_partition_level_count(plain), 1);
    for (int32_t cap = 0; cap <= 2; cap++) {
        graph_community_options options = defaults();
        options.keep_levels = 1;
        options.max_levels = cap;
        graph_partition *found = find(context, graph, options);
        int32_t levels = graph_partition_level_count(found);
        cr_assert(cap == 0 ? levels >= 3 : levels == cap, "%d levels under the cap %d", levels,
                  cap);
        assert_valid_communities(context, "the last level", graph, found, 1);
        for (int32_t level = 0; level + 1 < levels; level++) {
            assert_level_is_valid(context, graph, found, level);
            assert_level_nests(context, found, level);
        }
        if (cap == 0) {
            assert_numbers(context, "with levels kept", graph_partition_labels(found),
                           graph_partition_labels(plain));
        } else {
            cr_assert_gt(graph_partition_count(found), graph_partition_count(plain));
        }
        cr_assert_null(graph_partition_labels_at_level(found, levels).data);
        cr_assert_eq(graph_partition_count_at_level(found, -1), 0);
        graph_partition_destroy(found);
    }
    graph_partition_destroy(plain);
    graph_csr_destroy(graph);
}
