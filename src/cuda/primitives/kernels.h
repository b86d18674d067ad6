/* The kernels that gather, scatter and sum by label, and their arguments. */
#pragma once

#include "cuda/runtime/kernel.h"

typedef struct gather_args {
    const int32_t *table;
    const int32_t *keys;
    int64_t count;
    int32_t *out;
} gather_args;

typedef struct scatter_args {
    int32_t *table;
    const int32_t *keys;
    int64_t count;
    const int32_t *values;
} scatter_args;

typedef struct sum_by_label_args {
    const int32_t *labels;
    const int64_t *amounts; /* NULL: 1 for each vertex */
    int64_t vertices;
    int64_t *sums;
} sum_by_label_args;

#define PRIMITIVES_KERNELS(X) X(gather) X(scatter) X(sum_by_label)

PRIMITIVES_KERNELS(DECLARE_KERNEL)
