/* One run of the Louvain method over all levels. */
#ifndef GRAPH_SRC_LOUVAIN_H
#define GRAPH_SRC_LOUVAIN_H

#include "graph/labels.h"
#include "graph/level.h"

#include <graph/community.h>

typedef struct louvain_run {
    graph_community_options options; /* checked, with a number in max_levels */
    const level *finest;
    scope *keep; /* owns the arrays that the run gives back */
    /* The run is one of `attempts`, and draws its own random numbers. */
    int attempt;
    int attempts;
    /* With keep_levels: each vertex's community on each level going up. */
    int32_t *merged[MAX_LEVELS];
    int32_t merged_count;
} louvain_run;

/* Starts from `roots`, each vertex's smallest fellow member, or with NULL from lone vertices. The
 * labels that it finds may have gaps, and communities that are not connected. */
MUST_USE graph_status louvain_solve(louvain_run *run, const int32_t *roots, int32_t **labels);

#endif
