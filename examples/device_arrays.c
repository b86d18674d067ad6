/* Clusters points that are in the program's own GPU memory, and receives the labels in GPU memory.
 * The program uploads the points asynchronously on its own CUDA stream, and never synchronises.
 * That is safe because each libgraph call waits for the stream, and is complete when it returns. */
#include <graph/graph.h>

#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    ROWS = 1000,
    COLS = 16,
    CLUSTERS = 20,
    NEIGHBORS = 15,
    EXIT_SKIPPED = 77
};

static void check_cuda(cudaError_t error) {
    if (error != cudaSuccess) {
        fprintf(stderr, "%s\n", cudaGetErrorString(error));
        exit(1);
    }
}

/* Writes each point's community to `labels`. Both arrays are in GPU memory. */
static bool cluster(graph_context *context, const graph_array *points, const graph_array *labels) {
    graph_matrix *rows = NULL;
    graph_lists *neighbors = NULL;
    graph_csr *graph = NULL;
    graph_partition *communities = NULL;
    /* GRAPH_OK is 0, so || stops at the first call that fails. */
    bool failed = graph_matrix_wrap_array(context, points, &rows) ||
                  graph_knn(context, rows, NULL, NEIGHBORS, NULL, &neighbors) ||
                  graph_csr_from_lists(context, neighbors, GRAPH_KIND_CONNECTIVITY, &graph) ||
                  graph_leiden(context, graph, NULL, &communities);
    graph_array found = graph_partition_labels(communities);
    failed = failed || graph_array_copy(context, &found, labels);
    graph_partition_destroy(communities);
    graph_csr_destroy(graph);
    graph_lists_destroy(neighbors);
    graph_matrix_destroy(rows);
    return failed;
}

static bool cluster_on_stream(graph_context *context, const graph_table *table,
                              graph_agreement *agreement) {
    const size_t bytes = sizeof(float) * ROWS * COLS;
    cudaStream_t stream = NULL;
    void *pinned = NULL;
    void *device_points = NULL;
    void *device_labels = NULL;
    check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    check_cuda(cudaMallocHost(&pinned, bytes));
    check_cuda(cudaMalloc(&device_points, bytes));
    check_cuda(cudaMalloc(&device_labels, sizeof(int32_t) * ROWS));
    graph_array values = graph_table_values(table);
    graph_array truth = graph_table_labels(table);
    graph_array staged = graph_array_matrix(pinned, ROWS, COLS, GRAPH_FLOAT32, GRAPH_HOST);
    graph_array points =
        graph_array_matrix(device_points, ROWS, COLS, GRAPH_FLOAT32, GRAPH_CUDA(0));
    graph_array labels = graph_array_vector(device_labels, ROWS, GRAPH_INT32, GRAPH_CUDA(0));

    bool failed = graph_array_copy(context, &values, &staged);
    check_cuda(cudaMemcpyAsync(device_points, pinned, bytes, cudaMemcpyHostToDevice, stream));
    failed = failed || graph_context_set_stream(context, stream) ||
             cluster(context, &points, &labels) ||
             graph_labels_compare(context, &labels, &truth, agreement) ||
             graph_context_set_stream(context, NULL);

    check_cuda(cudaFree(device_labels));
    check_cuda(cudaFree(device_points));
    check_cuda(cudaFreeHost(pinned));
    check_cuda(cudaStreamDestroy(stream));
    return failed;
}

int main(void) {
    graph_context *context = NULL;
    if (graph_context_create(&context) != GRAPH_OK) {
        return 1;
    }
    int32_t gpus = 0;
    if (graph_device_count(context, &gpus) != GRAPH_OK) {
        printf("skipped: %s\n", graph_context_error(context));
        graph_context_destroy(context);
        return EXIT_SKIPPED;
    }
    graph_table *table = NULL;
    graph_agreement agreement = {.size = sizeof agreement};
    bool failed = graph_context_set_device(context, "cuda:0") || graph_context_open(context) ||
                  graph_generate_points(context, ROWS, COLS, CLUSTERS, 0.2, 0, &table) ||
                  cluster_on_stream(context, table, &agreement);
    if (failed) {
        fprintf(stderr, "%s\n", graph_context_error(context));
    } else {
        printf("ARI %.4f against the true clusters, on %s\n", agreement.ari,
               graph_context_device(context));
    }

    graph_table_destroy(table);
    graph_context_destroy(context);
    return failed;
}
