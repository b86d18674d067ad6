/* How many runs a search for communities makes, and what each starts from. */
#ifndef GRAPH_SRC_COMMUNITY_EFFORT_H
#define GRAPH_SRC_COMMUNITY_EFFORT_H

#include "graph/community/louvain_leiden.h"

/* Connected communities, numbered as in a graph_partition. */
typedef struct outcome {
    labelling communities;
    double quality;
} outcome;

/* The best outcome of the runs that the effort pays for, in `keep`. They are like `run`, whose
 * passes and `top_quality` are set here, and only the first keeps a record. `initial` is NULL, or
 * labels that the outcome is at least as good as. */
MUST_USE graph_status effort_run(scope *keep, louvain_run run, graph_effort effort,
                                 const int32_t *initial, outcome *best);

#endif
