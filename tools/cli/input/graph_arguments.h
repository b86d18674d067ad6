/* The options of every command that computes on a graph. */
#ifndef GRAPH_TOOLS_CLI_INPUT_GRAPH_ARGUMENTS_H
#define GRAPH_TOOLS_CLI_INPUT_GRAPH_ARGUMENTS_H

#include "cli/input/graph_input.h"
#include "cli/result_options.h"

/* It starts zeroed. The command may set the texts of `result`. */
typedef struct graph_arguments {
    common_options common;
    graph_input input;
    result_options result;
} graph_arguments;

/* A child parser, whose input is a graph_arguments: the argument GRAPH, -o and --validate, then the
 * options for reading a graph and those of every command. */
extern const struct argp GRAPH_ARGUMENTS;

#endif
