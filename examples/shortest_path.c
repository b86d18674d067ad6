/* Prints a shortest path from the first vertex of a graph to the last, with the distance of each
 * vertex on it. The edges are taken as undirected, and their weights as lengths.
 *
 *     ./shortest_path datasets/lesmis.tsv
 */
#include <graph/graph.h>

#include <stdio.h>
#include <stdlib.h>

static bool print_path(graph_context *context, const graph_table *table,
                       const graph_network *network) {
    int64_t vertices = graph_network_vertices(network);
    double *distances = calloc((size_t)vertices + 1, sizeof *distances);
    int32_t *parents = calloc((size_t)vertices + 1, sizeof *parents);
    int32_t *path = calloc((size_t)vertices + 1, sizeof *path);
    graph_array distance_view = graph_array_vector(distances, vertices, GRAPH_FLOAT64, GRAPH_HOST);
    graph_array parent_view = graph_array_vector(parents, vertices, GRAPH_INT32, GRAPH_HOST);
    graph_array path_view = graph_array_vector(path, vertices, GRAPH_INT32, GRAPH_HOST);
    int64_t count = 0;
    bool failed = graph_shortest_paths(context, network, 0, &distance_view, &parent_view, NULL) ||
                  graph_trace_path(context, &parent_view, 0, vertices - 1, &path_view, &count);
    for (int64_t at = 0; !failed && at < count; at++) {
        char id[64];
        graph_table_row_id(table, path[at], id, sizeof id);
        printf("%s\t%g\n", id, distances[path[at]]);
    }
    free(path);
    free(parents);
    free(distances);
    return failed;
}

int main(int argc, char **argv) {
    graph_context *context = NULL;
    if (argc != 2 || graph_context_create(&context) != GRAPH_OK) {
        fprintf(stderr, "usage: %s GRAPH\n", argv[0]);
        return 2;
    }
    graph_table *table = NULL;
    graph_network *network = NULL;
    graph_read_options reading;
    graph_read_options_init(&reading, sizeof reading);
    reading.prefer_lengths = 1;
    graph_network_options options;
    graph_network_options_init(&options, sizeof options);
    options.direction = GRAPH_UNDIRECTED;
    options.weighting = GRAPH_LENGTHS;

    /* GRAPH_OK is 0, so || stops at the first call that fails. */
    bool failed = graph_table_read(context, argv[1], &reading, &table) ||
                  graph_table_to_network(context, table, &options, &network) ||
                  print_path(context, table, network);
    if (failed) {
        fprintf(stderr, "%s\n", graph_context_error(context));
    }

    graph_network_destroy(network);
    graph_table_destroy(table);
    graph_context_destroy(context);
    return failed;
}
