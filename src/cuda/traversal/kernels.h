/* The kernels of this topic. */
#pragma once

#include "cuda/sparse/frontier.h"
#include "graph/traversal/rules/steps.h"

DECLARE_FRONTIER_KERNEL(pull_level, pull_job)
TRAVERSAL_STEPS(DECLARE_STEP_KERNEL)
TRAVERSAL_REDUCTIONS(DECLARE_REDUCTION_KERNEL)
TRAVERSAL_VERTEX_MAPS(DECLARE_FRONTIER_KERNEL)
TRAVERSAL_EDGE_MAPS(DECLARE_FRONTIER_KERNEL)
