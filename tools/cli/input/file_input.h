/* A file that a command reads into a table, and the options that say how. */
#pragma once

#include "cli/job.h"

typedef struct file_input {
    const char *path; /* the command sets it */
    graph_read_options options;
    const char *nodes_path; /* the attributes to join to the rows, or NULL */
    graph_attributes_options nodes;
    const graph_team *team; /* if not NULL, the table gets only this rank's part of the entries */
    graph_table *table;
} file_input;

/* A child parser, whose input is a file_input: --from, and the options of reading that every
 * command has. */
extern const struct argp FILE_INPUT_OPTIONS;

/* A child parser with the same input: --nodes, and the options that choose its columns. */
extern const struct argp NODES_OPTIONS;

/* Reads `table`, which the caller destroys, joins any attributes, and passes on the warnings. Opens
 * no device. */
graph_status file_input_read(job *run, file_input *input);

/* Replaces `table` by a cleaned copy. */
graph_status file_input_clean(job *run, file_input *input, const graph_clean_options *options);

/* Makes labels, which the caller destroys, of an attribute that every vertex must have. */
graph_status file_input_labels(job *run, const file_input *input, const char *column,
                               graph_table **labels);

/* The matrix of a 10x folder is stored as genes by cells. It is the cells that have communities, so
 * they become the rows, with or without --transpose. If the user gives a format or files of names,
 * the matrix is read as it is stored. */
void file_input_cells_as_rows(file_input *file);
