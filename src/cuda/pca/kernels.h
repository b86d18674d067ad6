/* The kernels of this topic. */
#ifndef GRAPH_SRC_CUDA_PCA_KERNELS_H
#define GRAPH_SRC_CUDA_PCA_KERNELS_H

#include "cuda/runtime/kernel.h"
#include "graph/pca/rules/steps.h"

/* clang-format off */
#define PCA_KERNELS(X) \
    X(multiply_sparse) X(scale_gram_columns) X(add_gram_pairs) X(unscale_gram)
/* clang-format on */

PCA_KERNELS(DECLARE_KERNEL)
PCA_STEPS(DECLARE_STEP_KERNEL)

#endif
