/* The kernels of this topic. */
#pragma once

#include "cuda/runtime/kernel.h"
#include "graph/preprocess/rules/steps.h"

#define PREPROCESS_KERNELS(X) X(count_occurrences) X(sum_long_rows)

PREPROCESS_KERNELS(DECLARE_KERNEL)
PREPROCESS_STEPS(DECLARE_STEP_KERNEL)
