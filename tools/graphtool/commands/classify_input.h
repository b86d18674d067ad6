/* What classify reads: the rows, the queries, and the labels of each.
 *
 * --label-column serves the files of --labels and --truth as well as the matrix. A name chooses
 * that column wherever there is one. A number chooses the column of a file of labels that would
 * otherwise leave the choice open, and else that of the matrix. */
#ifndef GRAPH_TOOLS_COMMANDS_CLASSIFY_INPUT_H
#define GRAPH_TOOLS_COMMANDS_CLASSIFY_INPUT_H

#include "cli/search/neighbors.h"

/* It starts zeroed. The command sets the first three fields. */
typedef struct classify_input {
    neighbor_options options;
    const char *labels_path;
    const char *truth_path;

    neighbor_search search;
    graph_table *labels_file;
    graph_table *truth_file;
    const graph_table *labels; /* of the rows: that file, or their own table */
    const graph_table *truth;  /* of the queries, likewise; may be NULL */
} classify_input;

/* Opens no device. */
graph_status classify_input_read(job *run, classify_input *input);

void classify_input_free(classify_input *input);

#endif
