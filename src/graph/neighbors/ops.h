/* The operations that neighbour graphs and the classifier ask of a back end. */
#pragma once

#include "graph/neighbors/rules/steps.h"
#include "graph/runtime/backend.h"

typedef struct neighbors_ops {
    NEIGHBORS_STEPS(STEP_OPERATION)
} neighbors_ops;
