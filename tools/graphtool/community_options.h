/* The options of louvain and leiden. */
#ifndef GRAPHTOOL_COMMUNITY_OPTIONS_H
#define GRAPHTOOL_COMMUNITY_OPTIONS_H

#include "graph_input.h"
#include "result_options.h"

#define MAX_RESOLUTION 1e12

enum {
    COMMUNITY_INPUT_COUNT = 3
};

/* One or more, all different. */
typedef struct resolution_list {
    int count;
    double *values;
    const char **spellings; /* as they were typed */
    char *text;             /* which holds the spellings */
} resolution_list;

/* It starts zeroed. */
typedef struct community_options {
    common_options common;
    result_options result;
    graph_input input;
    graph_community_options library; /* without the resolutions and the initial labels */
    resolution_list resolutions;
    const char *initial_path;
    const char *community_graph_path;
    const char *inputs[COMMUNITY_INPUT_COUNT]; /* every file that is read; some may be NULL */
} community_options;

/* The whole parser but for its `doc`. Its input is a community_options. */
extern const struct argp COMMUNITY_OPTIONS;

/* Frees what the parsing made. */
void community_options_free(community_options *options);

static inline bool optimizes_cpm(const community_options *options) {
    return options->library.objective == GRAPH_OBJECTIVE_CPM;
}

#endif
