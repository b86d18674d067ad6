/* Copies memory to, from and within the GPU.
 *
 * The driver copies pageable host memory through a pinned buffer on one thread, which is several
 * times slower than the bus. So a large copy goes through two pinned buffers of our own: several
 * threads fill or empty one while the bus moves the other. Only the calling thread uses CUDA. */
#include "cuda/runtime/gpu.h"

#include <string.h>

enum {
    /* More threads than this add nothing, since the bus is then the limit. */
    MOST_COPYING_THREADS = 12,
    /* Pinning the buffers takes as long as the driver does to copy this many chunks. So they are
     * made only once the large copies of a context add up to that. */
    CHUNKS_TO_REPAY_PINNING = 12
};

typedef struct transfer {
    char *to;
    const char *from;
    int64_t bytes;
    int threads;
} transfer;

static graph_status queue_copy(graph_context *context, void *to, const void *from, int64_t bytes) {
    cudaError_t error =
        cudaMemcpyAsync(to, from, (size_t)bytes, cudaMemcpyDefault, context->gpu->stream);
    return cuda_check(context, error, "copy on the GPU");
}

static graph_status wait_for_copies(graph_context *context) {
    return cuda_check(context, cudaStreamSynchronize(context->gpu->stream), "finish on the GPU");
}

/* The `make` of a byte_maker whose state is the bytes themselves. */
static void copy_bytes(const void *from, char *to, int64_t at, int64_t bytes) {
    memcpy(to, (const char *)from + at, (size_t)bytes);
}

/* The pinned buffer for the chunk that starts at byte `at` of a copy. */
static char *buffer_for(const gpu *device, int64_t at) {
    return device->pinned + at / device->chunk_bytes % 2 * device->chunk_bytes;
}

static graph_status upload(graph_context *context, const transfer *job, byte_maker from) {
    const gpu *device = context->gpu;
    for (int64_t at = 0; at < job->bytes; at += device->chunk_bytes) {
        int64_t bytes = min64(device->chunk_bytes, job->bytes - at);
        make_bytes(from, buffer_for(device, at), at, bytes, job->threads);
        TRY(wait_for_copies(context));
        TRY(queue_copy(context, job->to + at, buffer_for(device, at), bytes));
    }
    return wait_for_copies(context);
}

static graph_status download(graph_context *context, const transfer *job) {
    const gpu *device = context->gpu;
    int64_t chunk = device->chunk_bytes;
    TRY(queue_copy(context, buffer_for(device, 0), job->from, min64(chunk, job->bytes)));
    for (int64_t at = 0; at < job->bytes; at += chunk) {
        int64_t next = at + chunk;
        TRY(wait_for_copies(context));
        if (next < job->bytes) {
            TRY(queue_copy(context, buffer_for(device, next), job->from + next,
                           min64(chunk, job->bytes - next)));
        }
        make_bytes((byte_maker){copy_bytes, buffer_for(device, at)}, job->to + at, 0,
                   min64(chunk, job->bytes - at), job->threads);
    }
    return GRAPH_OK;
}

void gpu_unpin(gpu *device) {
    if (device->pinned) {
        cudaFreeHost(device->pinned);
        device->pinned = NULL;
    }
    device->large_bytes = 0;
}

/* Whether there are pinned buffers, or this copy repays making them. Failing to is no error. */
static bool have_buffers(gpu *device, int64_t chunk_bytes, int64_t bytes) {
    device->large_bytes += bytes;
    if (!device->pinned && device->large_bytes >= CHUNKS_TO_REPAY_PINNING * chunk_bytes) {
        void *pinned = NULL;
        if (cudaMallocHost(&pinned, 2 * (size_t)chunk_bytes) != cudaSuccess) {
            cudaGetLastError();
            return false;
        }
        device->pinned = pinned;
        device->chunk_bytes = chunk_bytes;
    }
    return device->pinned != NULL;
}

static bool is_memory_of(const void *data, enum cudaMemoryType type) {
    struct cudaPointerAttributes found;
    if (cudaPointerGetAttributes(&found, data) != cudaSuccess) {
        cudaGetLastError();
        return false;
    }
    return found.type == type;
}

static bool is_pageable_and_device(const void *host, const void *device) {
    return is_memory_of(host, cudaMemoryTypeUnregistered) &&
           is_memory_of(device, cudaMemoryTypeDevice);
}

graph_status gpu_copy(graph_context *context, void *to, const void *from, size_t bytes) {
    transfer job = {to, from, (int64_t)bytes, context_threads(context, (int64_t)bytes)};
    job.threads = (int)min64(job.threads, MOST_COPYING_THREADS);
    int64_t chunk_bytes = max64(1, THRESHOLD(context, pinned_chunk));
    if (job.threads > 1 && 2 * job.bytes >= chunk_bytes) {
        bool uploads = is_pageable_and_device(from, to);
        if ((uploads || is_pageable_and_device(to, from)) &&
            have_buffers(context->gpu, chunk_bytes, job.bytes)) {
            return uploads ? upload(context, &job, (byte_maker){copy_bytes, from})
                           : download(context, &job);
        }
    }
    TRY(queue_copy(context, to, from, job.bytes));
    return wait_for_copies(context);
}

graph_status gpu_upload_made(scope *scratch, void *to, byte_maker from, int64_t bytes) {
    graph_context *context = scratch->context;
    transfer job = {.to = to, .bytes = bytes, .threads = context_threads(context, bytes)};
    if (have_buffers(context->gpu, max64(1, THRESHOLD(context, pinned_chunk)), bytes)) {
        return upload(context, &job, from);
    }
    char *made = NULL;
    TRY(NEW_HOST(scratch, &made, bytes));
    make_bytes(from, made, 0, bytes, job.threads);
    TRY(queue_copy(context, to, made, bytes));
    return wait_for_copies(context);
}
