/* The kernels of this topic. */
#pragma once

#include "cuda/runtime/kernel.h"
#include "graph/network/rules/steps.h"

DECLARE_KERNEL(mark_entries)
NETWORK_STEPS(DECLARE_STEP_KERNEL)
NETWORK_REDUCTIONS(DECLARE_REDUCTION_KERNEL)
