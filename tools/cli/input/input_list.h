/* Every file that a command reads, so that no output replaces one. */
#pragma once

#include "cli/job.h"

enum {
    MOST_INPUTS = 8
};

/* Any path may be NULL. */
typedef struct input_list {
    const char *paths[MOST_INPUTS];
} input_list;

/* Lists the path of a file_input, the files that its options name, and then any other paths. */
#define INPUTS_OF(file, ...)                                                                       \
    ((input_list){{(file).path, (file).options.ids, (file).options.column_ids, (file).nodes_path,  \
                   __VA_ARGS__}})

/* The number of inputs that are standard input. */
int inputs_count_standard(const input_list *inputs);

/* Returns the list, or exits with a usage error if more than one input is standard input. */
input_list inputs_settle(const struct argp_state *state, input_list inputs);

/* Fails if writing to `output`, or to one of its side files, would replace an input. */
graph_status inputs_protect(job *run, const input_list *inputs, const char *output);
