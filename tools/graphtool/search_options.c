#include "search_options.h"

#include <float.h>
#include <string.h>

enum {
    KEY_METRIC = FIRST_LONG_KEY,
    KEY_P,
    KEY_PREPARE
};

static const double DEFAULT_P = 2;

static const struct argp_option OPTIONS[] = {
    {"metric", KEY_METRIC, "M", 0,
     "cosine, dot, correlation, jaccard, dice, overlap, tanimoto, euclidean, sqeuclidean, "
     "manhattan, chebyshev, minkowski, canberra, braycurtis, hamming, hellinger or jensenshannon",
     0},
    {"p", KEY_P, "P", 0, "minkowski's power, at least 1 (default: 2)", 0},
    {"prepare", KEY_PREPARE, "HOW", 0,
     "Change the values first: none, tfidf, l2 (unit rows), binary, counts (equal totals, then "
     "log1p) or standardize (default: none, but pipeline takes a 10x folder as counts)",
     0},
    {0},
};

graph_context *parsing_context(void) {
    graph_context *context = NULL;
    return graph_context_create(&context) == GRAPH_OK ? context : NULL;
}

void refuse_unless(const struct argp_state *state, const char *option, graph_context *context,
                   graph_status status) {
    char reason[1024];
    snprintf(reason, sizeof reason, "%s",
             context ? graph_context_error(context) : "out of memory; free some");
    graph_context_destroy(context);
    if (status != GRAPH_OK) {
        usage_error(state, "%s: %s", option, reason);
    }
}

static void check_arguments(const struct argp_state *state, search_options *options) {
    if (!options->first.file.path) {
        usage_error(state, "no matrix was given; name a file, or - for standard input");
    }
    if (options->p != 0 && options->metric != GRAPH_METRIC_MINKOWSKI) {
        usage_error(state, "%s has no power; leave out --p, or give --metric minkowski",
                    graph_metric_name(options->metric));
    }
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
    {&COMMON_OPTIONS, 0, "For every command:", 2},
    {&RESULT_OPTIONS, 0, NULL, 0},
    {0},
};

const struct argp SEARCH_OPTIONS = {
    .options = OPTIONS, .parser = parse_option, .children = CHILDREN};

int64_t parse_count(const struct argp_state *state, const char *option, const char *text) {
    if (!*text || text[strspn(text, "0123456789")] || !text[strspn(text, "0")]) {
        usage_error(state, "%s cannot be '%s'; give a whole number from 1 up", option, text);
    }
    return (int64_t)parse_whole(state, option, text, INT32_MAX);
}

double parse_recall(const struct argp_state *state, const char *text) {
    double recall = parse_real(state, "--recall", text, 0, 1);
    if (recall == 0) {
        usage_error(state, "--recall cannot be '%s'; give a share above 0, such as 0.95", text);
    }
    return recall;
}
