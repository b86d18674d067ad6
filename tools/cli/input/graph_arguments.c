#include "cli/input/graph_arguments.h"

/* NOLINTNEXTLINE(readability-non-const-parameter): argp sets the signature. */
static error_t parse_option(int key, char *argument, struct argp_state *state) {
    (void)argument;
    graph_arguments *arguments = state->input;
    if (key != ARGP_KEY_INIT) {
        return ARGP_ERR_UNKNOWN;
    }
    arguments->result.common = &arguments->common;
    state->child_inputs[0] = &arguments->result;
    state->child_inputs[1] = &arguments->input;
    state->child_inputs[2] = &arguments->common;
    return 0;
}

static const struct argp_child CHILDREN[] = {
    {&RESULT_OPTIONS, 0, NULL, 0},
    {&GRAPH_INPUT_OPTIONS, 0, "Reading the graph:", 1},
    COMMON_SECTION,
    {0},
};

const struct argp GRAPH_ARGUMENTS = {.parser = parse_option, .children = CHILDREN};
