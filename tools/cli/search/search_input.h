/* The one or two matrices of a search, from their files to the device. */
#ifndef GRAPH_TOOLS_CLI_SEARCH_SEARCH_INPUT_H
#define GRAPH_TOOLS_CLI_SEARCH_SEARCH_INPUT_H

#include "cli/search/search_options.h"

enum {
    SHOWN_ID_BYTES = 128 /* of an id in a message */
};

/* It starts zeroed. In a self-join `second` stays so. */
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

/* In a self-join, this is the first again. */
static inline const graph_table *search_second_table(const search_input *input) {
    return input->options->second_path ? input->second.file.table : search_first_table(input);
}

/* Makes the matrices. */
graph_status search_input_store(job *run, search_input *input);

/* The same, and prepares them. TF-IDF counts the columns of `corpus`, which is one of the
 * sides; in a self-join either will do. */
graph_status search_input_load(job *run, search_input *input, matrix_input *corpus);

/* The first frees what loading made, and the second the tables too. */
void search_input_unload(search_input *input);
void search_input_free(search_input *input);

/* Roughly how long one CPU thread takes to compare all pairs. */
double search_seconds(const search_input *input);

/* Hands on a search's status. The library knows a matrix only by the name of its argument, so an
 * error about one gets the name of its file. */
graph_status search_input_explain(job *run, const search_input *input, graph_status status);

/* job_compute and that, for a search that takes one CPU thread `seconds`. */
graph_status search_compute(job *run, const search_input *input, double seconds, void *state,
                            graph_status (*compute)(job *run, void *state),
                            void (*discard)(void *state));

/* How many rows --validate can compare with all of `searched` in a few seconds. */
int64_t validation_sample(const graph_table *searched);

#endif
