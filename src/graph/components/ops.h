/* The operations on components and other partitions that the drivers ask of a back end. */
#ifndef GRAPH_SRC_COMPONENTS_OPS_H
#define GRAPH_SRC_COMPONENTS_OPS_H

#include "graph/runtime/backend.h"
#include "graph/sparse/rules/sparse.h"

/* A group's root is its smallest member. */
typedef struct components_ops {
    /* The roots of the components along non-zero entries whose ends agree in both label arrays.
     * Either may be NULL, and labels are below the number of rows. If `symmetric`, the entries
     * below the diagonal are enough. */
    graph_status (*connect)(graph_context *context, const csr_view *graph, bool symmetric,
                            const int32_t *labels, const int32_t *other_labels, int32_t *roots);
    /* The roots of the groups of equal labels. */
    graph_status (*find_roots)(scope *scratch, const int64_t *labels, int64_t vertices,
                               int32_t *roots);
    /* Turns roots into the labels of a graph_partition, in place. */
    graph_status (*rank)(scope *scratch, int32_t *labels, int64_t vertices, int64_t *count);
    /* Closes the gaps in labels below `*count`, in place and keeping their order. */
    graph_status (*compact)(scope *scratch, int32_t *labels, int64_t vertices, int64_t *count);
} components_ops;

#endif
