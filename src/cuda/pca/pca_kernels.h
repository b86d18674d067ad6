/* The arguments of the kernels that multiply sparse rows in float64. */
#ifndef GRAPH_SRC_CUDA_PCA_PCA_KERNELS_H
#define GRAPH_SRC_CUDA_PCA_PCA_KERNELS_H

#include "cuda/pca/kernels.h"
#include "graph/pca/rules/pca.h"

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

#endif
