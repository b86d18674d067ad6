/* Operations on levels, which community detection and scoring share. A level is one graph of the
 * multilevel hierarchy (see rules/louvain_leiden.h), and the finest level is the caller's graph. */
#pragma once

#include "graph/community/ops.h"
#include "graph/components/labels.h"
#include "graph/sparse/sparse_store.h"

#include <graph/community.h>

/* Copies `count` elements. Either array may be on the host or on the context's device. */
#define COPY_ELEMENTS(context, to, from, count)                                                    \
    (context)->backend->device->copy(context, to, from, (size_t)(count) * sizeof *(to))

/* The finest level of a caller's graph. What it does not share with the store goes in `keep`. */
MUST_USE graph_status level_from_store(scope *keep, const graph_csr *graph, level *out);

/* How a message that refuses a graph's weights names us. */
#define COMMUNITIES_NEED "communities need"

/* A finest level is made in two steps from a symmetric matrix of positive values. The second, which
 * needs a survey of those, sets its scale, volumes and total. */
level level_of_view(const csr_view *matrix);
MUST_USE graph_status level_weigh(scope *keep, value_survey survey, level *graph);

/* Surveys the weights of a level of WEIGHTS_FLOAT. */
MUST_USE graph_status level_survey(scope *scratch, const level *graph, value_survey *survey);

/* Whether some weight of a finest level was rounded to make it an integer. */
MUST_USE graph_status level_is_rounded(scope *scratch, const level *graph, bool *rounded);

/* These put a level on the host, in `keep`. The first gives only this rank's rows, and no volumes.
 * Rows that are on the host already are not copied. */
MUST_USE graph_status level_rows_to_host(scope *keep, const level *graph, level *out);
MUST_USE graph_status level_copy_to_host(scope *keep, const level *graph, level *out);

/* The entries of a level that has no shard, without their weights. */
csr_view level_pattern(const level *graph);

/* The back end's sum_inside and connect, for any level. Only a finest level is `symmetric`. */
MUST_USE graph_status level_sum_inside(scope *scratch, const level *graph, const int32_t *labels,
                                       int64_t *inside);
MUST_USE graph_status level_connect(graph_context *context, const level *graph, bool symmetric,
                                    const int32_t *labels, const int32_t *other_labels,
                                    int32_t *roots);

/* labels_connect for a finest level. */
MUST_USE graph_status level_components(scope *keep, const level *graph, const int32_t *labels,
                                       const int32_t *other_labels, labelling *out);

/* Allocates the labels 0 to `count` - 1, which put each vertex in a community of its own. */
MUST_USE graph_status singleton_labels(scope *keep, int64_t count, int32_t **labels);

/* Sums the volume of each label of `state` into a new array in `keep`. */
MUST_USE graph_status level_tally(scope *keep, const level *graph, clustering *state);

/* Makes the coarser level that has a vertex for each of the groups. */
MUST_USE graph_status level_contract(scope *keep, const level *fine, labelling groups,
                                     level *coarse);

/* The edges between groups, on the host. Each pair occurs once, with the higher group in `highs`.
 * A group that is paired with itself has the weight inside it. */
typedef struct group_edges {
    int64_t count;
    int32_t *highs;
    int32_t *lows;
    double *weights;
} group_edges;

/* Contracts a finest level by its original float weights. Some labels may be unused. The result
 * and a copy of the graph go in `scratch`. */
MUST_USE graph_status float_contract(scope *scratch, const level *graph, labelling groups,
                                     group_edges *out);

/* Splits the groups of a finest level that has an edge into connected communities, and merges those
 * while that gains (see merges.c). The result, in `keep`, is numbered as in a graph_partition.
 * `inside` gets twice the weight inside its communities. */
MUST_USE graph_status merge_communities(scope *keep, const level *graph, const int32_t *labels,
                                        double penalty, labelling *out, int64_t *inside);

/* The finest level as CPM needs it, with a volume of 1 for each vertex. */
MUST_USE graph_status level_by_sizes(scope *keep, const level *graph, level *out);

/* The modularity or CPM of groups on a finest level, which for CPM must come from level_by_sizes.
 * Some labels may be unused. */
MUST_USE graph_status level_quality(graph_context *context, const level *graph, labelling groups,
                                    graph_objective objective, double resolution, double *quality);

/* level_quality without its pass over the entries, for a caller that knows `inside`, twice the
 * weight inside the groups. The level must have an edge. */
MUST_USE graph_status level_quality_from_inside(graph_context *context, const level *graph,
                                                labelling groups, int64_t inside,
                                                graph_objective objective, double resolution,
                                                double *quality);

/* The quality of the partition that has a community for each vertex of a contracted level.
 * `vertices` counts those of the finest level, which must have an edge. */
MUST_USE graph_status level_contracted_quality(scope *scratch, const level *coarse,
                                               int64_t vertices, graph_objective objective,
                                               double resolution, double *quality);
