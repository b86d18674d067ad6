/* What the commands that run Louvain or Leiden share: the options (community_method.c), and the
 * summary, validation and table of the result (community_output.c). */
#pragma once

#include "cli/input/graph_input.h"

#define MAX_RESOLUTION 1e12

enum {
    LEIDEN_COST = 3 /* Leiden takes about this many times as long as Louvain. */
};

/* The values of --resolution: at least one, and all different. */
typedef struct resolution_list {
    int count;
    double *values;
    const char **spellings; /* as they were typed */
    char *text;             /* the buffer that `spellings` point into */
} resolution_list;

/* Zero this before use. */
typedef struct method_options {
    graph_community_options library; /* incomplete until method_for_library is called */
    resolution_list resolutions;
    const char *initial_path;
    const char *initial_column; /* --label-column, which the command sets */
    graph_table *initial;
    graph_array views[2]; /* the initial labels and the resolutions, for `library` to point to */
} method_options;

/* A child parser, whose input is a method_options. */
extern const struct argp METHOD_OPTIONS;

/* Exits with a usage error if the options do not go together. */
void method_check_usage(const struct argp_state *state, const method_options *options);

/* Reads the labels of --initial, if it was given, for the rows of `table`. A row that the file
 * lacks starts alone. */
graph_status method_read_initial(job *run, method_options *options, const graph_table *table);

const graph_community_options *method_for_library(method_options *options);

/* Roughly how long one CPU thread takes for Louvain on so many stored entries. */
double method_seconds(const method_options *options, double entries);

/* Frees what the parsing and the reading made. */
void method_options_free(method_options *options);

static inline bool optimizes_cpm(const method_options *options) {
    return options->library.objective == GRAPH_OBJECTIVE_CPM;
}

/* Adds the first resolution's figures, and for a list each one's under `resolutions`. */
void communities_summarize(job *run, const method_options *options,
                           const graph_partition *communities);

/* Warns if CPM left every vertex alone. The summary must already have the graph's counts. */
void communities_warn_if_all_alone(job *run, const method_options *options,
                                   const graph_partition *communities);

/* Checks the summary's counts of the graph, and each resolution's result, against the reference. */
graph_status communities_validate(job *run, const method_options *options, const graph_csr *graph,
                                  const graph_partition *communities);

/* Writes a column for each resolution, and after those the columns of their levels. */
graph_status communities_write(job *run, const method_options *options,
                               const graph_partition *communities, const graph_table *table,
                               const char *path);

/* Writes the graph as GraphML, with those columns and the vertices' `positions`. */
graph_status communities_write_graphml(job *run, const method_options *options,
                                       const graph_partition *communities, const graph_input *input,
                                       graph_direction direction, const graph_array *positions,
                                       const char *path);

/* Adds to the summary how well `labels` agree with those of `truth`. */
graph_status communities_compare(job *run, graph_array labels, const graph_table *truth);
