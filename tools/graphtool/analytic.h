/* The frame of a command that reads a graph, makes its network, and writes a result for each
 * vertex. A command describes itself in an analytic_method, and passes that to analytic_run.
 * commands/cores.c is a short example. */
#pragma once

#include "cli/input/input_list.h"
#include "cli/input/network_input.h"

enum {
    MOST_RESULT_COLUMNS = 2
};

/* It starts zeroed. A command with options of its own has this as its first member. */
typedef struct analytic {
    graph_arguments given;
    graph_direction direction;
    int64_t top;             /* 0 without --top */
    const char *second_path; /* another file that the command reads, or NULL */
    bool chooses_rows;       /* only the vertices in `rows` are written */
    input_list inputs;

    graph_table *second_table; /* what the command read from `second_path`; the frame destroys it */
    graph_network *network;
    graph_array columns[MOST_RESULT_COLUMNS]; /* on the host, with an element for each vertex */
    graph_array rows; /* on the host; has room for every vertex until the command shortens it */
} analytic;

typedef graph_status analytic_step(job *run, analytic *command);

typedef struct analytic_method {
    const char *names[MOST_RESULT_COLUMNS]; /* of the columns; --top ranks by the first */
    graph_type types[MOST_RESULT_COLUMNS];
    int64_t vertex_column; /* as in graph_results_options */
    graph_weighting weighting;
    bool ignores_direction;

    analytic_step *prepare; /* runs once the graph is read, and opens no device; may be NULL */
    double (*passes)(const analytic *command); /* over the edges, to choose the device */
    analytic_step *compute;                    /* fills the columns and adds to the summary */
    analytic_step *validate;
} analytic_method;

/* Child parsers, whose input is an analytic. The first has the argument GRAPH and the options that
 * all these commands share, and the second has --top as well. */
extern const struct argp_child ANALYTIC_CHILDREN[];
extern const struct argp_child RANKED_ANALYTIC_CHILDREN[];

/* Runs a command whose arguments are parsed, and returns the exit code. */
int analytic_run(const analytic_method *method, analytic *command);

static inline const graph_table *analytic_table(const analytic *command) {
    return command->given.input.file.table;
}
