/* The kernels of this topic. */
#ifndef GRAPH_SRC_CUDA_COMMUNITY_KERNELS_H
#define GRAPH_SRC_CUDA_COMMUNITY_KERNELS_H

#include "cuda/runtime/kernel.h"

/* clang-format off */
/* A kernel that sums weights comes with 32-bit and with 64-bit sums. */
#define BOTH_WIDTHS(X, name) X(name##_32) X(name##_64)

#define COMMUNITY_KERNELS(X) \
    X(sum_volumes) X(sum_inside) X(sum_squares) X(list_edges) X(list_loops) \
    X(classify_rows) X(list_all_rows) X(next_round) X(review_moves) \
    BOTH_WIDTHS(X, move_thread) BOTH_WIDTHS(X, move_lanes) BOTH_WIDTHS(X, move_warp) \
    BOTH_WIDTHS(X, move_block) BOTH_WIDTHS(X, move_large) BOTH_WIDTHS(X, move_mixed) \
    BOTH_WIDTHS(X, move_hub_gather) BOTH_WIDTHS(X, move_hub_choose) X(move_hub_activate) \
    X(key_members) X(measure_members) X(measure_groups) \
    BOTH_WIDTHS(X, contract_lanes) BOTH_WIDTHS(X, contract_warp) \
    BOTH_WIDTHS(X, contract_block) BOTH_WIDTHS(X, contract_large) \
    BOTH_WIDTHS(X, contract_hub_gather) BOTH_WIDTHS(X, contract_hub_write)
/* clang-format on */

COMMUNITY_KERNELS(DECLARE_KERNEL)

#endif
