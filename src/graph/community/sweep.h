/* The passes in which the vertices of one level move. */
#ifndef GRAPH_SRC_COMMUNITY_SWEEP_H
#define GRAPH_SRC_COMMUNITY_SWEEP_H

#include "graph/community/level.h"

typedef struct sweep_plan {
    /* The penalty, the caution and the size_damping of every pass, and the temperature of the
     * first. */
    pass rules;
    bool probe;           /* temperature only if two greedy passes show that it would pay */
    int annealing_passes; /* the temperature falls evenly over them */
    int greedy_passes;    /* at most */
    int full_passes;      /* the first so many greedy ones visit visit_all */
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
