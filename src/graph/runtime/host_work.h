/* Lets a call run the CPU's operations on data that stays on the host, whatever its own device is.
 *
 *     scope host;
 *     TRY(host_open(context, &host));
 *     return host_finish(context, &host, worker(&host, ...));
 *
 * The scope has a CPU context of its own, with the caller's threads and no memory limit. */
#pragma once

#include "graph/runtime/memory.h"

MUST_USE graph_status host_open(graph_context *context, scope *host);

/* Closes the scope and its context, passes on any message, and returns `status`. */
MUST_USE graph_status host_finish(graph_context *context, scope *host, graph_status status);

/* Hands one allocation of a host's scope to a scope of another context, as if NEW_HOST had made it
 * there. Does nothing if `host` does not own `data`. */
void host_hand_over(scope *host, scope *keep, const void *data);

/* The CPU context's view of `count` elements of the caller's device: a copy in `host`, unless that
 * device is the CPU. NULL stays NULL. */
#define HOST_VIEW(context, host, pointer, from, count)                                             \
    host_view(context, host, pointer, from, count, sizeof **(pointer))
MUST_USE graph_status host_view(graph_context *context, scope *host, void *pointer,
                                const void *from, int64_t count, size_t size);
