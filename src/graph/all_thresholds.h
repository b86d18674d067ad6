/* The thresholds of every topic, for the tests. */
#pragma once

#include "graph/community/thresholds.h"
#include "graph/neighbors/thresholds.h"
#include "graph/pca/thresholds.h"
#include "graph/preprocess/thresholds.h"
#include "graph/runtime/thresholds.h"
#include "graph/search/thresholds.h"
#include "graph/sparse/thresholds.h"

#define ALL_THRESHOLDS(X)                                                                          \
    RUNTIME_THRESHOLDS(X)                                                                          \
    SPARSE_THRESHOLDS(X)                                                                           \
    SEARCH_THRESHOLDS(X)                                                                           \
    PREPROCESS_THRESHOLDS(X)                                                                       \
    PCA_THRESHOLDS(X)                                                                              \
    COMMUNITY_THRESHOLDS(X)                                                                        \
    NEIGHBORS_THRESHOLDS(X)
