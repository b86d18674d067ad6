/* The frame that every public call sets up: it enters the device and owns the call's memory.
 *
 *     call frame;
 *     TRY(call_begin(context, &frame));
 *     return call_end(&frame, worker(&frame, ...));
 */
#pragma once

#include "graph/runtime/memory.h"

#include <graph/array.h>

typedef struct call {
    graph_context *context;
    scope scratch; /* freed when the call ends */
    scope result;  /* handed to `keeper` if the call succeeds, and else freed */
    scope *keeper; /* the scope inside the object that the call makes */
    void *out;     /* the caller's pointer to that object */
    bool on_gpu;
} call;

/* Clears the last error, opens the device and waits for the caller's stream. */
MUST_USE graph_status call_begin(graph_context *context, call *frame);

/* Like call_begin, for a call that works on the host alone and opens no device. */
MUST_USE graph_status call_begin_host(graph_context *context, call *frame);

static inline bool is_on_device(const graph_array *array) {
    return array && array->device != GRAPH_HOST;
}

/* Uses call_begin if a device is open or `needs_device`, and otherwise call_begin_host. */
MUST_USE graph_status call_begin_for(graph_context *context, call *frame, bool needs_device);

/* These begin a call that returns an object through `out`. The caller's pointer is set to NULL, and
 * points to the object only if the call succeeds. */
MUST_USE graph_status call_begin_making(graph_context *context, call *frame, void *out);
MUST_USE graph_status call_begin_making_host(graph_context *context, call *frame, void *out);

/* Allocates the object that the call returns, zeroed, in `*pointer`. Its first member must be a
 * scope. On success that scope takes over `frame->result`, so closing it destroys the object. */
#define NEW_RESULT(frame, pointer) call_new_result(frame, pointer, sizeof **(pointer))
MUST_USE graph_status call_new_result(call *frame, void *pointer, size_t size);

/* Waits for the device, frees the scratch, and keeps or frees the result. */
MUST_USE graph_status call_end(call *frame, graph_status status);

/* A sized struct is a public struct that begins with its own uint64_t size, so that a later release
 * can add fields to it. */

/* Fills the caller's struct of `size` bytes from ours, with zeros in fields that we lack. */
void sized_struct_write(void *theirs, size_t size, const void *ours, size_t our_size);

/* Overwrites the defaults in `ours` with the caller's options, unless those are NULL. */
MUST_USE graph_status sized_struct_read(graph_context *context, const void *theirs, void *ours,
                                        size_t our_size);

/* Guards an option whose default is not zero. The function `init` sets the field `initialized` to
 * 1. If the caller set `size` by hand instead, a zero in `field` may be a choice or an oversight,
 * so the call fails with a message that names `init`. */
#define REQUIRE_CHOSEN(context, options, field, init)                                              \
    TRY((options).initialized || (options).field != 0                                              \
            ? GRAPH_OK                                                                             \
            : FAIL(context, GRAPH_ERROR_ARGUMENT,                                                  \
                   "the option `%s` is 0, which is not its default; call %s before setting any "   \
                   "option",                                                                       \
                   #field, #init))

/* Checks the size in a struct that the caller wants filled, then fills it. */
MUST_USE graph_status sized_struct_reply(graph_context *context, void *theirs, const void *ours,
                                         size_t our_size);
