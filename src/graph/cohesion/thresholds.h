/* The size thresholds of this topic, as X(name, default). See runtime/thresholds.h. */
#pragma once

#include "graph/runtime/thresholds.h"

#define COHESION_THRESHOLDS(X)                                                                     \
    /* Triangles are counted in batches of about this many edges, with progress between them. */   \
    X(triangle_batch_cpu, 1 << 21)                                                                 \
    X(triangle_batch_gpu, 1 << 26)

enum {
    COHESION_THRESHOLDS(THRESHOLD_DEFAULT)
};
