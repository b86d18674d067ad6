/* The kernels of this topic. */
#ifndef GRAPH_SRC_CUDA_NEIGHBORS_KERNELS_H
#define GRAPH_SRC_CUDA_NEIGHBORS_KERNELS_H

#include "cuda/runtime/kernel.h"
#include "graph/neighbors/rules/steps.h"

NEIGHBORS_STEPS(DECLARE_STEP_KERNEL)

#endif
