/* A library to preload, which damages a result on its way from libgraph to the program.
 * GRAPH_TAMPER says what: "modularity", "labels", "cpm", "contraction", "cores" or "search",
 * which is any result that holds rows of values. Only a result on the host can be damaged. */
#include <graph/graph.h>

#include <dlfcn.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static bool is_asked_for(const char *what) {
    const char *asked = getenv("GRAPH_TAMPER");
    return asked && strcmp(asked, what) == 0;
}

static void find_original(const char *name, void *pointer) {
    void *symbol = dlsym(RTLD_NEXT, name);
    memcpy(pointer, &symbol, sizeof symbol);
}

double graph_partition_modularity(const graph_partition *partition) {
    double (*original)(const graph_partition *) = NULL;
    find_original("graph_partition_modularity", &original);
    return original(partition) + (is_asked_for("modularity") ? 1e-6 : 0);
}

/* Only at resolution 0.25, so that a test can damage one result of a list. */
double graph_partition_quality(const graph_partition *partition) {
    double (*original)(const graph_partition *) = NULL;
    find_original("graph_partition_quality", &original);
    bool damaged = is_asked_for("cpm") && graph_partition_resolution(partition) == 0.25;
    return original(partition) + (damaged ? 1e-5 : 0);
}

graph_status graph_contract(graph_context *context, const graph_csr *graph,
                            const graph_array *labels, int64_t groups, graph_csr **out) {
    __typeof__(graph_contract) *original = NULL;
    find_original("graph_contract", &original);
    graph_status status = original(context, graph, labels, groups, out);
    if (is_asked_for("contraction") && status == GRAPH_OK) {
        *(float *)graph_csr_values(*out).data += 1;
    }
    return status;
}

graph_status graph_cores(graph_context *context, const graph_network *network,
                         const graph_array *cores, int64_t *max_core) {
    __typeof__(graph_cores) *original = NULL;
    find_original("graph_cores", &original);
    graph_status status = original(context, network, cores, max_core);
    if (is_asked_for("cores") && status == GRAPH_OK) {
        *(int32_t *)cores->data += 1;
    }
    return status;
}

/* Moves the first vertex to another community. Components, which have no modularity, are spared. */
graph_array graph_partition_labels(const graph_partition *partition) {
    static int32_t damaged[1024];
    graph_array (*original)(const graph_partition *) = NULL;
    find_original("graph_partition_labels", &original);
    graph_array labels = original(partition);
    size_t bytes = (size_t)labels.rows * sizeof *damaged;
    if (is_asked_for("labels") && !isnan(graph_partition_modularity(partition)) &&
        bytes <= sizeof damaged) {
        labels.data = memcpy(damaged, labels.data, bytes);
        damaged[0] = damaged[0] == 0;
    }
    return labels;
}

static void damage_last(graph_array values) {
    if (is_asked_for("search") && values.rows * values.cols > 0) {
        ((float *)values.data)[values.rows * values.cols - 1] += 0.01F;
    }
}

graph_status graph_knn(graph_context *context, const graph_matrix *rows,
                       const graph_matrix *queries, int64_t k, const graph_knn_options *options,
                       graph_lists **out) {
    __typeof__(graph_knn) *original = NULL;
    find_original("graph_knn", &original);
    graph_status status = original(context, rows, queries, k, options, out);
    damage_last(graph_lists_values(*out));
    return status;
}

graph_status graph_radius_search(graph_context *context, const graph_matrix *rows,
                                 const graph_matrix *queries, double radius, int64_t k,
                                 const graph_knn_options *options, graph_lists **out) {
    __typeof__(graph_radius_search) *original = NULL;
    find_original("graph_radius_search", &original);
    graph_status status = original(context, rows, queries, radius, k, options, out);
    damage_last(graph_lists_values(*out));
    return status;
}

graph_status graph_pca_transform(graph_context *context, const graph_pca *model,
                                 const graph_matrix *matrix, graph_matrix **out) {
    __typeof__(graph_pca_transform) *original = NULL;
    find_original("graph_pca_transform", &original);
    graph_status status = original(context, model, matrix, out);
    damage_last(graph_matrix_array(*out));
    return status;
}

graph_status graph_similarity_lists(graph_context *context, const graph_matrix *a,
                                    const graph_matrix *b, const graph_similarity_options *options,
                                    graph_lists **out) {
    __typeof__(graph_similarity_lists) *original = NULL;
    find_original("graph_similarity_lists", &original);
    graph_status status = original(context, a, b, options, out);
    damage_last(graph_lists_values(*out));
    return status;
}

graph_status graph_similarity_pairs(graph_context *context, const graph_matrix *a,
                                    const graph_matrix *b, const graph_similarity_options *options,
                                    const graph_array *a_rows, const graph_array *b_rows,
                                    const graph_array *out) {
    __typeof__(graph_similarity_pairs) *original = NULL;
    find_original("graph_similarity_pairs", &original);
    graph_status status = original(context, a, b, options, a_rows, b_rows, out);
    damage_last(*out);
    return status;
}

graph_status graph_similarity_edges(graph_context *context, const graph_csr *graph,
                                    const graph_matrix *features,
                                    const graph_similarity_options *options, graph_csr **out) {
    __typeof__(graph_similarity_edges) *original = NULL;
    find_original("graph_similarity_edges", &original);
    graph_status status = original(context, graph, features, options, out);
    damage_last(graph_csr_values(*out));
    return status;
}

static graph_tile_function *receiver;

static graph_status damage_tile(void *user, int64_t first_row, const graph_array *tile) {
    damage_last(*tile);
    return receiver(user, first_row, tile);
}

graph_status graph_similarity_tiles(graph_context *context, const graph_matrix *a,
                                    const graph_matrix *b, const graph_similarity_options *options,
                                    graph_tile_function *receive, void *user) {
    __typeof__(graph_similarity_tiles) *original = NULL;
    find_original("graph_similarity_tiles", &original);
    receiver = receive;
    return original(context, a, b, options, damage_tile, user);
}

/* "interrupt" damages nothing, and is a Ctrl-C just as a graph is to be written. */
graph_status graph_csr_write(graph_context *context, const char *path, const graph_csr *csr,
                             const graph_write_options *options) {
    __typeof__(graph_csr_write) *original = NULL;
    find_original("graph_csr_write", &original);
    if (is_asked_for("interrupt")) {
        raise(SIGINT);
    }
    return original(context, path, csr, options);
}
