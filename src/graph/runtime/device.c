/* The public calls that open a context's device, trim its memory, and describe GPUs and kernels. */
#include "graph/runtime/backend.h"
#include "graph/runtime/call.h"

#include <graph/testing.h>

graph_status graph_context_open(graph_context *context) {
    call frame;
    TRY(call_begin(context, &frame));
    return call_end(&frame, GRAPH_OK);
}

graph_status graph_context_trim(graph_context *context) {
    if (!context || !context->backend) {
        return context ? GRAPH_OK : GRAPH_ERROR_ARGUMENT;
    }
    call frame;
    TRY(call_begin(context, &frame));
    return call_end(&frame, context->gpu ? context->backend->device->trim(context) : GRAPH_OK);
}

static graph_status count_devices(graph_context *context, int32_t *count) {
    REQUIRE(context, count);
    *count = 0;
    return cuda_inventory.count_devices(context, count);
}

graph_status graph_device_count(graph_context *context, int32_t *count) {
    call frame;
    TRY(call_begin_host(context, &frame));
    return call_end(&frame, count_devices(context, count));
}

static graph_status describe_device(graph_context *context, int32_t index,
                                    graph_device_info *info) {
    REQUIRE(context, info);
    graph_device_info ours = {0};
    TRY(cuda_inventory.describe_device(context, index, &ours));
    return sized_struct_reply(context, info, &ours, sizeof ours);
}

graph_status graph_device_describe(graph_context *context, int32_t index, graph_device_info *info) {
    call frame;
    TRY(call_begin_host(context, &frame));
    return call_end(&frame, describe_device(context, index, info));
}

int32_t graph_kernel_count(void) {
    return cuda_inventory.count_kernels();
}

static graph_status describe_kernel(graph_context *context, int32_t index,
                                    graph_kernel_info *info) {
    REQUIRE(context, info);
    if (context->device == GRAPH_HOST) {
        return FAIL(context, GRAPH_ERROR_DEVICE,
                    "kernels are planned for a GPU, and this runs on the CPU; use the device cuda");
    }
    if (index < 0 || index >= graph_kernel_count()) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "there is no kernel %d; give 0 to %d", index,
                    graph_kernel_count() - 1);
    }
    graph_kernel_info ours = {0};
    TRY(cuda_inventory.describe_kernel(context, index, &ours));
    return sized_struct_reply(context, info, &ours, sizeof ours);
}

graph_status graph_kernel_describe(graph_context *context, int32_t index, graph_kernel_info *info) {
    call frame;
    TRY(call_begin(context, &frame));
    return call_end(&frame, describe_kernel(context, index, info));
}

const char *graph_testing_launched_kernel(const graph_context *context, int32_t index) {
    bool known = context && context->gpu && index >= 0 && index < graph_kernel_count();
    return known ? cuda_inventory.launched_kernel(context, index) : NULL;
}
