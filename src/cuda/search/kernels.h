/* The kernels of this topic. */
#ifndef GRAPH_SRC_CUDA_SEARCH_KERNELS_H
#define GRAPH_SRC_CUDA_SEARCH_KERNELS_H

#include "cuda/runtime/kernel.h"
#include "graph/search/rules/steps.h"

/* clang-format off */
/* A product has a kernel for each number of columns that stays in registers, and one for more. */
#define ALL_COLUMNS(X, name) \
    X(name##_16) X(name##_32) X(name##_48) X(name##_64) X(name##_80) X(name##_96) X(name##_112) \
    X(name##_128) X(name##_wide)

#define SEARCH_KERNELS(X) \
    X(pack_product) ALL_COLUMNS(X, filter_product) X(filter_square) X(filter_weighted_square) \
    X(filter_absolute) X(filter_largest) X(filter_canberra) X(filter_unequal) X(filter_exact) \
    X(filter_sparse) X(evaluate) X(keep_best) X(find_lists) X(rank_keys) \
    X(fill_dense) X(fill_sparse) \
    X(pack_product_float64) X(filter_exact_float64) X(evaluate_float64) X(fill_dense_float64) \
    X(fill_sparse_float64) \
    X(key_ivf_lists) X(select_ivf_lists) ALL_COLUMNS(X, filter_visits)
/* clang-format on */

SEARCH_KERNELS(DECLARE_KERNEL)
SEARCH_STEPS(DECLARE_STEP_KERNEL)

#endif
