/* The operations that core numbers and triangles ask of a back end. */
#pragma once

#include "graph/cohesion/rules/steps.h"
#include "graph/sparse/ops.h"

typedef struct cohesion_ops {
    /* Adds each triangle of `upward` to the counts of its three vertices, and reports progress. */
    graph_status (*count_triangles)(scope *scratch, const triangles_job *job);
    COHESION_STEPS(STEP_OPERATION)
    COHESION_REDUCTIONS(REDUCTION_OPERATION)
    COHESION_VERTEX_MAPS(VERTEX_MAP_OPERATION)
    COHESION_EDGE_MAPS(EDGE_MAP_OPERATION)
} cohesion_ops;

/* How many vertices make a batch of about `edges` edges. */
static inline int64_t triangle_batch(const csr_view *upward, int64_t edges) {
    return max64(1, divide_up(upward->rows, upward->entries / max64(1, edges) + 1));
}
