#include "community_options.h"

#include "output.h"

enum {
    KEY_COMMUNITY_GRAPH = FIRST_LONG_KEY,
    KEY_REPORT
};

static const struct argp_option OPTIONS[] = {
    {"community-graph", KEY_COMMUNITY_GRAPH, "FILE", 0,
     "Also write the graph of the communities, in the format of this extension", 0},
    {"report", KEY_REPORT, "FILE", 0, "Also write a page of HTML about the communities", 0},
    {0},
};

/* For a file that is written beside the labels, if `path` is not NULL. */
static void check_extra_output(const struct argp_state *state, const community_options *options,
                               const char *option, const char *path) {
    if (path && path[0] == '-' && path[1]) {
        usage_error(state, "%s needs a file, and '%s' is an option; name one", option, path);
    }
    if (output_is_same(path, options->result.path)) {
        usage_error(state, "the labels go to '%s' too; give -o and %s two files", path, option);
    }
    output_settle_path(state, &options->common, path);
}

static void check_arguments(const struct argp_state *state, community_options *options) {
    options->inputs[0] = options->input.file.path;
    options->inputs[1] = options->input.file.options.ids;
    options->inputs[2] = options->method.initial_path;
    check_one_standard_input(state, options->inputs, COMMUNITY_INPUT_COUNT);
    check_extra_output(state, options, "--community-graph", options->community_graph_path);
    check_extra_output(state, options, "--report", options->report_path);
    if (options->community_graph_path && options->method.resolutions.count > 1) {
        usage_error(state, "--community-graph is the graph of one result; give one --resolution");
    }
    if (output_is_same(options->report_path, options->community_graph_path)) {
        usage_error(state, "the community graph goes to '%s' too; give --report another file",
                    options->report_path);
    }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): argp sets the signature. */
static error_t parse_option(int key, char *argument, struct argp_state *state) {
    community_options *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        options->result =
            (result_options){.common = &options->common, .output_help = LABELS_OUTPUT_HELP};
        state->child_inputs[0] = &options->result;
        state->child_inputs[1] = &options->input;
        state->child_inputs[2] = &options->common;
        state->child_inputs[3] = &options->method;
        return 0;
    case KEY_COMMUNITY_GRAPH:
        options->community_graph_path = argument;
        return 0;
    case KEY_REPORT:
        options->report_path = argument;
        return 0;
    case ARGP_KEY_SUCCESS:
        check_arguments(state, options);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp_child CHILDREN[] = {
    {&RESULT_OPTIONS, 0, NULL, 0},
    {&GRAPH_INPUT_OPTIONS, 0, "Reading the graph:", 1},
    {&COMMON_OPTIONS, 0, "For every command:", 2},
    {&METHOD_OPTIONS, 0, NULL, 0},
    {0},
};

const struct argp COMMUNITY_OPTIONS = {
    .options = OPTIONS, .parser = parse_option, .children = CHILDREN};
