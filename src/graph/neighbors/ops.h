/* The operations that neighbour graphs and the classifier ask of a back end. */
#ifndef GRAPH_SRC_NEIGHBORS_OPS_H
#define GRAPH_SRC_NEIGHBORS_OPS_H

#include "graph/neighbors/rules/steps.h"
#include "graph/runtime/backend.h"

typedef struct neighbors_ops {
    NEIGHBORS_STEPS(STEP_OPERATION)
} neighbors_ops;

#endif
