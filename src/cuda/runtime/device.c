/* Opens a GPU for a context, and looks after its stream. */
#include "cuda/runtime/convert.h"
#include "cuda/runtime/current.h"
#include "cuda/runtime/launch.h"
#include "cuda/runtime/memory.h"
#include "graph/runtime/letter_case.h"

#include <stdlib.h>

enum {
    MIN_CAPABILITY = 75
};

/* Reads a positive number, which may end in K, from the environment; 0 if it is not set. */
static graph_status read_setting(graph_context *context, const char *name, int64_t *value) {
    const char *text = getenv(name);
    *value = 0;
    if (!text || !*text) {
        return GRAPH_OK;
    }
    char *unit = NULL;
    int64_t number = strtoll(text, &unit, 10);
    bool kibi = equal_but_for_case(unit, "K") || equal_but_for_case(unit, "KiB");
    if (unit == text || number < 0 || number > INT32_MAX || (*unit && !kibi)) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "%s is '%s'; give a whole number such as 128 or 64K, or unset it", name, text);
    }
    *value = kibi ? number * 1024 : number;
    return GRAPH_OK;
}

static graph_status read_attribute(graph_context *context, enum cudaDeviceAttr attribute,
                                   int *value) {
    return cuda_check(context, cudaDeviceGetAttribute(value, attribute, context->gpu->index),
                      "open the GPU");
}

static graph_status read_limits(graph_context *context) {
    gpu *device = context->gpu;
    int major = 0;
    int minor = 0;
    TRY(read_attribute(context, cudaDevAttrComputeCapabilityMajor, &major));
    TRY(read_attribute(context, cudaDevAttrComputeCapabilityMinor, &minor));
    if (10 * major + minor < MIN_CAPABILITY) {
        return FAIL(context, GRAPH_ERROR_DEVICE,
                    "cuda:%d has compute capability %d.%d, and the kernels need 7.5; use the "
                    "device cpu",
                    device->index, major, minor);
    }
    device_limits *limits = &device->limits;
    int shared = 0;
    TRY(read_attribute(context, cudaDevAttrMultiProcessorCount, &limits->multiprocessors));
    TRY(read_attribute(context, cudaDevAttrMaxThreadsPerMultiProcessor,
                       &limits->threads_per_multiprocessor));
    TRY(read_attribute(context, cudaDevAttrMaxSharedMemoryPerBlockOptin, &shared));
    limits->shared_per_block = shared;
    int64_t wait = 0;
    TRY(read_setting(context, "GRAPH_SYNC", &wait));
    device->wait_after_launch = wait != 0;
    TRY(read_setting(context, "GRAPH_MAX_BLOCK", &limits->block_cap));
    return read_setting(context, "GRAPH_MAX_SHARED", &limits->shared_cap);
}

static graph_status read_speed(graph_context *context) {
    device_speed *speed = &context->gpu->speed;
    int has_watchdog = 0;
    TRY(read_attribute(context, cudaDevAttrKernelExecTimeout, &has_watchdog));
    speed->has_watchdog = has_watchdog != 0;
    speed->debug_kernels = GRAPH_DEBUG_KERNELS;
    return read_attribute(context, cudaDevAttrSingleToDoublePrecisionPerfRatio,
                          &speed->float64_ratio);
}

/* Some virtual GPUs have no memory pools. */
static graph_status set_up_memory(graph_context *context) {
    int has_pools = 0;
    int is_integrated = 0;
    int64_t no_pool = 0;
    TRY(read_attribute(context, cudaDevAttrMemoryPoolsSupported, &has_pools));
    TRY(read_attribute(context, cudaDevAttrIntegrated, &is_integrated));
    TRY(read_setting(context, "GRAPH_NO_POOL", &no_pool));
    context->gpu->is_integrated = is_integrated;
    return has_pools && !no_pool ? gpu_create_pool(context) : GRAPH_OK;
}

static graph_status create_resources(graph_context *context) {
    gpu *device = context->gpu;
    TRY(cuda_check(context, cudaStreamCreateWithFlags(&device->stream, cudaStreamNonBlocking),
                   "create a stream"));
    TRY(cuda_check(context, cudaEventCreateWithFlags(&device->handover, cudaEventDisableTiming),
                   "create an event"));
    TRY(set_up_memory(context));
    /* Planning a kernel reveals a build with no code for this GPU now, and not in mid-job. */
    launch_plan probe;
    return launch_prepare(context, &convert_kernel, &probe);
}

static void close_gpu(graph_context *context) {
    gpu *device = context->gpu;
    void *before = NULL;
    if (device->stream && gpu_make_current(device->index, &before) == cudaSuccess) {
        cudaStreamSynchronize(device->stream);
        if (device->close_cusparse) {
            device->close_cusparse(device);
        }
        if (device->close_algebra) {
            device->close_algebra(device);
        }
        gpu_unpin(device);
        if (device->pool) {
            cudaMemPoolDestroy(device->pool);
        }
        if (device->handover) {
            cudaEventDestroy(device->handover);
        }
        for (int side = 0; side < SIDE_STREAMS; side++) {
            if (device->side_streams[side]) {
                cudaStreamDestroy(device->side_streams[side]);
            }
        }
        cudaStreamDestroy(device->stream);
        gpu_restore_current(before);
    }
    free(device);
    context->gpu = NULL;
}

static graph_status set_up(graph_context *context) {
    TRY(read_limits(context));
    TRY(read_speed(context));
    void *before = NULL;
    TRY(cuda_check(context, gpu_make_current(context->gpu->index, &before), "open the GPU"));
    graph_status status = create_resources(context);
    gpu_restore_current(before);
    return status;
}

static graph_status open_gpu(graph_context *context, int32_t device) {
    context->gpu = calloc(1, sizeof *context->gpu);
    if (!context->gpu) {
        return FAIL(context, GRAPH_ERROR_MEMORY, "out of memory on the host; free some");
    }
    context->gpu->index = device - GRAPH_CUDA(0);
    graph_status status = set_up(context);
    if (status != GRAPH_OK) {
        close_gpu(context);
    }
    return status;
}

cudaError_t stream_wait(const gpu *device, cudaStream_t waiting, cudaStream_t awaited) {
    cudaError_t error = cudaEventRecord(device->handover, awaited);
    return error == cudaSuccess ? cudaStreamWaitEvent(waiting, device->handover, 0) : error;
}

static graph_status enter(graph_context *context) {
    gpu *device = context->gpu;
    TRY(cuda_check(context, gpu_make_current(device->index, &device->callers_context),
                   "use the GPU"));
    cudaError_t error = stream_wait(device, device->stream, context->caller_stream);
    if (error != cudaSuccess) {
        gpu_restore_current(device->callers_context);
    }
    return cuda_check(context, error, "wait for the caller's stream");
}

static graph_status leave(graph_context *context) {
    gpu *device = context->gpu;
    cudaError_t error = cudaStreamSynchronize(device->stream);
    gpu_restore_current(device->callers_context);
    return cuda_check(context, error, "finish on the GPU");
}

static void *own_stream(graph_context *context) {
    return context->gpu->stream;
}

graph_status gpu_fill(graph_context *context, void *data, int byte, size_t bytes) {
    return cuda_check(context, cudaMemsetAsync(data, byte, bytes, context->gpu->stream),
                      "clear memory on the GPU");
}

graph_status gpu_upload(scope *scratch, void *pointer, const void *from, size_t bytes) {
    void *data = NULL;
    TRY(scope_new(scratch, &data, 1, bytes));
    memcpy(pointer, &data, sizeof data);
    return gpu_copy(scratch->context, data, from, bytes);
}

graph_status cuda_convert(scope *scratch, const graph_array *from, const graph_array *to,
                          int64_t *misfit) {
    convert_args args = {.from = *from, .to = *to};
    *misfit = NOWHERE;
    TRY(UPLOAD(scratch, &args.misfit, misfit));
    TRY(LAUNCH(scratch->context, &convert_kernel, from->rows * from->cols, &args));
    return DOWNLOAD(scratch->context, misfit, args.misfit);
}

static graph_status check_location(graph_context *context, const graph_array *array,
                                   const char *name) {
    struct cudaPointerAttributes found;
    void *before = NULL;
    TRY(cuda_check(context, gpu_make_current(context->gpu->index, &before), "use the GPU"));
    cudaError_t error = cudaPointerGetAttributes(&found, array->data);
    gpu_restore_current(before);
    TRY(cuda_check(context, error, "locate an array"));
    bool on_gpu = found.type == cudaMemoryTypeDevice;
    bool right = array->device == GRAPH_HOST
                     ? !on_gpu
                     : found.type == cudaMemoryTypeManaged ||
                           (on_gpu && GRAPH_CUDA(found.device) == array->device);
    if (!right) {
        return FAIL(
            context, GRAPH_ERROR_ARGUMENT,
            "the data of `%s` is %s, which is not what its `device` says; correct that field", name,
            on_gpu ? "in a GPU's memory" : "in host memory");
    }
    return GRAPH_OK;
}

const device_ops cuda_device_ops = {
    .row_lanes = WARP_THREADS,
    .open = open_gpu,
    .close = close_gpu,
    .enter = enter,
    .leave = leave,
    .stream = own_stream,
    .allocate = gpu_allocate,
    .release = gpu_release,
    .trim = gpu_trim,
    .room = gpu_room,
    .copy = gpu_copy,
    .fill = gpu_fill,
    .check_location = check_location,
    .convert = cuda_convert,
};
