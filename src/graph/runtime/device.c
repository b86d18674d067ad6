/* Chooses a context's back end, and describes the GPUs. */

#include "graph/runtime/backend.h"
#include "graph/runtime/call.h"

#include <graph/testing.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void settle(graph_context *context, int32_t device) {
    context->device = device;
    if (device > GRAPH_HOST) {
        snprintf(context->device_name, sizeof context->device_name, "cuda:%d",
                 device - GRAPH_CUDA(0));
    } else {
        snprintf(context->device_name, sizeof context->device_name, "%s",
                 device == GRAPH_HOST ? "cpu" : "auto");
    }
}

static bool parse_device(const char *name, int32_t *device) {
    static const char prefix[] = "cuda:";
    enum {
        MAX_INDEX_DIGITS = 4
    };
    if (strcmp(name, "auto") == 0) {
        *device = DEVICE_AUTO;
    } else if (strcmp(name, "cpu") == 0) {
        *device = GRAPH_HOST;
    } else if (strcmp(name, "cuda") == 0) {
        *device = GRAPH_CUDA(0);
    } else if (strncmp(name, prefix, strlen(prefix)) == 0) {
        const char *index = name + strlen(prefix);
        size_t digits = strspn(index, "0123456789");
        if (digits == 0 || digits > MAX_INDEX_DIGITS || index[digits] != '\0') {
            return false;
        }
        *device = GRAPH_CUDA((int32_t)strtol(index, NULL, 10));
    } else {
        return false;
    }
    return true;
}

graph_status graph_context_set_device(graph_context *context, const char *device) {
    if (!context) {
        return GRAPH_ERROR_ARGUMENT;
    }
    context_clear_error(context);
    REQUIRE(context, device);
    int32_t chosen = DEVICE_AUTO;
    if (!parse_device(device, &chosen)) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "there is no device called '%s'; use auto, cpu, cuda or cuda:N", device);
    }
    if (context->backend && chosen != context->device) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "the context is already open on %s; make another context for %s",
                    context->device_name, device);
    }
    settle(context, chosen);
    return GRAPH_OK;
}

static graph_status open_on(graph_context *context, int32_t device) {
    const backend *chosen = device == GRAPH_HOST ? &cpu_backend : &cuda_backend;
    TRY(chosen->device->open(context, device));
    context->backend = chosen;
    settle(context, device);
    return GRAPH_OK;
}

graph_status context_open_device(graph_context *context) {
    if (context->backend) {
        return GRAPH_OK;
    }
    if (context->device != DEVICE_AUTO) {
        return open_on(context, context->device);
    }
    if (open_on(context, GRAPH_CUDA(0)) == GRAPH_OK) {
        return GRAPH_OK;
    }
    memcpy(context->device_note, context->error, sizeof context->device_note);
    context_clear_error(context);
    return open_on(context, GRAPH_HOST);
}

graph_status graph_context_open(graph_context *context) {
    call frame;
    TRY(call_begin(context, &frame));
    return call_end(&frame, GRAPH_OK);
}

const char *graph_context_device(const graph_context *context) {
    return context ? context->device_name : "";
}

const char *graph_context_device_note(const graph_context *context) {
    return context ? context->device_note : "";
}

graph_status graph_context_trim(graph_context *context) {
    if (!context || !context->backend) {
        return context ? GRAPH_OK : GRAPH_ERROR_ARGUMENT;
    }
    call frame;
    TRY(call_begin(context, &frame));
    return call_end(&frame, context->backend->device->trim(context));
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
