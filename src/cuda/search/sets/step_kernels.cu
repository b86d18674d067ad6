/* The kernels of the steps and reductions for rows that are sets. */
#include "cuda/runtime/grid.cuh"
#include "cuda/search/sets/kernels.h"

SETS_STEPS(STEP_KERNEL)
SETS_REDUCTIONS(REDUCTION_KERNEL)
