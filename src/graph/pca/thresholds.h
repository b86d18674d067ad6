/* The size thresholds of this topic, as X(name, default). See runtime/thresholds.h. */
#ifndef GRAPH_SRC_PCA_THRESHOLDS_H
#define GRAPH_SRC_PCA_THRESHOLDS_H

#include "graph/runtime/thresholds.h"

#define PCA_THRESHOLDS(X)                                                                          \
    /* PCA's paths agree only to its tolerance. These cap the values that are centred at a time,   \
     * the order that is solved outright, that of any Gram matrix and of a sparse one, and the     \
     * rounds of iteration. A `pca_draft` of 0 passes over the draft in low precision. */          \
    X(pca_panel_cells, INT32_MAX)                                                                  \
    X(pca_direct_order, 1024)                                                                      \
    X(pca_gram_order, 1 << 15)                                                                     \
    X(pca_sparse_order, 4096)                                                                      \
    X(pca_rounds, 60)                                                                              \
    X(pca_draft, 1)

enum {
    PCA_THRESHOLDS(THRESHOLD_DEFAULT)
};

#endif
