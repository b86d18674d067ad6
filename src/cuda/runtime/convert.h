/* The kernel that copies an array to another type or layout. */
#pragma once

#include "cuda/runtime/kernel.h"

#include <graph/array.h>

typedef struct convert_args {
    graph_array from;
    graph_array to;
    int64_t *misfit;
} convert_args;

DECLARE_KERNEL(convert)
