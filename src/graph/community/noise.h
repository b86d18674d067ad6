/* Graphs whose communities are no better than those of a random graph.
 *
 * Noise is cut best into a few equal parts, but a run stops at many unequal ones, since each merge
 * is a loss until the borders have moved. */
#ifndef GRAPH_SRC_COMMUNITY_NOISE_H
#define GRAPH_SRC_COMMUNITY_NOISE_H

#include "graph/community/level.h"

bool noise_explains(const level *graph, double modularity);

/* Packs the first communities, which should be the largest, into a few groups of about equal
 * volume. The labels, in `keep`, have gaps. */
MUST_USE graph_status noise_pack(scope *keep, const level *graph, labelling communities,
                                 labelling *packed);

#endif
