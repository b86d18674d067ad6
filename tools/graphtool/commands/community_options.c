#include "graphtool/commands/community_options.h"

#include "cli/output.h"
#include "cli/paths.h"

enum {
    KEY_COMMUNITY_GRAPH = FIRST_LONG_KEY,
    KEY_LABEL_COLUMN,
    KEY_REPORT
};

static const struct argp_option OPTIONS[] = {
    {"community-graph", KEY_COMMUNITY_GRAPH, "FILE", 0,
     "Also write the graph of the communities, in the format of this extension", 0},
    {"label-column", KEY_LABEL_COLUMN, "COLUMN", 0,
     "The column of --initial to read: a name, a number from 1, or last", 0},
    {"report", KEY_REPORT, "FILE", 0, "Also write a page of HTML about the communities", 0},
    {0},
};

static void check_arguments(const struct argp_state *state, community_options *options) {
    options->inputs =
        inputs_settle(state, INPUTS_OF(options->given.input.file, options->method.initial_path));
    result_check_extra(state, &options->given.result, "--community-graph",
                       options->community_graph_path);
    result_check_extra(state, &options->given.result, "--report", options->report_path);
    if (options->community_graph_path && options->method.resolutions.count > 1) {
        usage_error(state, "--community-graph is the graph of one result; give one --resolution");
    }
    if (options->method.initial_column && !options->method.initial_path) {
        usage_error(state, "--label-column chooses a column of --initial; give that file too");
    }
    if (is_same_output(options->report_path, options->community_graph_path)) {
        usage_error(state, "the community graph goes to '%s' too; give --report another file",
                    options->report_path);
    }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): argp sets the signature. */
static error_t parse_option(int key, char *argument, struct argp_state *state) {
    community_options *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        options->given.result.output_help = LABELS_OUTPUT_HELP;
        state->child_inputs[0] = &options->given;
        state->child_inputs[1] = &options->method;
        return 0;
    case KEY_COMMUNITY_GRAPH:
        options->community_graph_path = argument;
        return 0;
    case KEY_LABEL_COLUMN:
        options->method.initial_column = argument;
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
    {&GRAPH_ARGUMENTS, 0, NULL, 0},
    {&METHOD_OPTIONS, 0, NULL, 0},
    {0},
};

const struct argp COMMUNITY_OPTIONS = {
    .options = OPTIONS, .parser = parse_option, .children = CHILDREN};
