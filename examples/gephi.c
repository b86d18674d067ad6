/* Joins a table of attributes to a graph, compares the communities with one of its columns, and
 * prints the graph as GraphML for Gephi, with names, attributes, communities and positions.
 *
 *     ./gephi datasets/karate.mtx datasets/karate_nodes.csv club >karate.graphml
 */
#include <graph/graph.h>

#include <stdio.h>
#include <stdlib.h>

static graph_status print_agreement(graph_context *context, const graph_table *table,
                                    const char *column, const graph_array *labels) {
    graph_table *truth = NULL;
    graph_agreement agreement = {.size = sizeof agreement};
    graph_status status = graph_attributes_labels(context, table, column, NULL, &truth);
    if (status == GRAPH_OK) {
        graph_array classes = graph_table_labels(truth);
        status = graph_labels_compare(context, labels, &classes, &agreement);
    }
    if (status == GRAPH_OK) {
        fprintf(stderr, "ARI %.4f against %s\n", agreement.ari, column);
    }
    graph_table_destroy(truth);
    return status;
}

static graph_status print_graphml(graph_context *context, const graph_table *table,
                                  const graph_csr *graph, const graph_array *labels) {
    int64_t vertices = graph_table_rows(table);
    float *coordinates = calloc((size_t)vertices, 2 * sizeof *coordinates);
    graph_array positions = graph_array_matrix(coordinates, vertices, 2, GRAPH_FLOAT32, GRAPH_HOST);
    graph_status status = graph_layout(context, graph, NULL, &positions);
    if (status == GRAPH_OK) {
        graph_graphml_options options;
        graph_graphml_options_init(&options, sizeof options);
        options.columns = labels;
        options.count = 1;
        options.positions = &positions;
        status = graph_graphml_write(context, "-", table, &options);
    }
    free(coordinates);
    return status;
}

int main(int argc, char **argv) {
    graph_context *context = NULL;
    if (argc != 4 || graph_context_create(&context) != GRAPH_OK) {
        fprintf(stderr, "usage: %s GRAPH NODES COLUMN\n", argv[0]);
        return 2;
    }
    graph_table *table = NULL;
    graph_csr *graph = NULL;
    graph_partition *communities = NULL;

    graph_status status = graph_table_read(context, argv[1], NULL, &table);
    if (status == GRAPH_OK) {
        status = graph_attributes_read(context, argv[2], table, NULL);
    }
    for (int32_t index = 0; index < graph_table_warning_count(table); index++) {
        fprintf(stderr, "warning: %s\n", graph_table_warning(table, index));
    }
    if (status == GRAPH_OK) {
        status = graph_table_to_graph(context, table, graph_table_merge_rule(table), &graph);
    }
    if (status == GRAPH_OK) {
        status = graph_leiden(context, graph, NULL, &communities);
    }
    graph_array labels = graph_partition_labels(communities);
    if (status == GRAPH_OK) {
        status = print_agreement(context, table, argv[3], &labels);
    }
    if (status == GRAPH_OK) {
        status = print_graphml(context, table, graph, &labels);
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
