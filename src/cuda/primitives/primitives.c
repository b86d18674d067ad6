/* Sorts, prefix sums, gathers and scatters on the GPU. */
#include "cuda/primitives/primitives.h"

#include "cuda/primitives/kernels.h"
#include "graph/primitives/ops.h"

graph_status gpu_sort_buffers(scope *scratch, int64_t count, bool with_values, sort_buffers *out) {
    *out = (sort_buffers){0};
    TRY(NEW(scratch, &out->keys, count));
    TRY(NEW(scratch, &out->spare_keys, count));
    if (with_values) {
        TRY(NEW(scratch, &out->values, count));
        TRY(NEW(scratch, &out->spare_values, count));
    }
    return GRAPH_OK;
}

graph_status gpu_sort(scope *scratch, sort_buffers *buffers, int64_t count, sort_order order) {
    if (count < 2 || order.low_bit == order.end_bit) {
        return GRAPH_OK;
    }
    graph_context *context = scratch->context;
    cudaStream_t stream = context->gpu->stream;
    size_t bytes = 0;
    TRY(cuda_check(context, cub_sort(NULL, &bytes, buffers, count, order, stream), "plan a sort"));
    char *work = NULL;
    TRY(NEW(scratch, &work, (int64_t)bytes));
    TRY(launch_check(context, "radix_sort", cub_sort(work, &bytes, buffers, count, order, stream)));
    scope_free(scratch, work);
    return GRAPH_OK;
}

graph_status gpu_sum_lengths(scope *scratch, int64_t *offsets, int64_t count, int64_t *total) {
    graph_context *context = scratch->context;
    if (count > 1) {
        cudaStream_t stream = context->gpu->stream;
        size_t bytes = 0;
        TRY(cuda_check(context, cub_prefix_sum(NULL, &bytes, offsets + 1, (int32_t)count, stream),
                       "plan a prefix sum"));
        char *work = NULL;
        TRY(NEW(scratch, &work, (int64_t)bytes));
        TRY(launch_check(context, "prefix_sum",
                         cub_prefix_sum(work, &bytes, offsets + 1, (int32_t)count, stream)));
        scope_free(scratch, work);
    }
    return total ? DOWNLOAD(context, total, offsets + count) : GRAPH_OK;
}

/* The segments are already in order, so one sort of all keys does the job, and is quicker. */
static graph_status sort_keys(scope *scratch, segmented_keys *list) {
    sort_buffers buffers = {.keys = list->keys};
    TRY(NEW(scratch, &buffers.spare_keys, list->count));
    TRY(gpu_sort(scratch, &buffers, list->count, (sort_order){.end_bit = list->bits}));
    list->keys = buffers.keys;
    scope_free(scratch, buffers.spare_keys);
    return GRAPH_OK;
}

static graph_status gather(graph_context *context, const int32_t *table, const int32_t *keys,
                           int64_t count, int32_t *out) {
    return LAUNCH(context, &gather_kernel, count, (&(gather_args){table, keys, count, out}));
}

static graph_status scatter(graph_context *context, int32_t *table, const int32_t *keys,
                            int64_t count, const int32_t *values) {
    return LAUNCH(context, &scatter_kernel, count, (&(scatter_args){table, keys, count, values}));
}

static graph_status sum_by_label(graph_context *context, const int32_t *labels,
                                 const int64_t *amounts, int64_t vertices, int64_t *sums) {
    return LAUNCH(context, &sum_by_label_kernel, vertices,
                  (&(sum_by_label_args){labels, amounts, vertices, sums}));
}

const primitives_ops cuda_primitives_ops = {
    .sort_keys = sort_keys,
    .sum_lengths = gpu_sum_lengths,
    .sum_by_label = sum_by_label,
    .gather = gather,
    .scatter = scatter,
};

const kernel *const primitives_kernels[] = {PRIMITIVES_KERNELS(KERNEL_ENTRY) NULL};
