/* The size thresholds of this topic, as X(name, default). See runtime/thresholds.h. */
#pragma once

#include "graph/runtime/thresholds.h"

#define COMPONENTS_THRESHOLDS(X)                                                                   \
    /* The parallel stages of strong components give up after this many rounds, and one more for   \
     * each `strong_round_entries` entries. Tarjan's algorithm is quicker on so deep a graph. */   \
    X(strong_rounds, 64)                                                                           \
    X(strong_round_entries, 1024)

enum {
    COMPONENTS_THRESHOLDS(THRESHOLD_DEFAULT)
};
