/* Builds a graph from the program's own arrays, runs Louvain, and copies the labels into an array
 * that the program owns. The graph is two triangles joined by one edge. */
#include <graph/graph.h>

#include <stdio.h>

enum {
    VERTICES = 6,
    EDGES = 7
};

static const int SOURCES[EDGES] = {0, 1, 2, 3, 4, 5, 2};
static const int TARGETS[EDGES] = {1, 2, 0, 4, 5, 3, 3};

int main(void) {
    graph_context *context = NULL;
    if (graph_context_create(&context) != GRAPH_OK) {
        return 1;
    }
    graph_coo *edges = NULL;
    graph_csr *graph = NULL;
    graph_partition *communities = NULL;
    int labels[VERTICES] = {0};
    graph_array sources = graph_array_vector(SOURCES, EDGES, GRAPH_INT32, GRAPH_HOST);
    graph_array targets = graph_array_vector(TARGETS, EDGES, GRAPH_INT32, GRAPH_HOST);
    graph_array ours = graph_array_vector(labels, VERTICES, GRAPH_INT32, GRAPH_HOST);

    /* GRAPH_OK is 0, so || stops at the first call that fails. */
    bool failed = graph_coo_wrap(context, VERTICES, VERTICES, &sources, &targets, NULL, &edges) ||
                  graph_csr_from_coo(context, edges, &graph) ||
                  graph_louvain(context, graph, NULL, &communities);
    /* The labels may be in GPU memory, so copy them to the host before reading them. */
    graph_array found = graph_partition_labels(communities);
    failed = failed || graph_array_copy(context, &found, &ours);
    if (failed) {
        fprintf(stderr, "%s\n", graph_context_error(context));
    } else {
        for (int vertex = 0; vertex < VERTICES; vertex++) {
            printf("%d ", labels[vertex]);
        }
        printf("with modularity %.4f\n", graph_partition_modularity(communities));
    }

    graph_partition_destroy(communities);
    graph_csr_destroy(graph);
    graph_coo_destroy(edges);
    graph_context_destroy(context);
    return failed;
}
