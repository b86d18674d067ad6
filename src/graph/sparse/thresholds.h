/* The size thresholds of this topic, as X(name, default). See runtime/thresholds.h. */
#pragma once

#include "graph/runtime/thresholds.h"

#define SPARSE_THRESHOLDS(X)                                                                       \
    /* cuSPARSE takes 32-bit offsets, so larger matrices are transposed by sorting. */             \
    X(cusparse_entries, INT32_MAX)

enum {
    SPARSE_THRESHOLDS(THRESHOLD_DEFAULT)
};
