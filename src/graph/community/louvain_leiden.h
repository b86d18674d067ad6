/* One run of Louvain or Leiden over all levels. */
#ifndef GRAPH_SRC_COMMUNITY_LOUVAIN_LEIDEN_H
#define GRAPH_SRC_COMMUNITY_LOUVAIN_LEIDEN_H

#include "graph/community/level.h"

/* Each vertex's group on each level of a run's way up. */
typedef struct hierarchy {
    scope *keep;
    int32_t *merged[MAX_LEVELS];
    int32_t count;
} hierarchy;

/* The most passes over a level. */
typedef struct level_passes {
    int coarsening;
    int refining;
    int annealing; /* on the way down */
    int greedy;    /* after those */
} level_passes;

typedef struct schedule {
    level_passes finest;
    level_passes above;
    bool probe; /* see sweep_plan */
} schedule;

typedef struct louvain_run {
    const level *finest; /* by sizes for CPM */
    graph_objective objective;
    double resolution;
    bool refine;  /* Leiden */
    bool has_hub; /* one vertex has a large share of all weight */
    int max_levels;
    schedule passes;
    uint64_t seed;
    hierarchy *record; /* may be NULL */
    /* If not NULL, is given the quality at the top level, before the way down. It is left as it was
     * if the way up ends on the finest level, or while vertices still share communities. */
    double *top_quality;
    double progress_from;
    double progress_to;
} louvain_run;

/* At most one of these has labels, with no gaps. With neither, each vertex starts alone. */
typedef struct louvain_start {
    labelling communities;
    labelling cores; /* groups that are merged at once, and start the next level alone */
} louvain_start;

/* What the objective charges for each unit of the product of two communities' volumes, in the
 * units of the integer weights. */
double louvain_penalty(const louvain_run *run);

/* The labels that it finds, in `keep`, may have communities that are not connected. */
MUST_USE graph_status louvain_solve(scope *keep, const louvain_run *run, const louvain_start *start,
                                    int32_t **labels);

/* Only the last step of a run: moves the vertices of the finest level, whose labels change. */
MUST_USE graph_status louvain_move_borders(scope *keep, const louvain_run *run, labelling groups);

#endif
