/* The options of every command that computes a result: where it goes, and whether to check it. */
#ifndef GRAPH_TOOLS_CLI_RESULT_OPTIONS_H
#define GRAPH_TOOLS_CLI_RESULT_OPTIONS_H

#include "cli/options.h"

/* The command sets the first three. A text that is NULL leaves the usual one. */
typedef struct result_options {
    const common_options *common;
    const char *output_help;
    const char *validate_help;

    const char *path; /* once the arguments end, as from output_settle_path */
    bool validate;
} result_options;

/* A child parser, whose input is a result_options: -o and --validate. */
extern const struct argp RESULT_OPTIONS;

/* Settles where the result goes once the options are parsed: `path`, or standard output, or with
 * --json and no -o, nowhere, which is NULL. */
const char *output_settle_path(const struct argp_state *state, const common_options *common,
                               const char *path);

/* A usage error unless `option`'s file, which may be NULL, can be written beside the labels. */
void result_check_extra(const struct argp_state *state, const result_options *labels,
                        const char *option, const char *path);

#endif
