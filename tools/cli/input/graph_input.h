/* What the commands that read a graph share: its argument and options, and its summary. */
#ifndef GRAPH_TOOLS_CLI_INPUT_GRAPH_INPUT_H
#define GRAPH_TOOLS_CLI_INPUT_GRAPH_INPUT_H

#include "cli/input/file_input.h"

typedef struct graph_input {
    file_input file;
    graph_merge merge;
} graph_input;

#define MERGE_RULES "max|sum|min|mean|mutual"

/* A child parser, whose input is a graph_input. It takes the argument GRAPH too. */
extern const struct argp GRAPH_INPUT_OPTIONS;

/* Reads `file.table`, which the caller destroys, and passes on its warnings. Opens no device. */
graph_status graph_input_read(job *run, graph_input *input);

/* Makes the store, which the caller destroys even after a failure, and adds its counts to the
 * summary. */
graph_status graph_input_store(job *run, const graph_input *input, graph_csr **graph);

/* Adds a graph's `vertices`, `edges`, `self_loops` and `components` to the summary. */
graph_status graph_summarize(job *run, const graph_csr *graph);

/* Checks those counts against the reference. */
graph_status graph_input_validate(job *run, const graph_csr *graph);

#endif
