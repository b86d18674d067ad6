/* The options with which similarity compares a column of text. */
#pragma once

#include "cli/option_values.h"

typedef struct text_options {
    const char *column; /* NULL unless texts are compared */
    const char *b_column;
    const char *b_id_column;
    const char *tokens;
    const char *groups_path;
} text_options;

/* A child parser, whose input is a text_options. */
extern const struct argp TEXT_OPTIONS;

struct similarity_options;

/* Call this after parsing. It refuses the options that do not go with texts, or not without them.
 */
void text_options_check(const struct argp_state *state, const struct similarity_options *options);
