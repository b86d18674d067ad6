/* Lists the three vertices of a graph with the highest PageRank, and the three with the highest
 * betweenness.
 *
 *     ./centrality datasets/karate.mtx
 */
#include <graph/graph.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    TOP = 3
};

static bool print_top(graph_context *context, const graph_table *table, const char *name,
                      const graph_array *scores) {
    int64_t best[TOP] = {0};
    int64_t count = scores->rows < TOP ? scores->rows : TOP;
    graph_array positions = graph_array_vector(best, count, GRAPH_INT64, GRAPH_HOST);
    bool failed = graph_top_scores(context, scores, &positions);
    for (int64_t at = 0; !failed && at < count; at++) {
        char id[64];
        graph_table_row_id(table, best[at], id, sizeof id);
        printf("%s\t%s\t%.4f\n", name, id, ((const double *)scores->data)[best[at]]);
    }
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

    /* GRAPH_OK is 0, so || stops at the first call that fails. */
    bool failed = graph_table_read(context, argv[1], NULL, &table) ||
                  graph_table_to_network(context, table, NULL, &network);
    int64_t vertices = graph_network_vertices(network);
    double *values = calloc((size_t)vertices + 1, sizeof *values);
    graph_array scores = graph_array_vector(values, vertices, GRAPH_FLOAT64, GRAPH_HOST);
    failed = failed || graph_pagerank(context, network, NULL, &scores, NULL) ||
             print_top(context, table, "pagerank", &scores) ||
             graph_betweenness(context, network, NULL, &scores, NULL) ||
             print_top(context, table, "betweenness", &scores);
    if (failed) {
        fprintf(stderr, "%s\n", graph_context_error(context));
    }

    free(values);
    graph_network_destroy(network);
    graph_table_destroy(table);
    graph_context_destroy(context);
    return failed;
}
