/* The size thresholds of this topic, as X(name, default). See runtime/thresholds.h. */
#ifndef GRAPH_SRC_PREPROCESS_THRESHOLDS_H
#define GRAPH_SRC_PREPROCESS_THRESHOLDS_H

#include "graph/runtime/thresholds.h"

#define PREPROCESS_THRESHOLDS(X)                                                                   \
    /* Not 0: the columns in a slice of a chunk of rows, whose moments one item sums. */           \
    X(moment_slice, 0)                                                                             \
    /* For distinctive columns: the values fetched at a time, and the sums held on the host. */    \
    X(contrast_values, 1 << 22)                                                                    \
    X(contrast_cells, 1 << 24)

enum {
    PREPROCESS_THRESHOLDS(THRESHOLD_DEFAULT)
};

#endif
