/* The passes in which the vertices of one level move. */
#ifndef GRAPH_SRC_SWEEP_H
#define GRAPH_SRC_SWEEP_H

#include "graph/level.h"

typedef struct sweep_plan {
    double penalty; /* see pass */
    bool cautious;
    int passes;      /* at most */
    int full_passes; /* the first so many visit everyone */
    double tolerance; /* a pass that gains less than this share of the graph's weight is the last */
    uint64_t seed;
    /* What to report as the first pass begins, and when the last has ended. */
    const char *step;
    double progress_from;
    double progress_to;
} sweep_plan;

/* Changes the labels and volumes of `state`. */
MUST_USE graph_status sweep_level(graph_context *context, const level *graph,
                                  const clustering *state, const sweep_plan *plan);

#endif
