/* What the commands that read a graph share: its argument and options, and its summary. */
#pragma once

#include "cli/input/file_input.h"
#include "cli/result_options.h"

typedef struct graph_input {
    file_input file;
    graph_merge merge; /* once the file is read, its own rule unless `has_merge` */
    bool has_merge;
} graph_input;

#define MERGE_RULES "max|sum|min|mean|mutual"

/* The arguments of a command that computes on a graph. It starts zeroed, and the command may set
 * the help texts in `result`. */
typedef struct graph_arguments {
    common_options common;
    graph_input input;
    result_options result;
} graph_arguments;

/* A child parser, whose input is a graph_arguments: the argument GRAPH, -o and --validate, then the
 * options for reading a graph and those of every command. */
extern const struct argp GRAPH_ARGUMENTS;

/* The same without --merge, for a command that keeps the two directions of a pair apart. */
extern const struct argp NETWORK_ARGUMENTS;

/* Reads `file.table`, which the caller destroys, and passes on its warnings. Opens no device. */
graph_status graph_input_read(job *run, graph_input *input);

/* Makes the store and adds its counts to the summary. The caller destroys it even on failure. */
graph_status graph_input_store(job *run, const graph_input *input, graph_csr **graph);

/* The same, but the store is on the host, where the memory limit does not count it. */
graph_status graph_input_store_on_host(job *run, const graph_input *input, graph_csr **graph);

/* job_compute, for work that costs little more than making the store. */
graph_status graph_input_compute(job *run, const graph_input *input, void *state, job_step *compute,
                                 job_discard *discard);

/* Adds a graph's `vertices`, `edges`, `self_loops` and `components` to the summary. */
graph_status graph_summarize(job *run, const graph_csr *graph);
void summarize_graph_counts(job *run, int64_t vertices, int64_t edges, int64_t self_loops,
                            int64_t components);

/* Checks those counts against the reference. */
graph_status graph_input_validate(job *run, const graph_csr *graph);
