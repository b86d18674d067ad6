/* The options of every command that compares rows. */
#ifndef GRAPHTOOL_SEARCH_OPTIONS_H
#define GRAPHTOOL_SEARCH_OPTIONS_H

#include "matrix_input.h"
#include "result_options.h"

/* In the order of graph_preparation. */
#define PREPARATIONS "none|tfidf|l2|binary|counts|standardize"

/* The command sets the default `metric` before parsing, and takes the arguments itself. */
typedef struct search_options {
    common_options common;
    matrix_input first;      /* never read into: it has the path and how to read */
    const char *second_path; /* NULL for a self-join */
    graph_metric metric;
    double p; /* 0 until the parsing ends, unless it was given */
    graph_preparation preparation;
    result_options result;
} search_options;

/* A child parser, whose input is a search_options: --metric, --p, --prepare, -o and --validate,
 * then the options for reading a matrix and those of every command. */
extern const struct argp SEARCH_OPTIONS;

/* The value of `option`, from 1 to the most rows that there can be, or a usage error. */
int64_t parse_count(const struct argp_state *state, const char *option, const char *text);

/* The value of --recall: above 0, and at most 1. */
double parse_recall(const struct argp_state *state, const char *text);

/* For asking the library whether options make sense. `refuse_unless` destroys the context, and
 * makes a failure a usage error. */
graph_context *parsing_context(void);
void refuse_unless(const struct argp_state *state, const char *option, graph_context *context,
                   graph_status status);

#endif
