/* The thresholds of every topic, for the tests. */
#pragma once

#include "graph/centrality/thresholds.h"
#include "graph/cohesion/thresholds.h"
#include "graph/community/thresholds.h"
#include "graph/components/thresholds.h"
#include "graph/neighbors/thresholds.h"
#include "graph/pca/thresholds.h"
#include "graph/preprocess/thresholds.h"
#include "graph/runtime/thresholds.h"
#include "graph/search/thresholds.h"
#include "graph/sparse/thresholds.h"
#include "graph/traversal/thresholds.h"

#define ALL_THRESHOLDS(X)                                                                          \
    RUNTIME_THRESHOLDS(X)                                                                          \
    SPARSE_THRESHOLDS(X)                                                                           \
    TRAVERSAL_THRESHOLDS(X)                                                                        \
    COMPONENTS_THRESHOLDS(X)                                                                       \
    COHESION_THRESHOLDS(X)                                                                         \
    CENTRALITY_THRESHOLDS(X)                                                                       \
    SEARCH_THRESHOLDS(X)                                                                           \
    PREPROCESS_THRESHOLDS(X)                                                                       \
    PCA_THRESHOLDS(X)                                                                              \
    COMMUNITY_THRESHOLDS(X)                                                                        \
    NEIGHBORS_THRESHOLDS(X)
