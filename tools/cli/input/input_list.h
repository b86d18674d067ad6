/* Every file that a command reads, so that no output replaces one. */
#ifndef GRAPH_TOOLS_CLI_INPUT_INPUT_LIST_H
#define GRAPH_TOOLS_CLI_INPUT_INPUT_LIST_H

#include "cli/job.h"

enum {
    MOST_INPUTS = 8
};

/* Any path may be NULL. */
typedef struct input_list {
    const char *paths[MOST_INPUTS];
} input_list;

/* A list of a file_input's path and those that its options name, and then of any others. */
#define INPUTS_OF(file, ...)                                                                       \
    ((input_list){{(file).path, (file).options.ids, (file).options.column_ids, __VA_ARGS__}})

/* How many of them are standard input. */
int inputs_count_standard(const input_list *inputs);

/* Hands the list on, or gives a usage error if more than one of them is standard input. */
input_list inputs_settle(const struct argp_state *state, input_list inputs);

/* Fails if writing to `output`, or to a side file of it, would replace one of them. */
graph_status inputs_protect(job *run, const input_list *inputs, const char *output);

#endif
