/* A context's state on its GPU. */
#pragma once

#include "cuda/runtime/plan.h"
#include "graph/runtime/backend.h"
#include "graph/runtime/byte_maker.h"

#include <cuda_runtime_api.h>

typedef struct planned_kernel {
    const kernel *subject;
    launch_plan plan;
    bool launched;
} planned_kernel;

enum {
    PLAN_SLOTS = 2 * MAX_KERNELS,
    SIDE_STREAMS = 4
};

typedef struct gpu {
    int index;
    void *callers_context; /* the driver's context that was current before a call */
    cudaStream_t stream;
    cudaEvent_t handover; /* for stream_wait */
    cudaStream_t
        side_streams[SIDE_STREAMS]; /* see launch_side_by_side; each is made on first use */
    cudaMemPool_t pool;             /* may be NULL */
    bool is_integrated;
    char *pinned; /* two buffers of `chunk_bytes` on the host for large copies, or NULL */
    int64_t chunk_bytes;
    int64_t large_bytes; /* of the large copies since the last trim */
    device_limits limits;
    device_speed speed;
    bool wait_after_launch;
    planned_kernel plans[PLAN_SLOTS]; /* a hash table, keyed by the address of the descriptor */
    /* The vendor's libraries, which a topic loads on first use, and how to close each. */
    struct cusparse_state *cusparse;
    struct algebra_state *algebra;
    void (*close_cusparse)(struct gpu *device);
    void (*close_algebra)(struct gpu *device);
} gpu;

extern const device_ops cuda_device_ops;

/* Implements device_ops.convert. */
graph_status cuda_convert(scope *scratch, const graph_array *from, const graph_array *to,
                          int64_t *misfit);

/* Turns CUDA's error into ours. `doing` completes "cannot ...". */
MUST_USE graph_status cuda_check(graph_context *context, cudaError_t error, const char *doing);

/* Makes the later work of one stream wait for the work that another has now. */
cudaError_t stream_wait(const gpu *device, cudaStream_t waiting, cudaStream_t awaited);

/* These implement device_ops.copy, which waits for all earlier work, and device_ops.fill. */
MUST_USE graph_status gpu_copy(graph_context *context, void *to, const void *from, size_t bytes);
MUST_USE graph_status gpu_fill(graph_context *context, void *data, int byte, size_t bytes);

/* Copies bytes that are made on the way, and waits for them. */
MUST_USE graph_status gpu_upload_made(scope *scratch, void *to, byte_maker from, int64_t bytes);

/* Frees the pinned buffers of gpu_copy, which makes them again when it needs them. */
void gpu_unpin(gpu *device);

/* Copies one variable to new device memory, or back. */
#define UPLOAD(scratch, pointer, variable)                                                         \
    gpu_upload(scratch, pointer, variable, sizeof *(variable))
#define DOWNLOAD(context, variable, pointer)                                                       \
    gpu_copy(context, variable, pointer, sizeof *(variable))
MUST_USE graph_status gpu_upload(scope *scratch, void *pointer, const void *from, size_t bytes);
