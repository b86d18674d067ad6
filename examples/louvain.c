/* Reads a graph, runs Louvain, and prints the community of each vertex.
 *
 *     ./louvain datasets/karate.mtx
 */
#include <graph/graph.h>

#include <stdio.h>

int main(int argc, char **argv) {
    graph_context *context = NULL;
    if (argc != 2 || graph_context_create(&context) != GRAPH_OK) {
        fprintf(stderr, "usage: %s GRAPH\n", argv[0]);
        return 2;
    }
    graph_table *table = NULL;
    graph_csr *graph = NULL;
    graph_partition *communities = NULL;

    graph_status status = graph_table_read(context, argv[1], NULL, &table);
    if (status == GRAPH_OK) {
        status = graph_table_to_graph(context, table, GRAPH_MERGE_MAX, &graph);
    }
    if (status == GRAPH_OK) {
        status = graph_louvain(context, graph, NULL, &communities);
    }
    if (status == GRAPH_OK) {
        graph_array labels = graph_partition_labels(communities);
        status = graph_labels_write(context, "-", table, &labels, 1, NULL);
    }
    if (status == GRAPH_OK) {
        fprintf(stderr, "modularity %.4f on %s\n", graph_partition_modularity(communities),
                graph_context_device(context));
    } else {
        fprintf(stderr, "%s\n", graph_context_error(context));
    }

    graph_partition_destroy(communities);
    graph_csr_destroy(graph);
    graph_table_destroy(table);
    graph_context_destroy(context);
    return status == GRAPH_OK ? 0 : 1;
}
