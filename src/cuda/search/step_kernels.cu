/* The kernels of this topic's steps. */
#include "cuda/runtime/grid.cuh"
#include "cuda/search/kernels.h"

SEARCH_STEPS(STEP_KERNEL)
SEARCH_REDUCTIONS(REDUCTION_KERNEL)
