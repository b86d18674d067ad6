/* The frame of a public call, and the checks of its arguments.
 *
 *     call frame;
 *     TRY(call_begin(context, &frame));
 *     return call_end(&frame, worker(&frame, ...));
 */
#ifndef GRAPH_SRC_RUNTIME_CALL_H
#define GRAPH_SRC_RUNTIME_CALL_H

#include "graph/runtime/memory.h"

typedef struct call {
    graph_context *context;
    scope scratch; /* freed when the call ends */
    scope result;  /* handed to `keeper` if the call succeeds, and else freed */
    scope *keeper; /* the scope inside the object that the call makes */
    void *out;     /* the caller's pointer to that object */
    bool on_device;
} call;

/* Clears the last error, opens the device and waits for the caller's stream. */
MUST_USE graph_status call_begin(graph_context *context, call *frame);

/* The same for a call that works on the host alone: no device is opened. */
MUST_USE graph_status call_begin_host(graph_context *context, call *frame);

/* The same two for a call that makes an object. `out` points to the caller's pointer, which is
 * NULL unless the call succeeds. */
MUST_USE graph_status call_begin_making(graph_context *context, call *frame, void *out);
MUST_USE graph_status call_begin_making_host(graph_context *context, call *frame, void *out);

/* Makes the call's object, zeroed, in `*pointer`. Its first member is a scope, which comes to own
 * the object and all else in `frame->result`; destroying the object is closing that scope. */
#define NEW_RESULT(frame, pointer) call_new_result(frame, pointer, sizeof **(pointer))
MUST_USE graph_status call_new_result(call *frame, void *pointer, size_t size);

/* Waits for the device, frees the scratch, and keeps or frees the result. */
MUST_USE graph_status call_end(call *frame, graph_status status);

/* For structs that begin with their own uint64_t size, and so can grow. */

/* Fills the caller's struct of `size` bytes from ours, with zeros in fields that we lack. */
void sized_struct_write(void *theirs, size_t size, const void *ours, size_t our_size);

/* Overwrites our defaults with the fields that the caller's options have; NULL has none. */
MUST_USE graph_status sized_struct_read(graph_context *context, const void *theirs, void *ours,
                                        size_t our_size);

/* For options of which some default is not zero. Their struct has a field `initialized`, which is 1
 * in the defaults. Where the caller set `size` by hand it is 0, and a `field` that is zero may then
 * have been chosen or left out. That fails, with a message that names the function `init`. */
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

#endif
