/* The kernels of this topic. */
#pragma once

#include "cuda/runtime/kernel.h"
#include "graph/neighbors/rules/steps.h"

NEIGHBORS_STEPS(DECLARE_STEP_KERNEL)
