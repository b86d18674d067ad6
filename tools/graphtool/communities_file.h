/* Communities that a user gives, as the LABELS of `members` and `markers`. */
#pragma once

#include "cli/job.h"

typedef struct communities_file {
    graph_label_read_options
        options; /* the command's options set its columns and `allow_missing` */
    graph_table *classes;
    graph_table *names; /* has a row id for each community */
    graph_array labels; /* int32 on the host, with -1 for a row that has no label */
} communities_file;

/* Reads a label for each row of `table` from `path`, or if that is NULL from a column of its
 * attributes. Puts `communities` and `unlabelled` in the summary. */
graph_status communities_file_read(job *run, const char *path, const graph_table *table,
                                   communities_file *file);

/* Call this even after a failure. */
void communities_file_free(communities_file *file);
