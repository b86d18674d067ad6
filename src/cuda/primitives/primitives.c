#include "cuda/primitives.h"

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
