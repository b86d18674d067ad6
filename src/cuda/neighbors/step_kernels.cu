/* The kernels of this topic's steps. */
#include "cuda/neighbors/kernels.h"
#include "cuda/runtime/grid.cuh"

NEIGHBORS_STEPS(STEP_KERNEL)
