/* Takes the subgraph of the vertices with the highest core number, and compares its triangles with
 * those of the whole graph.
 *
 *     ./innermost_core datasets/karate.mtx
 */
#include <graph/graph.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Makes the network of a graph, which the caller destroys, and prints its triangles. */
static bool describe(graph_context *context, const char *name, const graph_csr *graph,
                     graph_network **network) {
    graph_network_options options;
    graph_network_options_init(&options, sizeof options);
    options.weighting = GRAPH_UNWEIGHTED;
    graph_triangle_totals totals = {.size = sizeof totals};
    bool failed = graph_network_from_csr(context, graph, NULL, &options, network) ||
                  graph_triangles(context, *network, NULL, NULL, &totals);
    if (!failed) {
        printf("%s: %" PRId64 " vertices, %" PRId64 " triangles, transitivity %.4f\n", name,
               graph_network_vertices(*network), totals.triangles, totals.transitivity);
    }
    return failed;
}

static bool take_innermost_core(graph_context *context, const graph_csr *graph,
                                const graph_network *network, graph_csr **out) {
    int64_t vertices = graph_network_vertices(network);
    int64_t *numbers = calloc((size_t)vertices + 1, sizeof *numbers);
    graph_array cores = graph_array_vector(numbers, vertices, GRAPH_INT64, GRAPH_HOST);
    int64_t max_core = 0;
    bool failed = graph_cores(context, network, &cores, &max_core);
    /* The list of members overwrites the core numbers that have been read. */
    graph_array members = graph_array_vector(numbers, 0, GRAPH_INT64, GRAPH_HOST);
    for (int64_t vertex = 0; !failed && vertex < vertices; vertex++) {
        if (numbers[vertex] == max_core) {
            numbers[members.rows++] = vertex;
        }
    }
    failed = failed || graph_csr_subgraph(context, graph, &members, out);
    free(numbers);
    return failed;
}

int main(int argc, char **argv) {
    graph_context *context = NULL;
    if (argc != 2 || graph_context_create(&context) != GRAPH_OK) {
        fprintf(stderr, "usage: %s GRAPH\n", argv[0]);
        return 2;
    }
    graph_table *table = NULL;
    graph_csr *graph = NULL;
    graph_csr *core = NULL;
    graph_network *whole = NULL;
    graph_network *part = NULL;

    /* GRAPH_OK is 0, so || stops at the first call that fails. */
    bool failed = graph_table_read(context, argv[1], NULL, &table) ||
                  graph_table_to_csr(context, table, &graph) ||
                  describe(context, "graph", graph, &whole) ||
                  take_innermost_core(context, graph, whole, &core) ||
                  describe(context, "innermost core", core, &part);
    if (failed) {
        fprintf(stderr, "%s\n", graph_context_error(context));
    }

    graph_network_destroy(part);
    graph_network_destroy(whole);
    graph_csr_destroy(core);
    graph_csr_destroy(graph);
    graph_table_destroy(table);
    graph_context_destroy(context);
    return failed;
}
