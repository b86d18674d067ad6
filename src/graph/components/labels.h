/* The inside of a partition, and the labels that callers give. */
#ifndef GRAPH_SRC_COMPONENTS_LABELS_H
#define GRAPH_SRC_COMPONENTS_LABELS_H

#include "graph/runtime/call.h"
#include "graph/sparse/rules/sparse.h"

#include <graph/partition.h>

/* Levels shrink by a factor, so no graph of 2^31 vertices comes near this. */
enum {
    MAX_LEVELS = 64
};

typedef struct labelling {
    int32_t *labels;
    int64_t count;
} labelling;

struct graph_partition {
    scope memory;
    int64_t vertices;
    double resolution;
    double modularity;
    double quality;
    /* Those of the further resolutions of a list, whose memory is the first one's. */
    struct graph_partition *others;
    int64_t other_count;
    int32_t device;
    int32_t level_count;
    labelling levels[MAX_LEVELS];
};

/* Makes the call's result, with no levels yet. */
MUST_USE graph_status partition_new(call *frame, int64_t vertices, graph_partition **out);

/* Labels the components of `graph` as components_ops.connect finds them, in a new array in `keep`.
 */
MUST_USE graph_status labels_connect(scope *keep, const csr_view *graph, bool symmetric,
                                     const int32_t *labels, const int32_t *other_labels,
                                     labelling *out);

/* Reads a caller's labels, as the smallest member of each vertex's group, into `keep`. */
MUST_USE graph_status labels_import(scope *keep, const graph_array *labels, int64_t vertices,
                                    const char *name, int32_t **roots);

#endif
