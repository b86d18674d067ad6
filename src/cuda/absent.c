/* The CUDA back end of a build without CUDA: it finds no device, and says why. */
#include "graph/runtime/backend.h"

static graph_status refuse(graph_context *context) {
    return FAIL(context, GRAPH_ERROR_DEVICE,
                "this libgraph was built without CUDA; use the device cpu, or build it with nvcc");
}

static graph_status open_gpu(graph_context *context, int32_t device) {
    (void)device;
    return refuse(context);
}

static graph_status count_devices(graph_context *context, int32_t *count) {
    *count = 0;
    return refuse(context);
}

static graph_status describe_device(graph_context *context, int32_t index,
                                    graph_device_info *info) {
    (void)index;
    (void)info;
    return refuse(context);
}

static int32_t count_kernels(void) {
    return 0;
}

static const device_ops absent_device_ops = {.open = open_gpu};

const backend cuda_backend = {.device = &absent_device_ops};

const gpu_inventory cuda_inventory = {
    .count_devices = count_devices,
    .describe_device = describe_device,
    .count_kernels = count_kernels,
};
