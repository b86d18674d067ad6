/* The kernels of this topic's steps. */
#include "cuda/community/kernels.h"
#include "cuda/runtime/grid.cuh"

COMMUNITY_STEPS(STEP_KERNEL)
