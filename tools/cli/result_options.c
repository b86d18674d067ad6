#include "cli/result_options.h"

#include "cli/paths.h"

#include <string.h>

enum {
    KEY_VALIDATE = FIRST_LONG_KEY
};

static const struct argp_option OPTIONS[] = {
    {"output", 'o', "FILE", 0,
     "Write the result in the format of this extension (default: TSV on standard output)", 0},
    {"validate", KEY_VALIDATE, NULL, 0, "Check the result against the GraphBLAS reference", 0},
    {0},
};

const char *output_settle_path(const struct argp_state *state, const common_options *common,
                               const char *path) {
    if (common->json && path && is_standard_output(path)) {
        usage_error(state, "--json takes standard output; write the result to a file");
    }
    return path || common->json ? path : "-";
}

void result_check_extra(const struct argp_state *state, const result_options *labels,
                        const char *option, const char *path) {
    if (path && path[0] == '-' && path[1]) {
        usage_error(state, "%s needs a file, and '%s' is an option; name one", option, path);
    }
    if (is_same_output(path, labels->path)) {
        usage_error(state, "the labels go to '%s' too; give -o and %s two files", path, option);
    }
    output_settle_path(state, labels->common, path);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): argp sets the signature. */
static error_t parse_option(int key, char *argument, struct argp_state *state) {
    result_options *options = state->input;
    switch (key) {
    case 'o':
        options->path = argument;
        return 0;
    case KEY_VALIDATE:
        options->validate = true;
        return 0;
    case ARGP_KEY_END:
        options->path = output_settle_path(state, options->common, options->path);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

/* Substitutes the command's own help texts. They are copied because argp frees them. */
static char *choose_help(int key, const char *usual, void *input) {
    const result_options *options = input;
    if (options && key == 'o' && options->output_help) {
        return strdup(options->output_help);
    }
    if (options && key == KEY_VALIDATE && options->validate_help) {
        return strdup(options->validate_help);
    }
    return (char *)usual;
}

const struct argp RESULT_OPTIONS = {
    .options = OPTIONS, .parser = parse_option, .help_filter = choose_help};
