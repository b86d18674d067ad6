/* The one or two matrices of a search, from their files to the device. */
#pragma once

#include "cli/search/search_options.h"

/* Zero this before use. In a self-join `second` is not used. */
typedef struct search_input {
    const search_options *options;
    matrix_input first;
    matrix_input second;
    int64_t cols;
} search_input;

/* Reads the tables, and describes them in the summary. Opens no device. */
graph_status search_input_read(job *run, const search_options *options, search_input *input);

static inline const graph_table *search_first_table(const search_input *input) {
    return input->first.file.table;
}

/* In a self-join, this returns the first table. */
static inline const graph_table *search_second_table(const search_input *input) {
    return input->options->second_path ? input->second.file.table : search_first_table(input);
}

/* Makes the matrices from the tables. */
graph_status search_input_store(job *run, search_input *input);

/* Makes the matrices and applies --prepare. The preparation is fitted on `training`, which is one
 * of the two sides. A self-join ignores it. */
graph_status search_input_load(job *run, search_input *input, matrix_input *training);

/* search_input_unload frees the matrices, and search_input_free frees the tables too. */
void search_input_unload(search_input *input);
void search_input_free(search_input *input);

/* Roughly how long one CPU thread takes to compare all pairs. */
double search_seconds(const search_input *input);

/* Returns a search's status. The library's messages call a matrix by the name of its argument, such
 * as `rows`, and this replaces that by the name of its file. */
graph_status search_input_explain(job *run, const search_input *input, graph_status status);

/* Calls job_compute and then search_input_explain. `seconds` is the estimate for one CPU thread. */
graph_status search_compute(job *run, const search_input *input, double seconds, void *state,
                            job_step *compute, job_discard *discard);

/* How many rows --validate can compare with all of `searched` in a few seconds. */
int64_t validation_sample(const graph_table *searched);
