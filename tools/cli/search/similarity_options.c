/* Parses the options of the similarity command. */
#include "cli/search/similarity.h"

#include <float.h>
#include <string.h>

enum {
    KEY_TOP = FIRST_LONG_KEY,
    KEY_THRESHOLD,
    KEY_MIN_SHARED,
    KEY_SHRINK,
    KEY_DENSE,
    KEY_PAIRS,
    KEY_EDGES,
    KEY_ROWS
};

#define FORMS "--top K, --threshold T, both, --dense, --pairs FILE or --edges"

static const struct argp_option OPTIONS[] = {
    {"top", KEY_TOP, "K", 0, "List each row's K best pairs", 0},
    {"threshold", KEY_THRESHOLD, "T", 0, "List the pairs whose value is T or better", 0},
    {"min-shared", KEY_MIN_SHARED, "N", 0,
     "List only pairs that share N columns, such as users who rated both, and add the column "
     "shared",
     0},
    {"shrink", KEY_SHRINK, "S", 0,
     "Multiply each similarity by shared / (shared + S), and add that column", 0},
    {"dense", KEY_DENSE, NULL, 0, "Write every pair, as a matrix of any size", 0},
    {"pairs", KEY_PAIRS, "FILE", 0, "Compare only the ids on each line of this edge list", 0},
    {"edges", KEY_EDGES, NULL, 0, "A is a graph: compare the neighbourhoods of each edge's ends",
     0},
    {"upper", FLAG_IN(similarity_options, library.upper), NULL, 0,
     "List each pair once, under its earlier row", 0},
    {"distance", FLAG_IN(similarity_options, library.distance), NULL, 0,
     "Give a similarity's distance, 1 minus it", 0},
    {"rows", KEY_ROWS, "FIRST:END", 0, "Take only these rows of A: from 0, and without END", 0},
    {0},
};

static void choose_form(const struct argp_state *state, similarity_options *options,
                        similarity_form form) {
    if (options->form != FORM_NONE && options->form != form) {
        usage_error(state, "two kinds of result were asked for; give one of " FORMS);
    }
    options->form = form;
}

static void parse_range(const struct argp_state *state, const char *text,
                        graph_similarity_options *library) {
    const char *colon = strchr(text, ':');
    char first[32];
    if (!colon || colon - text >= (int)sizeof first) {
        usage_error(state, "--rows cannot be '%s'; give a range such as 0:1000 or 1000:", text);
    }
    snprintf(first, sizeof first, "%.*s", (int)(colon - text), text);
    library->first_row = *first ? (int64_t)parse_whole(state, "--rows", first, INT32_MAX) : 0;
    library->row_count = -1;
    if (colon[1]) {
        int64_t end = (int64_t)parse_whole(state, "--rows", colon + 1, INT32_MAX);
        if (end < library->first_row) {
            usage_error(state, "--rows %s ends before it begins; give FIRST:END", text);
        }
        library->row_count = end - library->first_row;
    }
}

static void refuse_if(const struct argp_state *state, bool refused, const char *message) {
    if (refused) {
        usage_error(state, "%s", message);
    }
}

static void check_combination(const struct argp_state *state, const similarity_options *options) {
    similarity_form form = options->form;
    bool upper = options->library.upper;
    bool has_b = options->search.second_path;
    refuse_if(state, form == FORM_NONE, "no kind of result was chosen; give " FORMS);
    refuse_if(state, form == FORM_EDGES && has_b,
              "--edges takes one graph; to compare other features along its edges, give them as A "
              "and the graph to --pairs");
    refuse_if(state, options->has_range && (form == FORM_PAIRS || form == FORM_EDGES),
              "--rows goes with --top, --threshold or --dense; leave it out");
    refuse_if(state, upper && (form == FORM_DENSE || form == FORM_PAIRS),
              "--upper goes with --top, --threshold or --edges; leave it out");
    refuse_if(state, upper && has_b, "--upper needs one matrix; leave it out, or B");
    refuse_if(state, upper && options->library.top > 0 && options->has_range,
              "--upper with --top needs the lists of all rows; leave it out, or --rows");
    refuse_if(state, options->output.makes_graph && form != FORM_LISTS,
              "--graph goes with --top or --threshold; leave it out");
}

static void check_ratings(const struct argp_state *state, const similarity_options *options) {
    const search_options *search = &options->search;
    refuse_if(state,
              search->first.file.nodes_path &&
                  (options->form != FORM_LISTS || options->output.makes_graph),
              "--nodes names the pairs of --top or --threshold, without --graph; leave it out");
    if (options->library.min_shared == 0) {
        return;
    }
    refuse_if(state, options->form != FORM_LISTS,
              "--min-shared and --shrink go with --top or --threshold; leave them out");
    refuse_if(state, !graph_metric_is_similarity(search->metric) || options->library.distance,
              "--min-shared and --shrink are for similarities, and these are distances; choose a "
              "--metric such as cosine, without --distance");
    refuse_if(state, search->preparation == GRAPH_PREPARE_STANDARDIZE,
              "--prepare standardize fills in the zeros, so that rows share every column; leave it "
              "out, or --min-shared and --shrink");
}

static void check_arguments(const struct argp_state *state, similarity_options *options) {
    search_options *search = &options->search;
    text_options_check(state, options);
    check_combination(state, options);
    check_ratings(state, options);
    const char *partial = options->library.upper ? "--upper" : NULL;
    partial = options->has_range ? "--rows" : partial;
    search_output_settle(state, search, search->second_path ? "B" : partial, &options->output);
    options->library.metric = (int32_t)search->metric;
    options->library.p = search->p;
    if (options->form == FORM_EDGES) {
        search->first.file.options.expect = GRAPH_EXPECT_GRAPH;
        search->first.file.options.places = 0;
        options->upper_edges = options->library.upper;
        options->library.upper = 0;
    }
    options->inputs = inputs_settle(
        state, INPUTS_OF(search->first.file, search->second_path, options->pairs_path));
}

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    similarity_options *options = state->input;
    const char **first = &options->search.first.file.path;
    switch (key) {
    case ARGP_KEY_INIT:
        graph_similarity_options_init(&options->library, sizeof options->library);
        options->search.metric = GRAPH_METRIC_COSINE;
        state->child_inputs[0] = &options->search;
        state->child_inputs[1] = &options->output;
        state->child_inputs[2] = &options->text;
        state->child_inputs[3] = &options->search.first.file;
        return 0;
    case KEY_TOP:
        choose_form(state, options, FORM_LISTS);
        options->library.top = parse_count(state, "--top", argument);
        return 0;
    case KEY_THRESHOLD:
        choose_form(state, options, FORM_LISTS);
        options->library.threshold = parse_real(state, "--threshold", argument, -FLT_MAX, FLT_MAX);
        return 0;
    case KEY_MIN_SHARED:
        options->library.min_shared = parse_count(state, "--min-shared", argument);
        return 0;
    case KEY_SHRINK:
        options->library.shrink = parse_real(state, "--shrink", argument, 0, FLT_MAX);
        /* So that --shrink 0 gives the same columns as any other. */
        options->library.min_shared += options->library.min_shared == 0;
        return 0;
    case KEY_DENSE:
        choose_form(state, options, FORM_DENSE);
        return 0;
    case KEY_PAIRS:
        choose_form(state, options, FORM_PAIRS);
        options->pairs_path = argument;
        return 0;
    case KEY_EDGES:
        choose_form(state, options, FORM_EDGES);
        return 0;
    case KEY_ROWS:
        options->has_range = true;
        parse_range(state, argument, &options->library);
        return 0;
    case ARGP_KEY_ARG:
        return take_path(state, *first ? &options->search.second_path : first, argument,
                         "a third matrix; give one or two, and name the output with -o");
    case ARGP_KEY_SUCCESS:
        check_arguments(state, options);
        return 0;
    default:
        return store_argument(key, argument, state);
    }
}

static const struct argp_child CHILDREN[] = {
    {&SEARCH_OPTIONS, 0, NULL, 0},
    {&SEARCH_OUTPUT_OPTIONS, 0, NULL, 0},
    {&TEXT_OPTIONS, 0, "Comparing texts:", 1},
    {&NODES_OPTIONS, 0, NULL, 0},
    {0},
};

const struct argp SIMILARITY_PARSER = {
    .options = OPTIONS,
    .parser = parse_option,
    .args_doc = "A [B]",
    .children = CHILDREN,
    .doc = "Compare the rows of A with each other, or with those of B, by cosine unless --metric "
           "says otherwise. Give " FORMS ". A matrix is sparse or dense, in any format; - is "
           "standard input.\v"
           "Example:\n  graphtool similarity datasets/lesmis.tsv --metric jaccard --edges --upper"};
