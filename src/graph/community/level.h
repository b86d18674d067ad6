/* The steps on integer-weighted levels that community detection and scoring share. */
#ifndef GRAPH_SRC_COMMUNITY_LEVEL_H
#define GRAPH_SRC_COMMUNITY_LEVEL_H

#include "graph/community/ops.h"
#include "graph/components/labels.h"
#include "graph/sparse/sparse_store.h"

#include <graph/community.h>

/* The finest level of a caller's graph. What it does not share with the store goes in `keep`. */
MUST_USE graph_status level_from_store(scope *keep, const graph_csr *graph, level *out);

/* The same for a symmetric matrix of positive values, which `survey` describes. */
MUST_USE graph_status level_from_view(scope *keep, const csr_view *matrix, value_survey survey,
                                      level *out);

/* Whether some weight of a finest level was rounded to make it an integer. */
MUST_USE graph_status level_is_rounded(scope *scratch, const level *graph, bool *rounded);

/* Copies a level that has an array of weights into host memory in `keep`. */
MUST_USE graph_status level_copy_to_host(scope *keep, const level *graph, level *out);

/* A level's entries without their weights. */
csr_view level_pattern(const level *graph);

/* Sums the volume of each label of `state` into a new array in `keep`. */
MUST_USE graph_status level_tally(scope *keep, const level *graph, clustering *state);

/* The level whose vertices are the labels of `state`. It shares the volumes of `state`. */
MUST_USE graph_status level_contract(scope *keep, const level *fine, const clustering *state,
                                     level *coarse);

/* The finest level as CPM needs it, with a volume of 1 for each vertex. */
MUST_USE graph_status level_by_sizes(scope *keep, const level *graph, level *out);

/* The quality of labels, which may have gaps, on the finest level. For CPM that is by sizes. */
MUST_USE graph_status level_quality(graph_context *context, const level *graph, labelling groups,
                                    graph_objective objective, double resolution, double *quality);

/* The same without a pass over the entries, where `inside`, twice the weight inside the groups, is
 * known. The level has at least one edge. */
MUST_USE graph_status level_quality_from_inside(graph_context *context, const level *graph,
                                                labelling groups, int64_t inside,
                                                graph_objective objective, double resolution,
                                                double *quality);

/* The quality of the communities that a contracted level's vertices stand for. The finest level
 * has `vertices`, and at least one edge. */
MUST_USE graph_status level_contracted_quality(graph_context *context, const level *coarse,
                                               int64_t vertices, graph_objective objective,
                                               double resolution, double *quality);

#endif
