/* The steps of neighbour graphs and the classifier on the GPU. */
#include "cuda/neighbors/kernels.h"
#include "cuda/runtime/launch.h"
#include "graph/neighbors/ops.h"

NEIGHBORS_STEPS(CUDA_STEP)

const neighbors_ops cuda_neighbors_ops = {NEIGHBORS_STEPS(STEP_ENTRY)};

const kernel *const neighbors_kernels[] = {NEIGHBORS_STEPS(STEP_KERNEL_ENTRY) NULL};
