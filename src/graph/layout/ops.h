/* The operations that the layout asks of a back end. */
#pragma once

#include "graph/layout/rules/steps.h"
#include "graph/runtime/backend.h"

typedef struct layout_ops {
    /* Moves each vertex by its samples in turn. A sample's forces are all taken at one position,
     * and added up in order: the attraction, and then the repulsions. */
    graph_status (*run_epoch)(graph_context *context, const epoch_job *job, int dimensions);
    LAYOUT_STEPS(STEP_OPERATION)
} layout_ops;
