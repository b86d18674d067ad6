/* Finds the distances from one account to the others, where the program knows its vertices by
 * 64-bit ids of its own. */
#include <graph/graph.h>

#include <inttypes.h>
#include <stdio.h>

enum {
    EDGES = 4,
    MOST_VERTICES = 2 * EDGES
};

static const int64_t FROM[EDGES] = {9007199254740993, -7, 9007199254740993, 42};
static const int64_t TO[EDGES] = {-7, 1000000000000, 1000000000000, -7};
static const double LENGTHS[EDGES] = {0.5, 0.25, 2, 1};

static bool print_distances(graph_context *context, const graph_numbering *numbering,
                            const graph_network *network, int64_t source_id) {
    int64_t vertices = graph_numbering_vertices(numbering);
    int64_t source = 0;
    int64_t ids[MOST_VERTICES] = {0};
    double distances[MOST_VERTICES] = {0};
    graph_array wanted = graph_array_vector(&source_id, 1, GRAPH_INT64, GRAPH_HOST);
    graph_array found = graph_array_vector(&source, 1, GRAPH_INT64, GRAPH_HOST);
    graph_array their_ids = graph_numbering_ids(numbering);
    graph_array our_ids = graph_array_vector(ids, vertices, GRAPH_INT64, GRAPH_HOST);
    graph_array result = graph_array_vector(distances, vertices, GRAPH_FLOAT64, GRAPH_HOST);
    /* The ids may be in GPU memory, so copy them to the host before reading them. */
    bool failed = graph_numbering_find(context, numbering, &wanted, &found) ||
                  graph_shortest_paths(context, network, source, &result, NULL, NULL) ||
                  graph_array_copy(context, &their_ids, &our_ids);
    for (int64_t vertex = 0; !failed && vertex < vertices; vertex++) {
        printf("%" PRId64 "\t%g\n", ids[vertex], distances[vertex]);
    }
    return failed;
}

int main(void) {
    graph_context *context = NULL;
    if (graph_context_create(&context) != GRAPH_OK) {
        return 1;
    }
    graph_numbering *numbering = NULL;
    graph_network *network = NULL;
    graph_array from = graph_array_vector(FROM, EDGES, GRAPH_INT64, GRAPH_HOST);
    graph_array to = graph_array_vector(TO, EDGES, GRAPH_INT64, GRAPH_HOST);
    graph_array lengths = graph_array_vector(LENGTHS, EDGES, GRAPH_FLOAT64, GRAPH_HOST);
    graph_network_options options;
    graph_network_options_init(&options, sizeof options);
    options.direction = GRAPH_DIRECTED;
    options.weighting = GRAPH_LENGTHS;

    /* GRAPH_OK is 0, so || stops at the first call that fails. */
    bool failed = graph_numbering_create(context, &from, &to, NULL, &numbering);
    graph_array sources = graph_numbering_sources(numbering);
    graph_array targets = graph_numbering_targets(numbering);
    failed = failed ||
             graph_network_create(context, graph_numbering_vertices(numbering), &sources, &targets,
                                  &lengths, &options, &network) ||
             print_distances(context, numbering, network, FROM[0]);
    if (failed) {
        fprintf(stderr, "%s\n", graph_context_error(context));
    }

    graph_network_destroy(network);
    graph_numbering_destroy(numbering);
    graph_context_destroy(context);
    return failed;
}
