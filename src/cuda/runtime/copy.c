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
    CHUNKS_TO_REPAY_PINNING = 12,
    /* The threads take pieces of this size as they come, so that a late one delays no other. */
    PIECE_BYTES = 1 << 17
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

static void copy_on_host(char *to, const char *from, int64_t bytes, int threads) {
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (int64_t at = 0; at < bytes; at += PIECE_BYTES) {
        memcpy(to + at, from + at, (size_t)min64(PIECE_BYTES, bytes - at));
    }
}

/* The pinned buffer for the chunk that starts at byte `at` of a copy. */
static char *buffer_for(const gpu *device, int64_t at) {
    return device->pinned + at / device->chunk_bytes % 2 * device->chunk_bytes;
}

static graph_status upload(graph_context *context, const transfer *job) {
    const gpu *device = context->gpu;
    for (int64_t at = 0; at < job->bytes; at += device->chunk_bytes) {
        int64_t bytes = min64(device->chunk_bytes, job->bytes - at);
        copy_on_host(buffer_for(device, at), job->from + at, bytes, job->threads);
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
        copy_on_host(job->to + at, buffer_for(device, at), min64(chunk, job->bytes - at),
                     job->threads);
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
            return uploads ? upload(context, &job) : download(context, &job);
        }
    }
    TRY(queue_copy(context, to, from, job.bytes));
    return wait_for_copies(context);
}
