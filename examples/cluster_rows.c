/* Clusters the rows of a dense feature table. It builds the graph of each row's 15 nearest
 * neighbours, runs Louvain on it, and prints each row's community. The neighbour lists and the
 * graph stay on the device.
 *
 *     ./cluster_rows datasets/iris.csv
 */
#include <graph/graph.h>

#include <stdio.h>

int main(int argc, char **argv) {
    graph_context *context = NULL;
    if (argc != 2 || graph_context_create(&context) != GRAPH_OK) {
        fprintf(stderr, "usage: %s FEATURES\n", argv[0]);
        return 2;
    }
    graph_table *table = NULL;
    graph_matrix *rows = NULL;
    graph_lists *neighbors = NULL;
    graph_csr *graph = NULL;
    graph_partition *communities = NULL;
    graph_read_options reading;
    graph_read_options_init(&reading, sizeof reading);
    reading.expect = GRAPH_EXPECT_FEATURES;

    /* GRAPH_OK is 0, so || stops at the first call that fails. */
    bool failed = graph_table_read(context, argv[1], &reading, &table);
    graph_array values = graph_table_values(table);
    failed = failed || graph_matrix_wrap_array(context, &values, &rows) ||
             graph_knn(context, rows, NULL, 15, NULL, &neighbors) ||
             graph_csr_from_lists(context, neighbors, GRAPH_KIND_UMAP, &graph) ||
             graph_louvain(context, graph, NULL, &communities);
    graph_array labels = graph_partition_labels(communities);
    failed = failed || graph_labels_write(context, "-", table, &labels, 1, NULL);
    if (failed) {
        fprintf(stderr, "%s\n", graph_context_error(context));
    }

    graph_partition_destroy(communities);
    graph_csr_destroy(graph);
    graph_lists_destroy(neighbors);
    graph_matrix_destroy(rows);
    graph_table_destroy(table);
    graph_context_destroy(context);
    return failed;
}
