/* The size thresholds of this topic, as X(name, default). See runtime/thresholds.h. */
#pragma once

#include "graph/runtime/thresholds.h"

#define TRAVERSAL_THRESHOLDS(X)                                                                    \
    /* A level is pulled if its edges are more than the graph's size over this number. */          \
    X(pull_ratio, 32)                                                                              \
    /* A bucket of shortest paths is this many typical lengths wide, over the square of the mean   \
     * degree. A GPU needs wide buckets to be kept busy, and a CPU gains by repeating less. */     \
    X(bucket_width_cpu, 32)                                                                        \
    X(bucket_width_gpu, 256)

enum {
    TRAVERSAL_THRESHOLDS(THRESHOLD_DEFAULT)
};
