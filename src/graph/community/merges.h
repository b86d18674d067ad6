/* Merges communities until no two of them gain by it. */
#ifndef GRAPH_SRC_COMMUNITY_MERGES_H
#define GRAPH_SRC_COMMUNITY_MERGES_H

#include "graph/community/level.h"

/* Splits the groups of `labels` into connected communities, and merges those. A merge gains the
 * weight between two communities, less `penalty` times the product of their volumes. The result, in
 * `keep`, is numbered as in a graph_partition. `inside` is twice the weight inside its communities.
 * The level is a finest one, with at least one edge. */
MUST_USE graph_status merge_communities(scope *keep, const level *graph, const int32_t *labels,
                                        double penalty, labelling *out, int64_t *inside);

#endif
