/* The validation vectors of the LDBC Graphalytics benchmark, from the folder that
 * GRAPH_LDBC_CORPUS names. It has the folders bfs, lcc, pr, sssp and wcc, and in each the files
 * dir-input, dir-output, undir-input and undir-output. An input has a line for each vertex, with
 * its id and those of its neighbours, except that sssp lists its edges in dir-input.e and
 * undir-input.e. An output has a line for each vertex in ascending order, with its id and its
 * value. */
#include "io/files.h"
#include "support/analytics.h"
#include "support/corpus.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_VERTICES = 128,
    MOST_EDGES = 1024
};

typedef struct vector {
    char name[32];
    int64_t vertices;
    int64_t ids[MOST_VERTICES];
    double expected[MOST_VERTICES];
    graph_network *network;
} vector;

static char *read_part(const vector *from, const char *ending) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s-%s", corpus_folder("GRAPH_LDBC_CORPUS"), from->name, ending);
    return read_bytes(path, NULL);
}

/* Reads the next id of a line, and returns its vertex, or -1 at the end of the line. */
static int64_t next_vertex(const vector *from, char **line) {
    char *start = *line;
    int64_t id = strtoll(start, line, 10);
    for (int64_t vertex = 0; *line != start && vertex < from->vertices; vertex++) {
        if (from->ids[vertex] == id) {
            return vertex;
        }
    }
    cr_assert_eq(*line, start, "%s has no output for vertex %lld", from->name, (long long)id);
    return -1;
}

static vector read_vector(graph_context *context, const char *folder, bool directed) {
    vector read = {0};
    snprintf(read.name, sizeof read.name, "%s/%s", folder, directed ? "dir" : "undir");
    for (char *rest = read_part(&read, "output"); rest && *rest; read.vertices++) {
        char *line = strsep(&rest, "\n");
        cr_assert_lt(read.vertices, MOST_VERTICES);
        read.ids[read.vertices] = strtoll(line, &line, 10);
        read.expected[read.vertices] = strtod(line, NULL);
    }
    cr_assert_gt(read.vertices, 0);

    bool has_lengths = strcmp(folder, "sssp") == 0;
    double lengths[MOST_EDGES];
    edge_list list = edges_new(read.vertices, false);
    for (char *rest = read_part(&read, has_lengths ? "input.e" : "input"); rest && *rest;) {
        char *line = strsep(&rest, "\n");
        int64_t from = next_vertex(&read, &line);
        for (int64_t to = next_vertex(&read, &line); to >= 0; to = next_vertex(&read, &line)) {
            cr_assert_lt(list.count, MOST_EDGES);
            lengths[list.count] = has_lengths ? strtod(line, &line) : 1;
            edges_add(&list, from, to, 1);
        }
    }
    graph_network_options options = network_options(directed ? GRAPH_DIRECTED : GRAPH_UNDIRECTED,
                                                    has_lengths ? GRAPH_LENGTHS : GRAPH_UNWEIGHTED);
    ASSERT_OK(context, network_try(context, &list, lengths, options, &read.network));
    edges_free(&list);
    return read;
}

/* Both searches start at the first vertex. One that is not reached has 2^63 - 1 or infinity. */
static void check_search(graph_context *context, bool directed, bool by_hops) {
    vector given = read_vector(context, by_hops ? "bfs" : "sssp", directed);
    search_tree tree = (by_hops ? valid_breadth_first : valid_shortest_paths)(context, given.name,
                                                                              given.network, 0);
    for (int64_t vertex = 0; vertex < given.vertices; vertex++) {
        given.expected[vertex] = given.expected[vertex] >= 0x1p63 ? -1 : given.expected[vertex];
        tree.distances[vertex] = isinf(tree.distances[vertex]) ? -1 : tree.distances[vertex];
    }
    assert_all_near(given.name, tree.distances, given.expected, given.vertices, 1e-15);
    search_tree_free(tree);
    graph_network_destroy(given.network);
}

/* The benchmark allows each score an error of 1e-4 of its size. */
static void check_pagerank(graph_context *context, bool directed) {
    vector given = read_vector(context, "pr", directed);
    graph_pagerank_options options = pagerank_defaults();
    options.iterations = directed ? 14 : 26;
    double *scores = valid_pagerank(context, given.name, given.network, &options);
    for (int64_t vertex = 0; vertex < given.vertices; vertex++) {
        cr_assert_leq(fabs(scores[vertex] / given.expected[vertex] - 1), 1e-4, "%s", given.name);
    }
    free(scores);
    graph_network_destroy(given.network);
}

/* The benchmark's clustering of a directed graph has another definition than this library's. */
static void check_clustering(graph_context *context) {
    vector given = read_vector(context, "lcc", false);
    triangle_census census = valid_triangles(context, given.name, given.network);
    assert_all_near(given.name, census.clustering, given.expected, given.vertices, 1e-11);
    triangle_census_free(census);
    graph_network_destroy(given.network);
}

static void check_components(graph_context *context, bool directed) {
    vector given = read_vector(context, "wcc", directed);
    graph_array offsets = graph_network_offsets(given.network);
    graph_array indices = graph_network_indices(given.network);
    int64_t n = given.vertices;
    graph_csr *graph = NULL;
    graph_partition *components = NULL;
    ASSERT_OK(context, graph_csr_wrap(context, n, n, &offsets, &indices, NULL, &graph));
    ASSERT_OK(context, graph_components(context, graph, &components));
    int64_t *labels = host_copy(context, graph_partition_labels(components), GRAPH_INT64);
    for (int64_t pair = 0; pair < n * n; pair++) {
        cr_assert_eq(labels[pair / n] == labels[pair % n],
                     given.expected[pair / n] == given.expected[pair % n], "%s", given.name);
    }
    free(labels);
    graph_partition_destroy(components);
    graph_csr_destroy(graph);
    graph_network_destroy(given.network);
}

static void check_vectors(const char *device) {
    corpus_folder("GRAPH_LDBC_CORPUS");
    graph_context *context = open_context(device);
    for (int directed = 0; directed <= 1; directed++) {
        check_search(context, directed, true);
        check_search(context, directed, false);
        check_pagerank(context, directed);
        check_components(context, directed);
    }
    check_clustering(context);
    close_context(context);
}

Test(graphalytics_cpu, vectors_pass, .fini = scratch_remove) {
    check_vectors("cpu");
}

Test(graphalytics_cuda, vectors_pass, .fini = scratch_remove) {
    check_vectors("cuda");
}
