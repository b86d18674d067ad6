#include "graph/runtime/call.h"

#include "graph/runtime/backend.h"

#include <string.h>

/* No public struct will grow this large, so a larger `size` must be uninitialised. */
static const uint64_t MAX_STRUCT_BYTES = 4096;

static void set_pointer(void *pointer, void *value) {
    memcpy(pointer, &value, sizeof value);
}

static graph_status enter_device(call *frame) {
    graph_context *context = frame->context;
    TRY(context_open_device(context));
    frame->on_gpu = context->gpu != NULL;
    return frame->on_gpu ? context->backend->device->enter(context) : GRAPH_OK;
}

graph_status call_begin_host(graph_context *context, call *frame) {
    TRY(context_begin(context));
    *frame =
        (call){.context = context, .scratch = scope_open(context), .result = scope_open(context)};
    graph_status status = context_poll(context);
    return status == GRAPH_OK ? GRAPH_OK : call_end(frame, status);
}

graph_status call_begin(graph_context *context, call *frame) {
    TRY(call_begin_host(context, frame));
    return enter_device(frame);
}

graph_status call_begin_for(graph_context *context, call *frame, bool needs_device) {
    TRY(call_begin_host(context, frame));
    return needs_device || context->backend ? enter_device(frame) : GRAPH_OK;
}

graph_status call_begin_making_host(graph_context *context, call *frame, void *out) {
    if (out) {
        set_pointer(out, NULL);
    }
    TRY(call_begin_host(context, frame));
    REQUIRE(context, out);
    frame->out = out;
    return GRAPH_OK;
}

graph_status call_begin_making(graph_context *context, call *frame, void *out) {
    TRY(call_begin_making_host(context, frame, out));
    return enter_device(frame);
}

graph_status call_new_result(call *frame, void *pointer, size_t size) {
    TRY(scope_new_host(&frame->result, &frame->keeper, 1, size));
    memset(frame->keeper, 0, size);
    *frame->keeper = scope_open(frame->context);
    set_pointer(pointer, frame->keeper);
    return GRAPH_OK;
}

graph_status call_end(call *frame, graph_status status) {
    graph_context *context = frame->context;
    scope_close(&frame->scratch);
    if (frame->on_gpu) {
        graph_status left = context->backend->device->leave(context);
        status = status == GRAPH_OK ? left : status;
    }
    if (status == GRAPH_OK && frame->keeper) {
        scope_move_all(&frame->result, frame->keeper);
        set_pointer(frame->out, frame->keeper);
    }
    scope_close(&frame->result);
    if (status == GRAPH_ERROR_CANCELLED) {
        context->cancelled = false;
    }
    return status;
}

void sized_struct_write(void *theirs, size_t size, const void *ours, size_t our_size) {
    uint64_t stated = size;
    if (!theirs || size < sizeof stated) {
        return;
    }
    memset(theirs, 0, size);
    memcpy(theirs, ours, size < our_size ? size : our_size);
    memcpy(theirs, &stated, sizeof stated);
}

static graph_status read_size(graph_context *context, const void *theirs, uint64_t *size) {
    memcpy(size, theirs, sizeof *size);
    if (*size < sizeof *size || *size > MAX_STRUCT_BYTES) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "the struct's `size` is not set; call its _init function, or set it to its "
                    "sizeof if it has none");
    }
    return GRAPH_OK;
}

graph_status sized_struct_read(graph_context *context, const void *theirs, void *ours,
                               size_t our_size) {
    if (!theirs) {
        return GRAPH_OK;
    }
    uint64_t size = 0;
    TRY(read_size(context, theirs, &size));
    for (size_t i = our_size; i < size; i++) {
        if (((const unsigned char *)theirs)[i] != 0) {
            return FAIL(context, GRAPH_ERROR_UNSUPPORTED,
                        "the options set a field that libgraph %s lacks; upgrade the library",
                        graph_version());
        }
    }
    memcpy(ours, theirs, size < our_size ? size : our_size);
    return GRAPH_OK;
}

graph_status sized_struct_reply(graph_context *context, void *theirs, const void *ours,
                                size_t our_size) {
    uint64_t size = 0;
    TRY(read_size(context, theirs, &size));
    sized_struct_write(theirs, size, ours, our_size);
    return GRAPH_OK;
}
