#include "cli/search/search_options.h"

#include <float.h>

enum {
    KEY_METRIC = FIRST_LONG_KEY,
    KEY_P,
    KEY_PREPARE
};

static const double DEFAULT_P = 2;

static const struct argp_option OPTIONS[] = {
    {"metric", KEY_METRIC, "M", 0,
     "cosine, dot, correlation, jaccard, dice, overlap, tanimoto, euclidean, sqeuclidean, "
     "manhattan, chebyshev, minkowski, canberra, braycurtis, hamming, hellinger, jensenshannon, "
     "haversine (metres, from the columns lat and lon in degrees) or haversine_radians",
     0},
    {"p", KEY_P, "P", 0, "minkowski's power, at least 1 (default: 2)", 0},
    {"prepare", KEY_PREPARE, "HOW", 0,
     "Change the values first: none, tfidf, l2 (unit rows), binary, counts (equal totals, then "
     "log1p) or standardize (default: none, but pipeline takes a 10x folder, or sparse whole "
     "numbers, as counts)",
     0},
    {0},
};

static void check_arguments(const struct argp_state *state, search_options *options) {
    if (!options->first.file.path) {
        usage_error(state, "no matrix was given; name a file, or - for standard input");
    }
    if (options->p != 0 && options->metric != GRAPH_METRIC_MINKOWSKI) {
        usage_error(state, "%s has no power; leave out --p, or give --metric minkowski",
                    graph_metric_name(options->metric));
    }
    bool places = options->metric == GRAPH_METRIC_HAVERSINE ||
                  options->metric == GRAPH_METRIC_HAVERSINE_RADIANS;
    if (places && options->preparation > GRAPH_PREPARE_NONE &&
        options->preparation <= GRAPH_PREPARE_STANDARDIZE) {
        usage_error(state, "haversine takes the places as they are; leave out --prepare");
    }
    options->first.file.options.places = places;
    options->p = options->p != 0 ? options->p : DEFAULT_P;
}

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    search_options *options = state->input;
    graph_context *context = NULL;
    switch (key) {
    case ARGP_KEY_INIT:
        options->first.file.options.expect = GRAPH_EXPECT_FEATURES;
        state->child_inputs[0] = &options->first;
        state->child_inputs[1] = &options->common;
        state->child_inputs[2] = &options->result;
        options->result.common = &options->common;
        options->result.validate_help = "Check a sample against the GraphBLAS reference";
        return 0;
    case KEY_METRIC:
        context = parsing_context();
        refuse_unless(state, "--metric", context,
                      graph_metric_find(context, argument, &options->metric));
        return 0;
    case KEY_P:
        options->p = parse_real(state, "--p", argument, 1, FLT_MAX);
        return 0;
    case KEY_PREPARE:
        options->preparation = parse_choice(state, "--prepare", argument, PREPARATIONS);
        return 0;
    case ARGP_KEY_END:
        check_arguments(state, options);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp_child CHILDREN[] = {
    {&MATRIX_INPUT_OPTIONS, 0, "Reading the matrices:", 1},
    COMMON_SECTION,
    {&RESULT_OPTIONS, 0, NULL, 0},
    {0},
};

const struct argp SEARCH_OPTIONS = {
    .options = OPTIONS, .parser = parse_option, .children = CHILDREN};
