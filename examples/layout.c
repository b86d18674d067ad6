/* Draws a graph with its communities in colour.
 *
 *     ./layout datasets/lesmis.tsv >lesmis.svg
 */
#include <graph/graph.h>

#include <stdio.h>
#include <stdlib.h>

static graph_status draw(graph_context *context, const graph_table *table, const graph_csr *graph,
                         const graph_partition *communities) {
    int64_t vertices = graph_csr_rows(graph);
    float *values = calloc(2 * (size_t)vertices + 1, sizeof *values);
    graph_array positions = graph_array_matrix(values, vertices, 2, GRAPH_FLOAT32, GRAPH_HOST);
    graph_array labels = graph_partition_labels(communities);
    graph_picture_options options;
    graph_picture_options_init(&options, sizeof options);
    options.labels = &labels;
    options.table = table;

    graph_status status = graph_layout(context, graph, NULL, &positions);
    if (status == GRAPH_OK) {
        status = graph_picture_write(context, "-", graph, &positions, &options);
    }
    free(values);
    return status;
}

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
        status = graph_leiden(context, graph, NULL, &communities);
    }
    if (status == GRAPH_OK) {
        status = draw(context, table, graph, communities);
    }
    if (status != GRAPH_OK) {
        fprintf(stderr, "%s\n", graph_context_error(context));
    }

    graph_partition_destroy(communities);
    graph_csr_destroy(graph);
    graph_table_destroy(table);
    graph_context_destroy(context);
    return status == GRAPH_OK ? 0 : 1;
}
