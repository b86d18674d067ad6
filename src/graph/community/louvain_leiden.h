/* One run of Louvain or Leiden over all levels, and the passes over a level that it is made of. */
#pragma once

#include "graph/community/level.h"

/* For each level that coarsening made, the group of each vertex of the finest level. */
typedef struct hierarchy {
    scope *keep;
    int32_t *merged[MAX_LEVELS];
    int32_t count;
} hierarchy;

/* The largest number of passes over a level in each phase. */
typedef struct level_passes {
    int coarsening;
    int refining;
    int annealing; /* the first passes of uncoarsening */
    int greedy;    /* the last passes of uncoarsening */
} level_passes;

typedef struct schedule {
    level_passes finest;
    level_passes above;
    bool probe; /* see sweep_plan */
} schedule;

typedef struct louvain_run {
    const level *finest; /* for CPM, from level_by_sizes */
    graph_objective objective;
    double resolution;
    bool refine;  /* true for Leiden, false for Louvain */
    bool has_hub; /* one vertex has a large share of all weight */
    int max_levels;
    schedule passes;
    uint64_t seed;
    hierarchy *record; /* may be NULL */
    /* If not NULL, receives the quality at the coarsest level, before uncoarsening. It is left
     * alone if coarsening ends on the finest level, or because refinement merges
     * nothing. */
    double *top_quality;
    double progress_from;
    double progress_to;
} louvain_run;

/* What a run starts from. At most one member has labels, and it uses every label below its count.
 * With neither, the run starts from singletons. */
typedef struct louvain_start {
    labelling communities;
    labelling cores; /* groups to contract at once, which start the next level as singletons */
} louvain_start;

/* The name under which a run reports its progress. */
const char *louvain_step_name(const louvain_run *run);

/* The objective's penalty for joining two communities is this factor times the product of their
 * volumes, in the units of the integer weights. */
double louvain_penalty(const louvain_run *run);

/* Makes one run, and puts its labels in `keep`. Their communities need not be connected. */
MUST_USE graph_status louvain_solve(scope *keep, const louvain_run *run, const louvain_start *start,
                                    int32_t **labels);

/* Runs only the uncoarsening passes of the finest level, which change the labels of `groups`. */
MUST_USE graph_status louvain_move_borders(scope *keep, const louvain_run *run, labelling groups);

/* The local moving passes of one phase on one level. */
typedef struct sweep_plan {
    pass rules; /* the settings of every pass, with the temperature of the first that anneals */
    bool probe; /* anneal only if two greedy passes show that it would pay */
    int annealing_passes; /* the temperature falls linearly over them */
    int greedy_passes;    /* fewer are made if one gains too little */
    int full_passes;      /* this many of the first greedy passes visit all vertices */
    uint64_t seed;
    const char *step; /* the name under which progress is reported */
    double progress_from;
    double progress_to;
} sweep_plan;

/* Makes the passes of `plan`, which change the labels and volumes of `state`. Unless it is NULL,
 * `settled` says whether the first pass gained too little to make another. */
MUST_USE graph_status sweep_level(graph_context *context, const level *graph,
                                  const clustering *state, const sweep_plan *plan, bool *settled);

/* Improves `state` on a level and all coarser ones. Its labels are in `keep`, or are NULL for
 * singletons. It has no volumes before or after. */
typedef graph_status level_solver(scope *keep, const louvain_run *run, const level *graph,
                                  int depth, clustering *state);

/* Whether a level is on a GPU, and so small that one CPU thread solves it sooner. */
bool level_suits_host(const graph_context *context, const level *graph);

/* Calls `solve` on a copy of the level in a CPU context, and copies the labels back. */
MUST_USE graph_status level_solve_on_host(scope *keep, const louvain_run *run, const level *graph,
                                          int depth, clustering *state, level_solver *solve);
