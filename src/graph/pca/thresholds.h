/* The size thresholds of this topic, as X(name, default). See runtime/thresholds.h. */
#pragma once

#include "graph/runtime/thresholds.h"

#define PCA_THRESHOLDS(X)                                                                          \
    /* The most dense elements that are centred at a time. */                                      \
    X(pca_panel_elements, INT32_MAX)                                                               \
    /* The largest order of a Gram matrix that is solved directly, without iteration. */           \
    X(pca_direct_order, 1024)                                                                      \
    /* The largest order of a Gram matrix that is formed at all, and of one of sparse rows. Above  \
     * about 25,000, the workspace of cuSOLVER's syevd overflows its 32-bit size. */               \
    X(pca_gram_order, 24576)                                                                       \
    X(pca_sparse_order, 4096)                                                                      \
    /* The least order at which the direct solver tries a float32 Gram matrix first, on the CPU.   \
     */                                                                                            \
    X(pca_float32_order, 256)                                                                      \
    /* If 0, the Lanczos method is never tried. */                                                 \
    X(pca_lanczos, 1)                                                                              \
    /* The most rounds of subspace iteration, and of the Lanczos method. */                        \
    X(pca_rounds, 60)                                                                              \
    /* If 0, the low-precision Gram matrix is never tried. */                                      \
    X(pca_low_precision, 1)

enum {
    PCA_THRESHOLDS(THRESHOLD_DEFAULT)
};
