/* Describes the GPUs, and each kernel's plan. */
#include "cuda/runtime/launch.h"

#include <stdio.h>

static graph_status count_devices(graph_context *context, int32_t *count) {
    return cuda_check(context, cudaGetDeviceCount(count), "find a GPU");
}

static graph_status describe_device(graph_context *context, int32_t index,
                                    graph_device_info *info) {
    struct cudaDeviceProp properties;
    TRY(cuda_check(context, cudaGetDeviceProperties(&properties, index), "describe the GPU"));
    snprintf(info->name, sizeof info->name, "%s", properties.name);
    info->memory_bytes = (int64_t)properties.totalGlobalMem;
    info->shared_bytes_per_block = (int64_t)properties.sharedMemPerBlockOptin;
    info->capability_major = properties.major;
    info->capability_minor = properties.minor;
    info->multiprocessors = properties.multiProcessorCount;
    info->registers_per_block = properties.regsPerBlock;
    return GRAPH_OK;
}

static int32_t count_kernels(void) {
    int32_t count = 0;
    while (kernel_at(count)) {
        count++;
    }
    return count;
}

static graph_status describe_kernel(graph_context *context, int32_t index,
                                    graph_kernel_info *info) {
    launch_plan plan;
    TRY(launch_prepare(context, kernel_at(index), &plan));
    info->name = kernel_at(index)->name;
    info->shared_bytes = plan.needs.static_shared + plan.dynamic_shared;
    info->local_bytes = plan.needs.local_bytes;
    info->occupancy =
        (double)plan.block * plan.resident_blocks / context->gpu->limits.threads_per_multiprocessor;
    info->registers = plan.needs.registers;
    info->max_block = plan.needs.max_block;
    info->block = plan.block;
    info->blocks_per_multiprocessor = plan.resident_blocks;
    return GRAPH_OK;
}

static const char *launched_kernel(const graph_context *context, int32_t index) {
    const kernel *subject = kernel_at(index);
    return launch_record(context->gpu, subject)->launched ? subject->name : NULL;
}

const gpu_inventory cuda_inventory = {
    .count_devices = count_devices,
    .describe_device = describe_device,
    .count_kernels = count_kernels,
    .describe_kernel = describe_kernel,
    .launched_kernel = launched_kernel,
};
