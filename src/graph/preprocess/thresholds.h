/* The size thresholds of this topic, as X(name, default). See runtime/thresholds.h. */
#pragma once

#include "graph/runtime/thresholds.h"

#define PREPROCESS_THRESHOLDS(X)                                                                   \
    /* If not 0, how many columns one item sums when the moments are measured. */                  \
    X(moment_slice, 0)                                                                             \
    /* The least mean length of sparse rows at which a GPU's whole block sums each row. */         \
    X(moment_long_row, 256)                                                                        \
    /* For contrast.c: the values copied to the host at a time, and the sums held there. The       \
     * second also limits a batch of markers.c. */                                                 \
    X(contrast_values, 1 << 22)                                                                    \
    X(contrast_sums, 1 << 24)

enum {
    PREPROCESS_THRESHOLDS(THRESHOLD_DEFAULT)
};
