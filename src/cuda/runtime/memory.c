#include "cuda/runtime/memory.h"

#include "cuda/runtime/current.h"
#include "graph/runtime/host_limits.h"

graph_status gpu_create_pool(graph_context *context) {
    gpu *device = context->gpu;
    struct cudaMemPoolProps properties = {
        .allocType = cudaMemAllocationTypePinned,
        .location = {.type = cudaMemLocationTypeDevice, .id = device->index}};
    TRY(cuda_check(context, cudaMemPoolCreate(&device->pool, &properties), "create a memory pool"));
    uint64_t keep_all = UINT64_MAX; /* freed memory stays in the pool until a trim */
    return cuda_check(
        context, cudaMemPoolSetAttribute(device->pool, cudaMemPoolAttrReleaseThreshold, &keep_all),
        "set up a memory pool");
}

void *gpu_allocate(graph_context *context, size_t bytes) {
    const gpu *device = context->gpu;
    void *data = NULL;
    cudaError_t error = device->pool
                            ? cudaMallocFromPoolAsync(&data, bytes, device->pool, device->stream)
                            : cudaMalloc(&data, bytes);
    if (error == cudaErrorMemoryAllocation) {
        cudaGetLastError(); /* graph/runtime/memory.c reports this, with a better message */
        return NULL;
    }
    return cuda_check(context, error, "allocate on the GPU") == GRAPH_OK ? data : NULL;
}

void gpu_release(graph_context *context, void *data, size_t bytes) {
    (void)bytes;
    const gpu *device = context->gpu;
    void *before = NULL;
    if (gpu_make_current(device->index, &before) != cudaSuccess) {
        return;
    }
    if (device->pool) {
        cudaFreeAsync(data, device->stream);
    } else {
        cudaStreamSynchronize(device->stream);
        cudaFree(data);
    }
    gpu_restore_current(before);
}

graph_status gpu_trim(graph_context *context) {
    gpu *device = context->gpu;
    TRY(cuda_check(context, cudaStreamSynchronize(device->stream), "finish on the GPU"));
    gpu_unpin(device);
    return cuda_check(context, device->pool ? cudaMemPoolTrimTo(device->pool, 0) : cudaSuccess,
                      "trim the memory pool");
}

static int64_t spare_in_pool(const gpu *device) {
    uint64_t reserved = 0;
    uint64_t used = 0;
    if (device->pool) {
        cudaMemPoolGetAttribute(device->pool, cudaMemPoolAttrReservedMemCurrent, &reserved);
        cudaMemPoolGetAttribute(device->pool, cudaMemPoolAttrUsedMemCurrent, &used);
    }
    return (int64_t)(reserved - used);
}

/* An integrated GPU shares the host's memory. The driver counts the page cache as used, though the
 * kernel would give it up. */
static int64_t free_on_device(const gpu *device) {
    if (device->is_integrated) {
        return host_available_bytes("");
    }
    size_t unused = 0;
    size_t total = 0;
    cudaMemGetInfo(&unused, &total);
    return (int64_t)unused;
}

/* The pool is asked first, since asking the driver can take longer than a small job. */
int64_t gpu_room(graph_context *context, int64_t wanted) {
    int64_t spare = spare_in_pool(context->gpu);
    return spare >= wanted ? wanted : min64(wanted, spare + free_on_device(context->gpu));
}
