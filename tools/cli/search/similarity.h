/* The options and the inputs of similarity, in graphtool and in graphtool-mpi. */
#pragma once

#include "cli/search/search_input.h"
#include "cli/search/search_output.h"
#include "cli/search/text_options.h"

typedef enum similarity_form {
    FORM_NONE,
    FORM_LISTS,
    FORM_DENSE,
    FORM_PAIRS,
    FORM_EDGES
} similarity_form;

typedef struct similarity_options {
    search_options search;
    search_output output;
    text_options text;
    similarity_form form;
    graph_similarity_options library;
    bool has_range;
    bool upper_edges; /* --upper with --edges, which is applied to the finished result */
    const char *pairs_path;
    input_list inputs;
} similarity_options;

/* The whole parser, whose input is a zeroed similarity_options. */
extern const struct argp SIMILARITY_PARSER;

/* Pairs of rows on the host. */
typedef struct row_pairs {
    int64_t count;
    int32_t *a_rows;
    int32_t *b_rows;
} row_pairs;

typedef struct similarity_command {
    similarity_options options; /* similarity_read completes an open-ended --rows */
    search_input input;
    graph_table *range; /* with --rows, the ids of those rows */
    row_pairs listed;   /* with --pairs */
    search_result result;
} similarity_command;

/* The table whose row ids name the result's rows. */
static inline const graph_table *similarity_rows(const similarity_command *command) {
    return command->range ? command->range : search_first_table(&command->input);
}

/* Reads all the files. Opens no device. */
graph_status similarity_read(job *run, similarity_command *command);

void similarity_free(similarity_command *command);
