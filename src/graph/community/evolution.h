/* An evolutionary search over runs of Louvain or Leiden, and the steps that it is made of. */
#pragma once

#include "graph/community/louvain_leiden.h"

/* Connected communities, numbered as in a graph_partition. */
typedef struct outcome {
    labelling communities;
    double quality;
} outcome;

enum {
    MAX_POPULATION = 16
};

typedef struct budget {
    int attempts; /* the most times that the search is made, with all the counts below */
    int population;
    int recombinations;
    int follow_ups;    /* further runs from the labels of each new individual */
    int last_runs;     /* final runs from the best individual's labels */
    int region_rounds; /* the most times that the best individual's regions are solved again */
    /* Whether only the first individual starts from the initial labels, and one that equals its
     * mate restarts from singletons. */
    bool diverse;
    bool few_parts; /* whether to end with try_few_parts if the graph resembles a random one */
} budget;

typedef struct evolution {
    scope *keep;
    louvain_run run;
    int runs_made;
    int runs_planned;
    bool merges; /* whether each outcome's communities are merged while that gains */
} evolution;

/* The most runs that a plan makes. A round of regions counts as one. */
int budget_runs(const budget *plan);

/* Makes the search. Unless `initial` is NULL, `best` is at least as good as those labels. */
MUST_USE graph_status follow_plan(evolution *self, const budget *plan, const int32_t *initial,
                                  outcome *best);

/* Splits `labels` into connected communities, merges those if `self->merges`, and scores them. */
MUST_USE graph_status connect_and_score(const evolution *self, const int32_t *labels, outcome *out);

/* Keeps the better outcome in `kept`, which may be empty, and frees the other. */
void keep_better(scope *keep, outcome *kept, outcome rival);

/* Finds an outcome on the graph of `run` that is at least as good as the `initial` labels. */
typedef graph_status region_solver(scope *keep, const louvain_run *run, const int32_t *initial,
                                   outcome *best);

/* Divides the communities into random regions, and calls `solve` on each (see regions.c). The new
 * labels, in `keep`, are below the number of vertices. */
MUST_USE graph_status improve_regions(scope *keep, const louvain_run *run, labelling communities,
                                      region_solver *solve, int32_t **labels);

/* Whether a random graph of the same mean degree would reach about this modularity. */
bool resembles_random_graph(const level *graph, double modularity);

/* Packs the first communities, which should be the largest, into a few parts of about equal
 * volume. The labels are in `keep`, and some are unused. */
MUST_USE graph_status pack_into_few_parts(scope *keep, const level *graph, labelling communities,
                                          labelling *packed);
