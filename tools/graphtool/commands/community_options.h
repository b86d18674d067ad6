/* The options of louvain and leiden. */
#ifndef GRAPHTOOL_COMMUNITY_OPTIONS_H
#define GRAPHTOOL_COMMUNITY_OPTIONS_H

#include "community_method.h"
#include "graph_arguments.h"
#include "input_list.h"

/* It starts zeroed. */
typedef struct community_options {
    graph_arguments given;
    method_options method;
    const char *community_graph_path;
    const char *report_path;
    input_list inputs;
} community_options;

/* The whole parser but for its `doc`. Its input is a community_options. */
extern const struct argp COMMUNITY_OPTIONS;

#endif
