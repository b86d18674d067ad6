#include "cuda/runtime/launch.h"

#include <stdio.h>

static graph_status check_for(graph_context *context, const char *verb, const char *name,
                              cudaError_t error) {
    if (error == cudaSuccess) {
        return GRAPH_OK;
    }
    char doing[128];
    snprintf(doing, sizeof doing, "%s the kernel %s", verb, name);
    return cuda_check(context, error, doing);
}

static cudaError_t query_needs(const kernel *subject, const device_limits *limits,
                               kernel_needs *needs) {
    struct cudaFuncAttributes attributes = {0};
    cudaError_t error = cudaFuncGetAttributes(&attributes, subject->entry);
    *needs = (kernel_needs){.registers = attributes.numRegs,
                            .max_block = attributes.maxThreadsPerBlock,
                            .static_shared = (int64_t)attributes.sharedSizeBytes,
                            .local_bytes = (int64_t)attributes.localSizeBytes};
    if (error != cudaSuccess || subject->shared_per_thread == 0) {
        return error;
    }
    /* All contexts share this attribute, so set it to the device's maximum, not the plan's. */
    return cudaFuncSetAttribute(subject->entry, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                (int)(limits->shared_per_block - needs->static_shared));
}

static int query_occupancy(const void *user, const launch_plan *candidate) {
    const kernel *subject = user;
    int blocks = 0;
    if (cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, subject->entry, candidate->block,
                                                      (size_t)candidate->dynamic_shared) !=
        cudaSuccess) {
        cudaGetLastError();
        return 0;
    }
    return blocks;
}

planned_kernel *launch_record(gpu *device, const kernel *subject) {
    size_t at = mix64((uintptr_t)subject) % PLAN_SLOTS;
    while (device->plans[at].subject && device->plans[at].subject != subject) {
        at = (at + 1) % PLAN_SLOTS;
    }
    return &device->plans[at];
}

static graph_status make_plan(graph_context *context, const kernel *subject, launch_plan *plan) {
    const device_limits *limits = &context->gpu->limits;
    kernel_needs needs;
    TRY(check_for(context, "load", subject->name, query_needs(subject, limits, &needs)));
    if (!plan_choose(subject, needs, limits, query_occupancy, subject, plan)) {
        return FAIL(context, GRAPH_ERROR_DEVICE,
                    "no block of the kernel %s fits this GPU; use the device cpu", subject->name);
    }
    return GRAPH_OK;
}

graph_status launch_prepare(graph_context *context, const kernel *subject, launch_plan *plan) {
    planned_kernel *record = launch_record(context->gpu, subject);
    if (!record->subject) {
        TRY(make_plan(context, subject, &record->plan));
        record->subject = subject;
    }
    *plan = record->plan;
    return GRAPH_OK;
}

graph_status launch_check(graph_context *context, const char *name, cudaError_t error) {
    TRY(check_for(context, "launch", name, error));
    if (context->fail_launch > 0 && --context->fail_launch == 0) {
        return check_for(context, "launch", name, cudaErrorLaunchOutOfResources);
    }
    return context->gpu->wait_after_launch
               ? check_for(context, "finish", name, cudaStreamSynchronize(context->gpu->stream))
               : GRAPH_OK;
}

static graph_status queue(graph_context *context, cudaStream_t stream, const kernel *subject,
                          int64_t items, const void *args, size_t bytes, bool cooperative) {
    if (bytes != subject->argument_bytes) {
        return check_for(context, "pass arguments to", subject->name, cudaErrorInvalidValue);
    }
    if (items == 0) {
        return GRAPH_OK;
    }
    launch_plan plan;
    TRY(launch_prepare(context, subject, &plan));
    launch_record(context->gpu, subject)->launched = true;
    const device_limits *limits = &context->gpu->limits;
    int64_t blocks = plan_grid(subject, &plan, limits, items);
    if (cooperative) {
        blocks = min64(blocks, (int64_t)plan.resident_blocks * limits->multiprocessors);
    }
    dim3 grid = {(unsigned)blocks, 1, 1};
    dim3 block = {(unsigned)plan.block, 1, 1};
    void *parameters[] = {(void *)args};
    return launch_check(context, subject->name,
                        (cooperative ? cudaLaunchCooperativeKernel
                                     : cudaLaunchKernel)(subject->entry, grid, block, parameters,
                                                         (size_t)plan.dynamic_shared, stream));
}

graph_status launch(graph_context *context, const kernel *subject, int64_t items, const void *args,
                    size_t bytes) {
    return queue(context, context->gpu->stream, subject, items, args, bytes, false);
}

graph_status launch_cooperative(graph_context *context, const kernel *subject, int64_t items,
                                const void *args, size_t bytes) {
    return queue(context, context->gpu->stream, subject, items, args, bytes, true);
}

/* Lets a side stream start after the context's work so far. */
static graph_status fork_stream(graph_context *context, cudaStream_t *side) {
    cudaError_t error =
        *side ? cudaSuccess : cudaStreamCreateWithFlags(side, cudaStreamNonBlocking);
    error = error == cudaSuccess ? stream_wait(context->gpu, *side, context->gpu->stream) : error;
    return cuda_check(context, error, "start a second stream");
}

/* `streams` has the context's own first, and gets each side stream that is used. */
static graph_status queue_on_streams(graph_context *context, const queued_kernel *launches,
                                     int count, const void *args, size_t bytes,
                                     cudaStream_t *streams) {
    gpu *device = context->gpu;
    /* GRAPH_SYNC waits only for the context's own stream. */
    bool forks = !device->wait_after_launch;
    for (const queued_kernel *next = launches; forks && next < launches + count; next++) {
        if (next->items > 0 && !streams[next->stream]) {
            TRY(fork_stream(context, &device->side_streams[next->stream - 1]));
            streams[next->stream] = device->side_streams[next->stream - 1];
        }
    }
    for (const queued_kernel *next = launches; next < launches + count; next++) {
        TRY(queue(context, streams[forks ? next->stream : 0], next->subject, next->items, args,
                  bytes, false));
    }
    return GRAPH_OK;
}

/* The streams are joined after a failure too, since the caller then frees what they use. */
graph_status launch_side_by_side(graph_context *context, const queued_kernel *launches, int count,
                                 const void *args, size_t bytes) {
    cudaStream_t streams[1 + SIDE_STREAMS] = {context->gpu->stream};
    graph_status status = queue_on_streams(context, launches, count, args, bytes, streams);
    for (int side = 1; side <= SIDE_STREAMS; side++) {
        cudaError_t error =
            streams[side] ? stream_wait(context->gpu, streams[0], streams[side]) : cudaSuccess;
        status =
            status == GRAPH_OK ? cuda_check(context, error, "wait for a second stream") : status;
    }
    return status;
}

graph_status launch_counting(launch_function *launcher, graph_context *context,
                             const kernel *subject, int64_t items, const void *args, size_t bytes,
                             void *counters, void *result, size_t result_bytes) {
    scope scratch = scope_open(context);
    void *data = NULL;
    graph_status status = scope_new_zeroed(&scratch, &data, 1, result_bytes);
    memcpy(counters, &data, sizeof data);
    status = status == GRAPH_OK ? launcher(context, subject, items, args, bytes) : status;
    status = status == GRAPH_OK ? gpu_copy(context, result, data, result_bytes) : status;
    TRY(scope_finish(&scratch, status));
    return context_poll(context);
}
