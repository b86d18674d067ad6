/* The options that steer Louvain and Leiden, in any command that runs them. */
#ifndef GRAPH_TOOLS_COMMANDS_COMMUNITY_METHOD_H
#define GRAPH_TOOLS_COMMANDS_COMMUNITY_METHOD_H

#include "cli/job.h"

#define MAX_RESOLUTION 1e12

enum {
    LEIDEN_COST = 3 /* in runs of Louvain */
};

/* One or more, all different. */
typedef struct resolution_list {
    int count;
    double *values;
    const char **spellings; /* as they were typed */
    char *text;             /* which holds the spellings */
} resolution_list;

/* It starts zeroed. */
typedef struct method_options {
    graph_community_options library; /* whole only as method_for_library gives it */
    resolution_list resolutions;
    const char *initial_path;
    const char *initial_column; /* --label-column, which the command sets */
    graph_table *initial;
    graph_array views[2]; /* of the initial labels and the resolutions */
} method_options;

/* A child parser, whose input is a method_options. */
extern const struct argp METHOD_OPTIONS;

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

#endif
