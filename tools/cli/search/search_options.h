/* The options of every command that compares rows. */
#pragma once

#include "cli/input/matrix_input.h"
#include "cli/result_options.h"

/* In the order of graph_preparation. */
#define PREPARATIONS "none|tfidf|l2|binary|counts|standardize"

/* The command sets the default `metric` before parsing, and takes the arguments itself. */
typedef struct search_options {
    common_options common;
    matrix_input first;      /* only the path and the options; nothing is read into it */
    const char *second_path; /* NULL for a self-join */
    graph_metric metric;
    double p; /* while parsing, 0 unless --p was given */
    graph_preparation preparation;
    result_options result;
} search_options;

/* A child parser, whose input is a search_options: --metric, --p, --prepare, -o and --validate,
 * then the options for reading a matrix and those of every command. */
extern const struct argp SEARCH_OPTIONS;
