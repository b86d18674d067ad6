/* The kernels of this topic's steps. */
#include "cuda/runtime/grid.cuh"
#include "cuda/sparse/kernels.h"

SPARSE_STEPS(STEP_KERNEL)
