/* The size thresholds of this topic, as X(name, default). See runtime/thresholds.h. */
#pragma once

#include "graph/runtime/thresholds.h"

#define NEIGHBORS_THRESHOLDS(X)                                                                    \
    /* The wedges in a batch of snn: enough to fill a GPU, in 128 MiB. */                          \
    X(snn_wedges, 1 << 23)                                                                         \
    /* How many elements of a dense matrix of probabilities are made at a time. */                 \
    X(probability_elements, 1 << 22)

enum {
    NEIGHBORS_THRESHOLDS(THRESHOLD_DEFAULT)
};
