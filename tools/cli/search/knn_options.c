#include "cli/search/knn_options.h"

#include <float.h>

enum {
    KEY_RADIUS = FIRST_LONG_KEY
};

static const struct argp_option OPTIONS[] = {
    {"radius", KEY_RADIUS, "R", 0,
     "List all rows at a distance of at most R, or with -k the nearest K of them. For haversine, R "
     "is in metres",
     0},
    {"include-self", FLAG_IN(knn_options, neighbors.include_self), NULL, 0,
     "Make each row the first of its own list", 0},
    {0},
};

static void check_arguments(const struct argp_state *state, knn_options *options) {
    const search_options *search = &options->neighbors.search;
    if (options->neighbors.include_self && search->second_path) {
        usage_error(state, "a query is not one of the rows; leave out --include-self or --queries");
    }
    if (options->neighbors.radius < 0 && search->metric != GRAPH_METRIC_DOT) {
        usage_error(state, "no distance by %s is negative; give a --radius from 0 up",
                    graph_metric_name(search->metric));
    }
    search_output_settle(state, search, search->second_path ? "--queries" : NULL, &options->output);
    options->inputs = inputs_settle(
        state, INPUTS_OF(search->first.file, search->second_path, options->neighbors.weights_path));
}

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    knn_options *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->neighbors;
        state->child_inputs[1] = &options->output;
        options->neighbors.takes_radius = true;
        return 0;
    case KEY_RADIUS:
        options->neighbors.has_radius = true;
        options->neighbors.radius = parse_real(state, "--radius", argument, -FLT_MAX, FLT_MAX);
        return 0;
    case ARGP_KEY_SUCCESS:
        check_arguments(state, options);
        return 0;
    default:
        return store_argument(key, argument, state);
    }
}

static const struct argp_child CHILDREN[] = {
    {&NEIGHBOR_OPTIONS, 0, NULL, 0},
    {&SEARCH_OUTPUT_OPTIONS, 0, NULL, 0},
    {0},
};

const struct argp KNN_PARSER = {
    .options = OPTIONS,
    .parser = parse_option,
    .children = CHILDREN,
    .doc = "Find the K nearest rows of X, exactly or to a --recall, or all rows within a "
           "--radius, by euclidean distance unless --metric says otherwise. X is a dense or sparse "
           "matrix in any format; - is standard input.\v"
           "Example:\n  graphtool knn datasets/iris.csv -k 15 --graph umap -o graph.tsv"};
