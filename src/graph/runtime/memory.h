/* The allocator, which counts the device's memory against the context's limit. Every allocation
 * belongs to a scope (an arena), and closing the scope frees it.
 *
 * A function opens a scope, calls a worker that may return early, and closes the scope. What must
 * live longer is allocated in a scope that the caller passes, or moved there. A scope is for one
 * thread at a time; worker threads may each open their own. */
#pragma once

#include "graph/runtime/context_state.h"

typedef struct scope {
    graph_context *context;
    struct allocation *allocations;
} scope;

static inline scope scope_open(graph_context *context) {
    return (scope){.context = context};
}

/* Frees all of a scope. The scope may itself lie in that memory. */
void scope_close(scope *owner);

/* Closes the scope and returns `status`, as in `return scope_finish(&scratch, worker(...))`. */
MUST_USE graph_status scope_finish(scope *owner, graph_status status);

/* Points `*pointer` at `count` uninitialised elements, never NULL. NEW takes the open device's
 * memory, under the limit; NEW_HOST takes host memory, and needs no open device. */
#define NEW(owner, pointer, count) scope_new(owner, pointer, count, sizeof **(pointer))
#define NEW_ZEROED(owner, pointer, count)                                                          \
    scope_new_zeroed(owner, pointer, count, sizeof **(pointer))
#define NEW_HOST(owner, pointer, count) scope_new_host(owner, pointer, count, sizeof **(pointer))
MUST_USE graph_status scope_new(scope *owner, void *pointer, int64_t count, size_t size);
MUST_USE graph_status scope_new_zeroed(scope *owner, void *pointer, int64_t count, size_t size);
MUST_USE graph_status scope_new_host(scope *owner, void *pointer, int64_t count, size_t size);

/* Points `*pointer` at a copy on the host of `count` elements of the open device's memory. */
#define NEW_HOST_COPY(owner, pointer, from, count)                                                 \
    scope_new_host_copy(owner, pointer, from, count, sizeof **(pointer))
MUST_USE graph_status scope_new_host_copy(scope *owner, void *pointer, const void *from,
                                          int64_t count, size_t size);

/* Resizes host memory, keeping its contents. `*pointer` may be NULL, and stays on failure. */
#define RESIZE_HOST(owner, pointer, count)                                                         \
    scope_resize_host(owner, pointer, count, sizeof **(pointer))
MUST_USE graph_status scope_resize_host(scope *owner, void *pointer, int64_t count, size_t size);

/* How many more bytes NEW could take, up to `wanted`. */
int64_t memory_room(graph_context *context, int64_t wanted);

/* Fails at once if NEW could not take `bytes` more for `what`. The message ends in `remedy`. */
MUST_USE graph_status memory_check_room(graph_context *context, double bytes, const char *what,
                                        const char *remedy);

/* Frees one allocation early. Does nothing if the scope does not own `data`. */
void scope_free(scope *owner, const void *data);

/* Hands one allocation, or all of them, to another scope of the same context. */
void scope_move(scope *from, scope *to, const void *data);
void scope_move_all(scope *from, scope *to);
