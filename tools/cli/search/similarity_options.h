/* The arguments of graphtool similarity. */
#ifndef GRAPH_TOOLS_CLI_SEARCH_SIMILARITY_OPTIONS_H
#define GRAPH_TOOLS_CLI_SEARCH_SIMILARITY_OPTIONS_H

#include "cli/search/search_output.h"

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
    similarity_form form;
    graph_similarity_options library;
    bool has_range;
    bool upper_edges; /* the library has `upper` for lists alone */
    const char *pairs_path;
    input_list inputs;
} similarity_options;

/* The whole parser, whose input is a zeroed similarity_options. */
extern const struct argp SIMILARITY_PARSER;

#endif
