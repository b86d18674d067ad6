/* What the commands that write a result share. */
#ifndef GRAPHTOOL_OUTPUT_H
#define GRAPHTOOL_OUTPUT_H

#include "job.h"

/* Settles where the result goes once the options are parsed: `path`, or standard output, or with
 * --json and no -o, nowhere, which is NULL. */
const char *output_settle_path(const struct argp_state *state, const common_options *common,
                               const char *path);

/* Whether two outputs, which may be NULL and need not exist yet, go to one place. */
bool output_is_same(const char *first, const char *second);

/* A matrix to write. It starts zeroed, or with a `path`. */
typedef struct matrix_output {
    const char *path;
    graph_write_options options; /* for any of the library's writers; they fill `report` */
    graph_write_report report;
} matrix_output;

/* A child parser, whose input is a matrix_output: --to. */
extern const struct argp MATRIX_OUTPUT_OPTIONS;

/* After the writing: passes on its warning, and names the files beside it in the summary. */
void matrix_output_report(job *run, const matrix_output *output);

/* Writes a table unless `path` is NULL, and puts its shape and what was written in the summary. */
graph_status matrix_output_write_table(job *run, matrix_output *output, const graph_table *table);

#define LABELS_OUTPUT_HELP                                                                         \
    "Write the labels as .tsv, .csv or .npy, with .gz or .zst to compress (default: TSV on "       \
    "standard output)"

/* Fails now if labels cannot be written to `output`, which may be NULL, or if that is the input. */
graph_status output_check_labels(job *run, const char *input, const char *output);

#endif
