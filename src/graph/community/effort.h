/* How many runs a search for communities makes, and what each starts from. */
#pragma once

#include "graph/community/louvain_leiden.h"

/* Connected communities, numbered as in a graph_partition. */
typedef struct outcome {
    labelling communities;
    double quality;
} outcome;

/* Makes the runs that `effort` pays for, and puts the best outcome in `keep`. Each is a copy of
 * `run` with its own passes, seed and `top_quality`, and only the first records its levels. Unless
 * `initial` is NULL, the outcome is at least as good as those labels. */
MUST_USE graph_status effort_run(scope *keep, louvain_run run, graph_effort effort,
                                 const int32_t *initial, outcome *best);

/* Whether a random graph of the same mean degree would reach about this modularity. */
bool resembles_random_graph(const level *graph, double modularity);

/* Packs the first communities, which should be the largest, into a few parts of about equal
 * volume. The labels are in `keep`, and some are unused. */
MUST_USE graph_status pack_into_few_parts(scope *keep, const level *graph, labelling communities,
                                          labelling *packed);
