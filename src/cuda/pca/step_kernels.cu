/* The kernels of this topic's steps. */
#include "cuda/pca/kernels.h"
#include "cuda/runtime/grid.cuh"

PCA_STEPS(STEP_KERNEL)
