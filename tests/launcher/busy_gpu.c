/* A GPU that others are using, or that is virtual. */
#include "cuda/runtime/current.h"
#include "support/harness.h"

#include <cuda_runtime_api.h>
#include <stdlib.h>

enum {
    MOST_BLOCKS = 256,
    VERTICES = 200000
};

static graph_status cluster(graph_context *context, const graph_table *table, double *modularity) {
    graph_csr *graph = NULL;
    graph_partition *found = NULL;
    graph_status status = graph_table_to_graph(context, table, GRAPH_MERGE_MAX, &graph);
    status = status == GRAPH_OK ? graph_louvain(context, graph, NULL, &found) : status;
    *modularity = graph_partition_modularity(found);
    graph_partition_destroy(found);
    graph_csr_destroy(graph);
    return status;
}

static int take_all_memory(void **blocks) {
    int count = 0;
    for (size_t bytes = (size_t)1 << 36; bytes >= 1 << 20; bytes /= 2) {
        while (count < MOST_BLOCKS && cudaMalloc(&blocks[count], bytes) == cudaSuccess) {
            count++;
        }
    }
    cudaGetLastError();
    return count;
}

GPU_TEST(busy, a_full_gpu_is_an_error_and_the_context_works_once_there_is_room) {
    graph_table *table = NULL;
    double before = 0;
    double after = 0;
    ASSERT_OK(context, graph_generate_planted(context, VERTICES, 20, 20, 0.2, 0, &table));
    ASSERT_OK(context, cluster(context, table, &before));
    ASSERT_OK(context, graph_context_trim(context));
    void *blocks[MOST_BLOCKS];
    int count = take_all_memory(blocks);
    ASSERT_FAILS(context, cluster(context, table, &after), GRAPH_ERROR_MEMORY, "out of memory");
    cr_assert_eq(graph_context_memory_used(context), 0);
    while (count > 0) {
        cr_assert_eq(cudaFree(blocks[--count]), cudaSuccess);
    }
    ASSERT_OK(context, cluster(context, table, &after));
    cr_assert_eq(after, before);
    graph_table_destroy(table);
}

static void *current_context(void) {
    void *current = NULL;
    cr_assert_eq(gpu_make_current(0, &current), cudaSuccess);
    gpu_restore_current(current);
    return current;
}

GPU_TEST(busy, a_call_leaves_the_thread_with_the_cuda_context_that_it_had_or_with_none) {
    graph_table *table = NULL;
    double modularity = 0;
    ASSERT_OK(context, graph_generate_planted(context, VERTICES, 20, 20, 0.2, 0, &table));
    ASSERT_OK(context, cluster(context, table, &modularity));
    cr_assert_null(current_context());
    cr_assert_eq(cudaSetDevice(0), cudaSuccess);
    void *callers = current_context();
    cr_assert_not_null(callers);
    ASSERT_OK(context, cluster(context, table, &modularity));
    cr_assert_eq(current_context(), callers);
    graph_table_destroy(table);
}

GPU_TEST(busy, a_gpu_without_memory_pools_gives_the_same_result) {
    graph_table *table = NULL;
    double pooled = 0;
    double unpooled = 0;
    ASSERT_OK(context, graph_generate_planted(context, VERTICES, 20, 20, 0.2, 0, &table));
    ASSERT_OK(context, cluster(context, table, &pooled));
    setenv("GRAPH_NO_POOL", "1", 1);
    graph_context *plain = open_context("cuda");
    ASSERT_OK(plain, cluster(plain, table, &unpooled));
    ASSERT_OK(plain, graph_context_trim(plain));
    close_context(plain);
    cr_assert_eq(unpooled, pooled);
    graph_table_destroy(table);
}
