/* CUB's sorts and prefix sums on a context's stream, with workspace from a scope. */
#pragma once

#include "cuda/primitives/cub_calls.h"
#include "cuda/runtime/launch.h"

MUST_USE graph_status gpu_sort_buffers(scope *scratch, int64_t count, bool with_values,
                                       sort_buffers *out);

/* A stable radix sort. */
MUST_USE graph_status gpu_sort(scope *scratch, sort_buffers *buffers, int64_t count,
                               sort_order order);

/* Implements primitives_ops.sum_lengths. */
MUST_USE graph_status gpu_sum_lengths(scope *scratch, int64_t *offsets, int64_t count,
                                      int64_t *total);
