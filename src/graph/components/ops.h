/* The operations on components and other partitions that the drivers ask of a back end. */
#pragma once

#include "graph/components/rules/steps.h"
#include "graph/sparse/ops.h"

/* A group's root is its smallest member. */
typedef struct components_ops {
    /* Gives each vertex the root of its component, following only non-zero entries whose ends agree
     * in both arrays of labels. Either array may be NULL, and labels are below the number of rows.
     * If `symmetric`, the entries below the diagonal are enough. */
    graph_status (*connect)(graph_context *context, const csr_view *graph, bool symmetric,
                            const int32_t *labels, const int32_t *other_labels, int32_t *roots);
    /* Gives each vertex the root of the group of vertices that have its label. */
    graph_status (*find_roots)(scope *scratch, const int64_t *labels, int64_t vertices,
                               int32_t *roots);
    /* Replaces roots by labels from 0, largest group first, with ties to the smaller root. */
    graph_status (*rank)(scope *scratch, int32_t *labels, int64_t vertices, int64_t *count);
    /* Renumbers labels below `*count` without gaps, keeping their order, and updates `*count`. */
    graph_status (*compact)(scope *scratch, int32_t *labels, int64_t vertices, int64_t *count);
    COMPONENTS_STEPS(STEP_OPERATION)
    COMPONENTS_REDUCTIONS(REDUCTION_OPERATION)
    COMPONENTS_VERTEX_MAPS(VERTEX_MAP_OPERATION)
    COMPONENTS_EDGE_MAPS(EDGE_MAP_OPERATION)
} components_ops;
