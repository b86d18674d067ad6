/* What the commands that write a result share. */
#pragma once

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

/* After a write, prints the writer's warning and names the side files in the summary. */
void matrix_output_report(job *run, const matrix_output *output);

/* Writes a table unless `path` is NULL, and puts its shape and what was written in the summary. */
graph_status matrix_output_write_table(job *run, matrix_output *output, const graph_table *table);

/* These fail before any work is done if the output is one of the inputs, or cannot be written. The
 * second is for a dense result, which fewer formats can hold. Without a `path` they do nothing. */
graph_status output_check_matrix(job *run, const input_list *inputs, const matrix_output *output);
graph_status output_check_dense(job *run, const input_list *inputs, const matrix_output *output);

#define LABELS_OUTPUT_HELP                                                                         \
    "Write the labels as .tsv, .csv or .npy, with .gz or .zst to compress (default: TSV on "       \
    "standard output)"

/* Fails now if labels cannot be written to `output`, which may be NULL, or if that is an input. */
graph_status output_check_labels(job *run, const input_list *inputs, const char *output);
