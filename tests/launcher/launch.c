/* The launcher on a GPU, and what only a caller that links CUDA can do. */
#include "cuda/runtime/launch.h"
#include "greedy_kernel.h"
#include "support/harness.h"

#include <stdlib.h>
#include <unistd.h>

GPU_TEST(launcher, a_kernel_too_greedy_for_1024_threads_fails_there_and_runs_when_planned) {
    enum {
        COUNT = 5000
    };
    scope memory = scope_open(context);
    greedy_args args = {.count = COUNT, .rounds = 3};
    ASSERT_OK(context, NEW_ZEROED(&memory, &args.out, COUNT));

    void *parameters[] = {&args};
    cudaError_t error =
        cudaLaunchKernel(greedy_kernel.entry, (dim3){1, 1, 1}, (dim3){MAX_BLOCK_THREADS, 1, 1},
                         parameters, 0, context->gpu->stream);
    cr_assert_eq(error, cudaErrorLaunchOutOfResources, "got %s", cudaGetErrorName(error));
    cudaGetLastError();

    launch_plan plan;
    ASSERT_OK(context, launch_prepare(context, &greedy_kernel, &plan));
    cr_assert_gt(plan.needs.registers, 64);
    cr_assert_lt(plan.block, MAX_BLOCK_THREADS);
    ASSERT_OK(context, LAUNCH(context, &greedy_kernel, COUNT, &args));
    static uint32_t found[COUNT];
    ASSERT_OK(context, DOWNLOAD(context, &found, args.out));
    for (int item = 0; item < COUNT; item++) {
        cr_assert_eq(found[item], stir(item, args.rounds));
    }
    scope_close(&memory);
}

Test(launcher_cuda, every_kernel_has_a_plan_within_the_caps) {
    setenv("GRAPH_MAX_BLOCK", "96", 1);
    setenv("GRAPH_MAX_SHARED", "20K", 1); /* one warp of a tiled product needs 17 KiB */
    graph_context *context = open_context("cuda");
    cr_assert_leq(graph_kernel_count(), MAX_KERNELS);
    for (int32_t index = 0; index < graph_kernel_count(); index++) {
        graph_kernel_info info = {.size = sizeof info};
        ASSERT_OK(context, graph_kernel_describe(context, index, &info));
        cr_expect(info.block >= 32 && info.block <= 96, "%s has %d", info.name, info.block);
        cr_expect_leq(info.shared_bytes, 20480, "%s", info.name);
        cr_expect(info.registers > 0 && info.occupancy > 0 && info.occupancy <= 1, "%s", info.name);
    }
    close_context(context);
}

GPU_TEST(launcher, a_failed_launch_names_its_kernel) {
    ASSERT_OK(context, graph_testing_set(context, "fail_launch", 1));
    const int64_t offsets[] = {0, 0};
    graph_array starts = graph_array_vector(offsets, 2, GRAPH_INT64, GRAPH_HOST);
    graph_array none = graph_array_vector(NULL, 0, GRAPH_INT32, GRAPH_HOST);
    graph_csr *csr = NULL;
    ASSERT_FAILS(context, graph_csr_create(context, 1, 1, &starts, &none, NULL, &csr),
                 GRAPH_ERROR_DEVICE, "find_bad_offset");
}

GPU_TEST(launcher, transposing_uses_cusparse_below_its_limit_and_not_above) {
    const int32_t rows[] = {0, 1, 1};
    const int32_t cols[] = {2, 0, 1};
    graph_array row_array = graph_array_vector(rows, 3, GRAPH_INT32, GRAPH_HOST);
    graph_array col_array = graph_array_vector(cols, 3, GRAPH_INT32, GRAPH_HOST);
    graph_coo *coo = NULL;
    graph_csr *csr = NULL;
    ASSERT_OK(context, graph_coo_wrap(context, 2, 3, &row_array, &col_array, NULL, &coo));
    ASSERT_OK(context, graph_csr_from_coo(context, coo, &csr));
    for (int64_t limit = 2; limit <= 4; limit += 2) {
        graph_csr *transposed = NULL;
        ASSERT_OK(context, graph_testing_set(context, "cusparse_entries", limit));
        ASSERT_OK(context, graph_csr_transpose(context, csr, &transposed));
        cr_expect_eq(context->gpu->cusparse != NULL, limit == 4);
        graph_csr_destroy(transposed);
    }
    graph_csr_destroy(csr);
    graph_coo_destroy(coo);
}

static void dawdle(void *unused) {
    (void)unused;
    usleep(200000);
}

GPU_TEST(stream, a_call_waits_for_the_callers_non_blocking_stream) {
    cudaStream_t stream = NULL;
    void *data = NULL;
    cr_assert_eq(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
    cr_assert_eq(cudaMalloc(&data, 1), cudaSuccess);
    cr_assert_eq(cudaMemsetAsync(data, 1, 1, stream), cudaSuccess);
    cr_assert_eq(cudaLaunchHostFunc(stream, dawdle, NULL), cudaSuccess);
    cr_assert_eq(cudaMemsetAsync(data, 7, 1, stream), cudaSuccess);

    uint8_t found = 0;
    graph_array from = graph_array_vector(data, 1, GRAPH_UINT8, GRAPH_CUDA(0));
    graph_array to = graph_array_vector(&found, 1, GRAPH_UINT8, GRAPH_HOST);
    ASSERT_OK(context, graph_context_set_stream(context, stream));
    ASSERT_OK(context, graph_array_copy(context, &from, &to));
    cr_expect_eq(found, 7);
    cudaFree(data);
    cudaStreamDestroy(stream);
}
