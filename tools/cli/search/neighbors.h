/* The search for the k nearest rows, which knn and classify share. */
#pragma once

#include "cli/search/search_input.h"

typedef struct neighbor_options {
    search_options search; /* the first matrix has the rows, and the second the queries */
    int64_t k;             /* with a radius, the most neighbours, or 0 for all */
    double recall;         /* 0 unless it was given */
    uint64_t seed;
    const char *weights_path;
    /* The rest is for the command to set. */
    bool include_self;
    bool takes_radius;
    bool has_radius;
    double radius;
} neighbor_options;

/* A child parser, whose input is a zeroed neighbor_options: the argument X, -k, --queries,
 * --feature-weights, --recall, --seed, and a search's options. */
extern const struct argp NEIGHBOR_OPTIONS;

/* Zero this before use. */
typedef struct neighbor_search {
    const neighbor_options *options;
    search_input input;
    double *weights; /* one for each column, or NULL */
} neighbor_search;

/* Reads the files. Opens no device. */
graph_status neighbors_read(job *run, const neighbor_options *options, neighbor_search *search);

/* graph_knn or graph_radius_search with the command's options. `queries` and `shard` may be NULL.
 */
graph_status neighbors_search(job *run, const neighbor_search *search, const graph_matrix *rows,
                              const graph_matrix *queries, const graph_share *shard,
                              graph_lists **lists);

/* graph_team_knn with the command's options, for an input of which this rank's shard is loaded. */
graph_status neighbors_search_as_team(job *run, const neighbor_search *search,
                                      const graph_team *ranks, graph_lists **lists);

/* Loads the input, and searches it. The caller destroys `lists`. */
graph_status neighbors_find(job *run, neighbor_search *search, graph_lists **lists);

graph_status neighbors_validate(job *run, const neighbor_search *search, const graph_lists *lists);

void neighbors_free(neighbor_search *search);
