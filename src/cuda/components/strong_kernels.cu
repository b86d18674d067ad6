/* The kernels of strong components, which are all made from rules. */
#include "cuda/components/kernels.h"
#include "cuda/sparse/frontier.cuh"

COMPONENTS_STEPS(STEP_KERNEL)
COMPONENTS_REDUCTIONS(REDUCTION_KERNEL)
COMPONENTS_VERTEX_MAPS(VERTEX_MAP_KERNEL)
COMPONENTS_EDGE_MAPS(EDGE_MAP_KERNEL)
