/* What the commands that write a result share. */
#ifndef GRAPH_TOOLS_CLI_OUTPUT_H
#define GRAPH_TOOLS_CLI_OUTPUT_H

#include "cli/input/input_list.h"

/* A matrix to write. It starts zeroed, or with a `path`. */
typedef struct matrix_output {
    const char *path;
    graph_write_options options; /* for any of the library's writers; they fill `report` */
    graph_write_report report;
} matrix_output;

/* Sets the default options, as MATRIX_OUTPUT_OPTIONS does. */
void matrix_output_init(matrix_output *output);

/* A child parser, whose input is a matrix_output: --to. */
extern const struct argp MATRIX_OUTPUT_OPTIONS;

/* After the writing: passes on its warning, and names the files beside it in the summary. */
void matrix_output_report(job *run, const matrix_output *output);

/* Writes a table unless `path` is NULL, and puts its shape and what was written in the summary. */
graph_status matrix_output_write_table(job *run, matrix_output *output, const graph_table *table);

/* Fails now if there is a `path`, and it cannot take a dense result or is an input. */
graph_status output_check_dense(job *run, const input_list *inputs, const matrix_output *output);

#define LABELS_OUTPUT_HELP                                                                         \
    "Write the labels as .tsv, .csv or .npy, with .gz or .zst to compress (default: TSV on "       \
    "standard output)"

/* Fails now if labels cannot be written to `output`, which may be NULL, or if that is an input. */
graph_status output_check_labels(job *run, const input_list *inputs, const char *output);

#endif
