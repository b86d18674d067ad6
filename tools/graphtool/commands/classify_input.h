/* What classify reads: the rows, the queries, and the labels of each.
 *
 * --label-column applies to the files of --labels and --truth as well as to the matrix. A name
 * chooses that column in every file that has it. A number applies to a file of labels if that file
 * cannot be read without it, and otherwise to the matrix. */
#pragma once

#include "cli/search/neighbors.h"

/* Zero this before use. The command then sets the first three fields. */
typedef struct classify_input {
    neighbor_options options;
    const char *labels_path;
    const char *truth_path;

    neighbor_search search;
    graph_table *labels_file;
    graph_table *truth_file;
    const graph_table *labels; /* of the rows: `labels_file`, or the rows' own table */
    const graph_table *truth;  /* of the queries, likewise; may be NULL */
} classify_input;

/* Opens no device. */
graph_status classify_input_read(job *run, classify_input *input);

void classify_input_free(classify_input *input);
