/* The kernels of this topic. */
#ifndef GRAPH_SRC_CUDA_SPARSE_KERNELS_H
#define GRAPH_SRC_CUDA_SPARSE_KERNELS_H

#include "cuda/runtime/kernel.h"
#include "graph/sparse/rules/steps.h"

/* clang-format off */
#define SPARSE_KERNELS(X) \
    X(find_bad_index) X(find_bad_value) X(find_bad_offset) X(find_noncanonical_row) \
    X(survey_values) X(count_asymmetry) X(count_loops) X(sum_rows) X(expand_rows) \
    X(make_keys) X(count_runs) X(merge_runs) X(find_offsets)
/* clang-format on */

SPARSE_KERNELS(DECLARE_KERNEL)
SPARSE_STEPS(DECLARE_STEP_KERNEL)

#endif
