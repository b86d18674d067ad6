/* The operations that breadth-first search and shortest paths ask of a back end. */
#pragma once

#include "graph/sparse/ops.h"
#include "graph/traversal/rules/steps.h"

typedef struct traversal_ops {
    /* One round, which links each vertex that is not reached to the least reached vertex that has
     * an edge to it. Those that find one are the next frontier. */
    graph_status (*pull_level)(graph_context *context, const pull_job *job, frontier *front);
    TRAVERSAL_STEPS(STEP_OPERATION)
    TRAVERSAL_REDUCTIONS(REDUCTION_OPERATION)
    TRAVERSAL_VERTEX_MAPS(VERTEX_MAP_OPERATION)
    TRAVERSAL_EDGE_MAPS(EDGE_MAP_OPERATION)
} traversal_ops;
