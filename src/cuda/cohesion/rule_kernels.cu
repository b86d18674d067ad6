/* The kernels that this topic makes from its rules. */
#include "cuda/cohesion/kernels.h"
#include "cuda/sparse/frontier.cuh"

COHESION_STEPS(STEP_KERNEL)
COHESION_REDUCTIONS(REDUCTION_KERNEL)
COHESION_VERTEX_MAPS(VERTEX_MAP_KERNEL)
COHESION_EDGE_MAPS(EDGE_MAP_KERNEL)
