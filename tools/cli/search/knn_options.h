/* The arguments of graphtool knn. */
#pragma once

#include "cli/search/neighbors.h"
#include "cli/search/search_output.h"

typedef struct knn_options {
    neighbor_options neighbors;
    search_output output;
    input_list inputs;
} knn_options;

/* The whole parser, whose input is a zeroed knn_options. */
extern const struct argp KNN_PARSER;

typedef struct knn_command {
    knn_options options;
    neighbor_search search;
    search_result result;
} knn_command;
