/* Brings a caller's arrays to the host, for calls that open a device only if the arrays need it. */
#pragma once

#include "graph/runtime/call.h"

#include <graph/array.h>

static inline bool is_on_device(const graph_array *array) {
    return array && array->device != GRAPH_HOST;
}

/* Uses call_begin if a device is open or `needs_device`, and otherwise call_begin_host. */
MUST_USE graph_status call_begin_for(graph_context *context, call *frame, bool needs_device);

/* Checks the argument called `name`, and gives it as a contiguous host array of `type`. That is the
 * array itself if possible, and otherwise a copy in `owner`. */
MUST_USE graph_status array_fetch(scope *owner, const graph_array *array, graph_type type,
                                  const char *name, graph_array *out);
