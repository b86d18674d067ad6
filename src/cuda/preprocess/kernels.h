/* The kernels of this topic. */
#ifndef GRAPH_SRC_CUDA_PREPROCESS_KERNELS_H
#define GRAPH_SRC_CUDA_PREPROCESS_KERNELS_H

#include "cuda/runtime/kernel.h"
#include "graph/preprocess/rules/steps.h"

#define PREPROCESS_KERNELS(X) X(count_occurrences)

PREPROCESS_KERNELS(DECLARE_KERNEL)
PREPROCESS_STEPS(DECLARE_STEP_KERNEL)

#endif
