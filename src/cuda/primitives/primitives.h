/* Sorts and prefix sums on a context's stream, with counted memory. */
#ifndef GRAPH_SRC_CUDA_PRIMITIVES_PRIMITIVES_H
#define GRAPH_SRC_CUDA_PRIMITIVES_PRIMITIVES_H

#include "cuda/primitives/cub_calls.h"
#include "cuda/runtime/launch.h"

MUST_USE graph_status gpu_sort_buffers(scope *scratch, int64_t count, bool with_values,
                                       sort_buffers *out);

/* Stable. */
MUST_USE graph_status gpu_sort(scope *scratch, sort_buffers *buffers, int64_t count,
                               sort_order order);

/* Turns the `count` lengths after offsets[0], which must be 0, into offsets. There are fewer than
 * 2^31. Unless `total` is NULL, it waits and reads the last offset. */
MUST_USE graph_status gpu_sum_lengths(scope *scratch, int64_t *offsets, int64_t count,
                                      int64_t *total);

#endif
