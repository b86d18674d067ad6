/* The fields of a graph_partition, and functions that make labels for its vertices. */
#pragma once

#include "graph/runtime/call.h"
#include "graph/sparse/rules/sparse.h"

#include <graph/partition.h>

/* Each level is a fraction of the one below, so 2^31 vertices need far fewer levels than this. */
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
    /* The partitions for any further resolutions. This partition's scope owns their memory. */
    struct graph_partition *others;
    int64_t other_count;
    int32_t device;
    int32_t level_count;
    labelling levels[MAX_LEVELS];
};

/* Makes the call's result, with no levels yet. */
MUST_USE graph_status partition_new(call *frame, int64_t vertices, graph_partition **out);

/* Labels the components that components_ops.connect finds, largest first, in `keep`. */
MUST_USE graph_status labels_connect(scope *keep, const csr_view *graph, bool symmetric,
                                     const int32_t *labels, const int32_t *other_labels,
                                     labelling *out);

/* Reads a caller's labels, and gives each vertex the smallest member of its group, in `keep`. */
MUST_USE graph_status labels_import(scope *keep, const graph_array *labels, int64_t vertices,
                                    const char *name, int32_t **roots);

/* Gives each vertex of a graph on the host the smallest member of its strong component. */
MUST_USE graph_status tarjan_roots(scope *scratch, const csr_view *graph, int32_t *roots);
