/* Isolated vertices stay alone, and change nothing for the others. */
#include "support/arrays.h"
#include "support/verdicts.h"

#include <stdlib.h>

enum {
    LINKED = 1500,
    EDGES = 4500,
    SPACING = 100
};

/* A cycle with random chords, on the last of every `spacing` vertices. */
static graph_csr *spread_graph(graph_context *context, int64_t spacing) {
    edge_list edges = edges_new(LINKED * spacing + spacing - 1, false);
    uint64_t state = 1;
    for (int64_t made = 0; made < EDGES; made++) {
        int64_t from = made % LINKED;
        int64_t to = made < LINKED ? (from + 1) % LINKED : random_below(&state, LINKED);
        edges_add(&edges, (from + 1) * spacing - 1, (to + 1) * spacing - 1, 1);
    }
    return edges_consume(context, edges);
}

static graph_partition *find(graph_context *context, int64_t spacing, bool warm) {
    graph_csr *graph = spread_graph(context, spacing);
    int64_t vertices = graph_csr_rows(graph);
    int64_t *start = host_new(vertices, sizeof *start);
    for (int64_t vertex = 0; vertex < vertices; vertex++) {
        start[vertex] = vertex / spacing / 10;
    }
    graph_array initial = graph_array_vector(start, vertices, GRAPH_INT64, GRAPH_HOST);
    graph_community_options options;
    graph_community_options_init(&options, sizeof options);
    options.keep_levels = 1;
    options.initial = warm ? &initial : NULL;
    graph_partition *found = NULL;
    ASSERT_OK(context, graph_leiden(context, graph, &options, &found));
    assert_valid_communities(context, "spread", graph, found, 1);
    free(start);
    graph_csr_destroy(graph);
    return found;
}

BACKEND_TEST(isolated, vertices_change_no_other_community) {
    for (int warm = 0; warm <= 1; warm++) {
        graph_partition *dense = find(context, 1, warm);
        graph_partition *spread = find(context, SPACING, warm);
        cr_expect_eq(graph_partition_modularity(spread), graph_partition_modularity(dense));
        cr_assert_eq(graph_partition_level_count(spread), graph_partition_level_count(dense));
        int64_t isolated = graph_partition_labels(spread).rows - LINKED;
        for (int32_t level = 0; level < graph_partition_level_count(dense); level++) {
            cr_expect_eq(graph_partition_count_at_level(spread, level),
                         graph_partition_count_at_level(dense, level) + isolated);
        }
        int32_t *labels = host_copy(context, graph_partition_labels(spread), GRAPH_INT32);
        for (int64_t vertex = 0; vertex < LINKED; vertex++) {
            labels[vertex] = labels[(vertex + 1) * SPACING - 1];
        }
        assert_numbers(context, "linked",
                       graph_array_vector(labels, LINKED, GRAPH_INT32, GRAPH_HOST),
                       graph_partition_labels(dense));
        free(labels);
        graph_partition_destroy(spread);
        graph_partition_destroy(dense);
    }
}
