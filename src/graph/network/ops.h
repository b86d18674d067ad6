/* The operations that making networks and subgraphs asks of a back end. */
#pragma once

#include "graph/network/rules/steps.h"
#include "graph/runtime/backend.h"

typedef struct network_ops {
    /* Sets the `marks`, which start as 0, and writes each word's count of bits to ranks[word + 1].
     */
    graph_status (*mark_entries)(graph_context *context, const selection_job *job);
    NETWORK_STEPS(STEP_OPERATION)
    NETWORK_REDUCTIONS(REDUCTION_OPERATION)
} network_ops;
