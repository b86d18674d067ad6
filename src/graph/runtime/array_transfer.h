/* Checks callers' arrays, and moves them into and out of the back end's memory. */
#pragma once

#include "graph/runtime/memory.h"

#include <graph/array.h>

#include <stdbool.h>

/* Whether the elements are adjacent, row after row. */
bool array_is_packed(const graph_array *array);

/* Whether the array is packed, of `type` and on the context's device, and so needs no copy. */
bool array_is_borrowable(const graph_context *context, const graph_array *array, graph_type type);

/* Views `count` rows from `first`. */
graph_array array_rows(const graph_array *array, int64_t first, int64_t count);

/* Fails unless `array`, the argument called `name`, is well formed and the context can reach it. */
MUST_USE graph_status array_check(graph_context *context, const graph_array *array,
                                  const char *name);

/* Checks a caller's vector, which must have `count` elements unless that is negative. */
MUST_USE graph_status array_check_vector(graph_context *context, const graph_array *array,
                                         int64_t count, const char *name);

/* Points `*pointer` at a checked array's elements, packed and of `type`, in the back end's memory.
 * That is the array itself if `borrow` is set and it is borrowable, and else a copy in `keep`. */
MUST_USE graph_status array_import(scope *keep, const graph_array *array, graph_type type,
                                   bool borrow, const char *name, void *pointer);

/* Points `*pointer` at a packed copy on the host of a checked array, converted to `type`. */
MUST_USE graph_status array_export(scope *keep, const graph_array *array, graph_type type,
                                   const char *name, void *pointer);

/* A result for a caller's vector, which may be NULL, is written in two steps. The first checks the
 * vector, and points `*pointer` at it if it is borrowable, or else at `count` new elements of
 * `type`. The second copies those to it. */
MUST_USE graph_status array_output(scope *scratch, const graph_array *vector, int64_t count,
                                   graph_type type, const char *name, void *pointer);
MUST_USE graph_status array_deliver(graph_context *context, const void *data, graph_type type,
                                    const graph_array *vector, const char *name);

/* A view of an array that a store or result may lack: empty if `data` is NULL. */
static inline graph_array array_view(const void *data, int64_t count, graph_type type,
                                     int32_t device) {
    return graph_array_vector(data, data ? count : 0, type, device);
}

/* graph_array_copy for checked arrays, inside a call. */
MUST_USE graph_status array_copy(graph_context *context, const graph_array *from,
                                 const graph_array *to, const char *name);
