/* The size thresholds of this topic, as X(name, default). See runtime/thresholds.h. */
#pragma once

#include "graph/runtime/thresholds.h"

#define CENTRALITY_THRESHOLDS(X)                                                                   \
    /* Betweenness on a GPU works on as many sources at once as fit in this many MiB. */           \
    X(betweenness_batch_mib, 8192)                                                                 \
    /* And on no more than this many. */                                                           \
    X(betweenness_batch_sources, 1 << 16)

enum {
    CENTRALITY_THRESHOLDS(THRESHOLD_DEFAULT)
};
