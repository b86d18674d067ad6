/* The kernels that this topic makes from its rules. */
#include "cuda/centrality/kernels.h"
#include "cuda/sparse/spmv.cuh"

CENTRALITY_STEPS(STEP_KERNEL)
CENTRALITY_REDUCTIONS(REDUCTION_KERNEL)
CENTRALITY_SPMVS(SPMV_KERNEL)
