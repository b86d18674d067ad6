/* A run of graphtool similarity, and the forms that its result takes. */
#ifndef GRAPH_TOOLS_CLI_SEARCH_SIMILARITY_H
#define GRAPH_TOOLS_CLI_SEARCH_SIMILARITY_H

#include "cli/search/search_input.h"
#include "cli/search/similarity_options.h"

/* Pairs of rows on the host. */
typedef struct row_pairs {
    int64_t count;
    int32_t *a_rows;
    int32_t *b_rows;
} row_pairs;

typedef struct similarity_command {
    similarity_options options; /* once A is read, the range has a count */
    search_input input;
    graph_table *range; /* with --rows, the ids of those rows */
    row_pairs listed;   /* with --pairs */
    search_result result;
} similarity_command;

/* Its rows' ids name the result's rows. */
static inline const graph_table *similarity_rows(const similarity_command *command) {
    return command->range ? command->range : search_first_table(&command->input);
}

/* Reads all the files. Opens no device. */
graph_status similarity_read(job *run, similarity_command *command);

void similarity_free(similarity_command *command);

/* Reads the file of --pairs into `listed`, whose arrays the caller frees. Opens no device. */
graph_status similarity_read_pairs(job *run, similarity_command *command);

/* Each loads the input, computes, and validates if asked. The first two leave a store in `result`,
 * and the last summarizes and writes its result as it arrives. */
graph_status similarity_compute_pairs(job *run, similarity_command *command);
graph_status similarity_compute_edges(job *run, similarity_command *command);
graph_status similarity_stream_dense(job *run, similarity_command *command);

#endif
