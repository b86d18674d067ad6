/* A store of over 2^31 entries. The graph is equal cliques, so every result is known. */
#include "support/arrays.h"
#include "support/full_size.h"

#include <math.h>
#include <stdio.h>

typedef struct cliques {
    int64_t count;
    int64_t size;
    graph_array offsets;
    graph_array indices;
} cliques;

static cliques cliques_new(int64_t count, int64_t size) {
    int64_t vertices = count * size;
    int64_t *offsets = host_new(vertices + 1, sizeof *offsets);
    int32_t *indices = host_new(vertices * (size - 1), sizeof *indices);
    for (int64_t vertex = 0; vertex < vertices; vertex++) {
        int64_t first = vertex - vertex % size;
        int32_t *row = indices + vertex * (size - 1);
        for (int64_t other = first; other < first + size - 1; other++) {
            row[other - first] = (int32_t)(other + (other >= vertex));
        }
        offsets[vertex + 1] = (vertex + 1) * (size - 1);
    }
    return (cliques){count, size,
                     graph_array_vector(offsets, vertices + 1, GRAPH_INT64, GRAPH_HOST),
                     graph_array_vector(indices, offsets[vertices], GRAPH_INT32, GRAPH_HOST)};
}

static void assert_finds_the_cliques(graph_context *context, const char *name, const cliques *graph,
                                     graph_partition *partition) {
    cr_assert_eq(graph_partition_count(partition), graph->count, "%s: %lld groups", name,
                 (long long)graph_partition_count(partition));
    int32_t *labels = host_copy(context, graph_partition_labels(partition), GRAPH_INT32);
    int64_t right = 0;
    while (right < graph->count * graph->size && labels[right] == right / graph->size) {
        right++;
    }
    cr_assert_eq(right, graph->count * graph->size, "%s: vertex %lld has a wrong label", name,
                 (long long)right);
    free(labels);
    graph_partition_destroy(partition);
}

static void check_measures(graph_context *context, const cliques *graph, const graph_csr *csr) {
    int64_t edges = 0;
    int64_t loops = -1;
    ASSERT_OK(context, graph_csr_count_edges(context, csr, &edges, &loops));
    cr_assert(edges == graph->indices.rows / 2 && loops == 0, "%lld edges and %lld self-loops",
              (long long)edges, (long long)loops);
    int64_t vertices = graph_csr_rows(csr);
    graph_array degrees =
        graph_array_vector(host_new(vertices, sizeof(int64_t)), vertices, GRAPH_INT64, GRAPH_HOST);
    int64_t degree = graph->size - 1;
    graph_array expected = {&degree, vertices, 1, 0, 0, GRAPH_INT64, GRAPH_HOST};
    ASSERT_OK(context, graph_csr_degrees(context, csr, &degrees, NULL));
    assert_numbers(context, "degrees", degrees, expected);
    free(degrees.data);
}

static void check_partitions(graph_context *context, const cliques *graph, const graph_csr *csr) {
    graph_partition *partition = NULL;
    ASSERT_OK(context, graph_components(context, csr, &partition));
    assert_finds_the_cliques(context, "components", graph, partition);
    ASSERT_OK(context, graph_louvain(context, csr, NULL, &partition));
    double modularity = graph_partition_modularity(partition);
    cr_assert(fabs(modularity - (1 - 1 / (double)graph->count)) < 1e-12, "%.15f", modularity);
    assert_finds_the_cliques(context, "communities", graph, partition);
}

static void assert_is_the_graph(graph_context *context, const char *name, const cliques *graph,
                                const graph_csr *csr) {
    enum {
        SLICE = 1 << 24
    };
    assert_numbers(context, name, graph_csr_offsets(csr), graph->offsets);
    graph_array indices = graph_csr_indices(csr);
    cr_assert_eq(indices.rows, graph->indices.rows);
    int32_t *slice = host_new(SLICE, sizeof *slice);
    for (int64_t at = 0; at < indices.rows; at += SLICE) {
        int64_t length = indices.rows - at < SLICE ? indices.rows - at : SLICE;
        graph_array from =
            graph_array_vector((int32_t *)indices.data + at, length, GRAPH_INT32, indices.device);
        graph_array to = graph_array_vector(slice, length, GRAPH_INT32, GRAPH_HOST);
        ASSERT_OK(context, graph_array_copy(context, &from, &to));
        cr_assert_eq(memcmp(slice, (int32_t *)graph->indices.data + at, length * sizeof *slice), 0,
                     "%s is wrong in the %d entries from %lld", name, SLICE, (long long)at);
    }
    free(slice);
}

/* The graph is its own transpose, but the entries must all be sorted to find that. */
static void check_transpose(graph_context *context, const cliques *graph, const graph_csr *csr) {
    graph_csr *transposed = NULL;
    ASSERT_OK(context, graph_context_trim(context));
    ASSERT_OK(context, graph_csr_transpose(context, csr, &transposed));
    assert_is_the_graph(context, "the transpose", graph, transposed);
    graph_csr_destroy(transposed);
}

/* From entries in the order of their columns. */
static graph_csr *assemble(graph_context *context, const cliques *graph) {
    int64_t vertices = graph->count * graph->size;
    int32_t *columns = host_new(graph->indices.rows, sizeof *columns);
    for (int64_t vertex = 0, at = 0; vertex < vertices; vertex++) {
        for (int64_t other = 1; other < graph->size; other++) {
            columns[at++] = (int32_t)vertex;
        }
    }
    graph_array cols = graph_array_vector(columns, graph->indices.rows, GRAPH_INT32, GRAPH_HOST);
    graph_coo *coo = NULL;
    graph_csr *csr = NULL;
    ASSERT_OK(context,
              graph_coo_wrap(context, vertices, vertices, &graph->indices, &cols, NULL, &coo));
    ASSERT_OK(context, graph_csr_from_coo(context, coo, &csr));
    graph_coo_destroy(coo);
    free(columns);
    assert_is_the_graph(context, "the CSR of the COO", graph, csr);
    return csr;
}

static void check_last_entry_is_read(graph_context *context, const cliques *graph) {
    int64_t vertices = graph->count * graph->size;
    int64_t last = graph->indices.rows - 1;
    ((int32_t *)graph->indices.data)[last] = (int32_t)vertices;
    char words[64];
    snprintf(words, sizeof words, "element %lld of `indices`", (long long)last);
    graph_csr *csr = NULL;
    ASSERT_FAILS(
        context,
        graph_csr_wrap(context, vertices, vertices, &graph->offsets, &graph->indices, NULL, &csr),
        GRAPH_ERROR_DATA, words);
}

static void check_cliques(graph_context *context, int64_t count, int64_t size) {
    cliques graph = cliques_new(count, size);
    graph_csr *csr = assemble(context, &graph);
    check_measures(context, &graph, csr);
    check_partitions(context, &graph, csr);
    check_transpose(context, &graph, csr);
    graph_csr_destroy(csr);
    check_last_entry_is_read(context, &graph);
    free(graph.offsets.data);
    free(graph.indices.data);
}

/* The last clique lies wholly past entry 2^31. Needs 18 GB on the host, and a GPU of 80. */
static void check_past_32_bits(graph_context *context) {
    check_cliques(context, 2052, 1024);
}

FULL_SIZE_TEST(cuda, large_overflow, works_with_over_2_to_the_31_entries, check_past_32_bits)

/* The same steps where there is no GPU, so that they cannot rot. */
Test(overflow_cpu, small_cliques_give_the_results_known_by_construction) {
    graph_context *context = open_context("cpu");
    check_cliques(context, 5, 1024);
    close_context(context);
}
