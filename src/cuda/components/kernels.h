/* The kernels of this topic. */
#ifndef GRAPH_SRC_CUDA_COMPONENTS_KERNELS_H
#define GRAPH_SRC_CUDA_COMPONENTS_KERNELS_H

#include "cuda/runtime/kernel.h"

/* clang-format off */
#define COMPONENTS_KERNELS(X) \
    X(link_entries) X(flatten_trees) X(list_roots) X(rank_roots) \
    X(pair_labels) X(first_of_runs) X(mark_labels) X(renumber_labels)
/* clang-format on */

COMPONENTS_KERNELS(DECLARE_KERNEL)

#endif
