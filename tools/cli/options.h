/* The options that every command takes. */
#pragma once

#include "cli/option_values.h"

typedef struct common_options {
    const char *device;
    int threads;
    int64_t memory_limit;
    bool quiet;
    bool json;
} common_options;

/* A child parser, whose input is a common_options. */
extern const struct argp COMMON_OPTIONS;

/* The entry for COMMON_OPTIONS among a parser's children. Group 9 puts it last in the help. */
#define COMMON_SECTION                                                                             \
    { &COMMON_OPTIONS, 0, "For every command:", 9 }
