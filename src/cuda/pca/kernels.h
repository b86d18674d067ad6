/* PCA's kernels, and their arguments. */
#pragma once

#include "cuda/runtime/kernel.h"
#include "graph/pca/rules/steps.h"

typedef struct sparse_product_args {
    shifted_csr matrix;
    const double *dense;
    int64_t width;
    double *out;
} sparse_product_args;

typedef struct sparse_gram_args {
    shifted_csr matrix;
    shifted_csr transpose;
    double *scales; /* a power of two for each column */
    double *gram;   /* holds integers until it is unscaled */
} sparse_gram_args;

#define PCA_KERNELS(X)                                                                             \
    X(sum_sparse_column)                                                                           \
    X(multiply_sparse)                                                                             \
    X(multiply_sparse_vector) X(scale_gram_columns) X(add_gram_pairs) X(unscale_gram)

PCA_KERNELS(DECLARE_KERNEL)
PCA_STEPS(DECLARE_STEP_KERNEL)
