/* The sources of personalised PageRank and of sampled betweenness. */
#pragma once

#include "graph/runtime/memory.h"

#include <graph/centrality.h>

/* Distinct vertices in ascending order, on the host. */
typedef struct source_list {
    int64_t count;
    int32_t *vertices; /* NULL: every vertex */
    double *shares;    /* from sources_read; they sum to 1 */
} source_list;

/* Checks a caller's sources among `vertices`, and merges repeats. `weights` may be NULL. */
MUST_USE graph_status sources_read(scope *keep, int64_t vertices, const graph_array *sources,
                                   const graph_array *weights, source_list *out);

/* The sources that the options of betweenness ask for. */
MUST_USE graph_status betweenness_choose_sources(scope *keep, int64_t vertices,
                                                 const graph_betweenness_options *options,
                                                 source_list *out);
