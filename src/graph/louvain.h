/* One run of Louvain or Leiden over all levels. */
#ifndef GRAPH_SRC_LOUVAIN_H
#define GRAPH_SRC_LOUVAIN_H

#include "graph/level.h"

/* Each vertex's group on each level of a run's way up. */
typedef struct hierarchy {
    scope *keep;
    int32_t *merged[MAX_LEVELS];
    int32_t count;
} hierarchy;

typedef struct louvain_run {
    const level *finest; /* by sizes for CPM */
    graph_objective objective;
    double resolution;
    bool refine; /* Leiden */
    int max_levels;
    int passes_up;
    int passes_down;
    uint64_t seed;
    hierarchy *record; /* may be NULL */
    double progress_from;
    double progress_to;
} louvain_run;

/* Labels have no gaps, or are NULL. */
typedef struct louvain_start {
    labelling communities; /* NULL: each vertex, or each core, is alone */
    labelling cores;       /* groups within those, to be the first level's vertices */
} louvain_start;

/* The labels that it finds, in `keep`, may have gaps, and communities that are not connected. */
MUST_USE graph_status louvain_solve(scope *keep, const louvain_run *run, const louvain_start *start,
                                    int32_t **labels);

#endif
