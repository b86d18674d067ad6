/* The size thresholds of this topic, as X(name, default). See runtime/thresholds.h. */
#pragma once

#include "graph/runtime/thresholds.h"

#define SPARSE_THRESHOLDS(X)                                                                       \
    /* cuSPARSE takes 32-bit offsets, so larger matrices are transposed by sorting. */             \
    X(cusparse_entries, INT32_MAX)                                                                 \
    /* An edge map returns after this many rounds, so that a kernel ends within a second. */       \
    X(edge_map_rounds, 4096)

enum {
    SPARSE_THRESHOLDS(THRESHOLD_DEFAULT)
};
