/* The kernels of this topic. */
#pragma once

#include "cuda/runtime/kernel.h"
#include "graph/layout/rules/steps.h"

LAYOUT_STEPS(DECLARE_STEP_KERNEL)

DECLARE_KERNEL(move_in_plane)
DECLARE_KERNEL(move_in_space)
