#include "community_options.h"

#include "output.h"

#include <stdlib.h>
#include <string.h>

enum {
    KEY_OBJECTIVE = FIRST_LONG_KEY,
    KEY_RESOLUTION,
    KEY_EFFORT,
    KEY_SEED,
    KEY_INITIAL,
    KEY_LEVELS,
    KEY_COMMUNITY_GRAPH
};

static const struct argp_option OPTIONS[] = {
    {"objective", KEY_OBJECTIVE, "NAME", 0,
     "modularity (the default), or cpm, whose resolution is a density in the units of the weights",
     0},
    {"resolution", KEY_RESOLUTION, "R[,R...]", 0,
     "Higher gives smaller communities; each one of a list gets a column (default: 1)", 0},
    {"effort", KEY_EFFORT, "LEVEL", 0, "fast, default, or best, which does about 50 times the work",
     0},
    {"seed", KEY_SEED, "N", 0, "One seed gives one result, on any device (default: 0)", 0},
    {"initial", KEY_INITIAL, "FILE", 0, "Start from these labels, matched by id", 0},
    {"levels", KEY_LEVELS, NULL, 0, "Add a column for each level, from the finest", 0},
    {"community-graph", KEY_COMMUNITY_GRAPH, "FILE", 0,
     "Also write the graph of the communities, in the format of this extension", 0},
    {0},
};

static void free_resolutions(resolution_list *list) {
    free(list->values);
    free((void *)list->spellings);
    free(list->text);
    *list = (resolution_list){0};
}

static void add_resolution(const struct argp_state *state, const char *spelling,
                           resolution_list *list) {
    double value = parse_real(state, "--resolution", spelling, 0, MAX_RESOLUTION);
    for (int index = 0; index < list->count; index++) {
        if (list->values[index] == value) {
            usage_error(state, "--resolution has %s twice; give each once", spelling);
        }
    }
    list->values[list->count] = value;
    list->spellings[list->count++] = spelling;
}

static void parse_resolutions(const struct argp_state *state, const char *text,
                              resolution_list *list) {
    free_resolutions(list);
    size_t most = strlen(text) / 2 + 1;
    list->values = calloc(most, sizeof *list->values);
    list->spellings = calloc(most, sizeof *list->spellings);
    list->text = strdup(text);
    if (!list->values || !list->spellings || !list->text) {
        fputs("graphtool: out of memory; free some\n", stderr);
        exit(EXIT_FAILURE);
    }
    for (char *rest = list->text; rest;) {
        const char *item = strsep(&rest, ",");
        item += strspn(item, " \t\n\v\f\r");
        if (!*item) {
            usage_error(state, "--resolution '%s' has an empty item; give a list such as 0.5,1,2",
                        text);
        }
        add_resolution(state, item, list);
    }
}

static graph_effort parse_effort(const struct argp_state *state, const char *text) {
    static const graph_effort efforts[] = {GRAPH_EFFORT_FAST, GRAPH_EFFORT_DEFAULT,
                                           GRAPH_EFFORT_BEST};
    return efforts[parse_choice(state, "--effort", text, "fast|default|best")];
}

static void check_community_graph(const struct argp_state *state,
                                  const community_options *options) {
    const char *path = options->community_graph_path;
    if (path[0] == '-' && path[1]) {
        usage_error(state, "--community-graph needs a file, and '%s' is an option; name one", path);
    }
    if (options->resolutions.count > 1) {
        usage_error(state, "--community-graph is the graph of one result; give one --resolution");
    }
    if (output_is_same(path, options->result.path)) {
        usage_error(state, "the labels go to '%s' too; give -o and --community-graph two files",
                    path);
    }
    output_settle_path(state, &options->common, path);
}

static void check_arguments(const struct argp_state *state, community_options *options) {
    options->inputs[0] = options->input.file.path;
    options->inputs[1] = options->input.file.options.ids;
    options->inputs[2] = options->initial_path;
    check_one_standard_input(state, options->inputs, COMMUNITY_INPUT_COUNT);
    if (options->community_graph_path) {
        check_community_graph(state, options);
    }
}

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    community_options *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        graph_community_options_init(&options->library, sizeof options->library);
        parse_resolutions(state, "1", &options->resolutions);
        options->result =
            (result_options){.common = &options->common, .output_help = LABELS_OUTPUT_HELP};
        state->child_inputs[0] = &options->result;
        state->child_inputs[1] = &options->input;
        state->child_inputs[2] = &options->common;
        return 0;
    case KEY_OBJECTIVE:
        options->library.objective = parse_choice(state, "--objective", argument, "modularity|cpm");
        return 0;
    case KEY_RESOLUTION:
        parse_resolutions(state, argument, &options->resolutions);
        return 0;
    case KEY_EFFORT:
        options->library.effort = (int32_t)parse_effort(state, argument);
        return 0;
    case KEY_SEED:
        options->library.seed = parse_whole(state, "--seed", argument, UINT64_MAX);
        return 0;
    case KEY_INITIAL:
        options->initial_path = argument;
        return 0;
    case KEY_LEVELS:
        options->library.keep_levels = 1;
        return 0;
    case KEY_COMMUNITY_GRAPH:
        options->community_graph_path = argument;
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
    {0},
};

const struct argp COMMUNITY_OPTIONS = {
    .options = OPTIONS, .parser = parse_option, .children = CHILDREN};

void community_options_free(community_options *options) {
    free_resolutions(&options->resolutions);
}
