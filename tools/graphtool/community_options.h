/* The options of louvain and leiden. */
#ifndef GRAPHTOOL_COMMUNITY_OPTIONS_H
#define GRAPHTOOL_COMMUNITY_OPTIONS_H

#include "community_method.h"
#include "graph_input.h"
#include "input_list.h"
#include "result_options.h"

/* It starts zeroed. */
typedef struct community_options {
    common_options common;
    result_options result;
    graph_input input;
    method_options method;
    const char *community_graph_path;
    const char *report_path;
    input_list inputs;
} community_options;

/* The whole parser but for its `doc`. Its input is a community_options. */
extern const struct argp COMMUNITY_OPTIONS;

#endif
