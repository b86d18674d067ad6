#include "result_options.h"

#include "output.h"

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

/* argp frees a text that is not the one it gave. */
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
