/* The options of louvain and leiden. */
#ifndef GRAPH_TOOLS_COMMANDS_COMMUNITY_OPTIONS_H
#define GRAPH_TOOLS_COMMANDS_COMMUNITY_OPTIONS_H

#include "cli/input/graph_arguments.h"
#include "cli/input/input_list.h"
#include "graphtool/commands/community_method.h"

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
