/* The options of every command that computes a result: where it goes, and whether to check it. */
#pragma once

#include "cli/options.h"

/* The command sets the first three fields. A help text that is NULL leaves the default one. */
typedef struct result_options {
    const common_options *common;
    const char *output_help;
    const char *validate_help;

    const char *path; /* after parsing, the result of output_settle_path */
    bool validate;
} result_options;

/* A child parser, whose input is a result_options: -o and --validate. */
extern const struct argp RESULT_OPTIONS;

/* Returns where the result goes: `path` if -o gave one, and otherwise standard output. With --json
 * and no -o it returns NULL, since the summary takes standard output. */
const char *output_settle_path(const struct argp_state *state, const common_options *common,
                               const char *path);

/* Checks the path of a second output, which `option` gave and which may be NULL. It is a usage
 * error if that looks like an option, or collides with the labels or with --json. */
void result_check_extra(const struct argp_state *state, const result_options *labels,
                        const char *option, const char *path);
