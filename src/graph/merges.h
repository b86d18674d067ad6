/* Merges communities until no two of them gain by it. */
#ifndef GRAPH_SRC_MERGES_H
#define GRAPH_SRC_MERGES_H

#include "graph/level.h"

/* A merge gains the weight between two communities, less `penalty` times the product of their
 * volumes. `merged` is NULL if none gains, and else new labels with gaps, in `keep`. */
MUST_USE graph_status merge_communities(scope *keep, const level *graph, labelling communities,
                                        double penalty, int32_t **merged);

#endif
