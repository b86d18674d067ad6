/* The parsing of options' values, and the error for wrong usage. */
#pragma once

#include <graph/graph.h>

#include <argp.h>
#include <stddef.h>

enum {
    EXIT_USAGE = 2,
    FIRST_LONG_KEY = 256, /* An argp key from here on has no short option. */
    FIRST_STORED_KEY = 1 << 16
};

/* The argp key of an option that only stores its argument, in a `const char *` field of the
 * parser's input. Such a parser passes the keys that it does not handle to store_argument. */
#define STORED_IN(type, field) (FIRST_STORED_KEY + (int)offsetof(type, field))

/* The same for an option without an argument, which sets a bool or an integer field to 1. */
#define FLAG_IN(type, field)                                                                       \
    (STORED_IN(type, field) + FIRST_STORED_KEY * (int)sizeof((type *)0)->field)
error_t store_argument(int key, const char *argument, const struct argp_state *state);

/* Prints "graphtool: what is wrong; what to do", and exits with EXIT_USAGE. */
_Noreturn void usage_error(const struct argp_state *state, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Stores a file's argument in `*path`. If that is taken, the usage error is "'ARGUMENT' is "
 * followed by `surplus`. */
error_t take_path(const struct argp_state *state, const char **path, const char *argument,
                  const char *surplus);

/* Runs argp on a command's arguments. It returns only if they are valid. */
void parse_arguments(const struct argp *parser, int argc, char **argv, void *input);

/* Each of these returns the value of `option`, or exits with a usage error. `choices` has the form
 * "one|two|three", and parse_choice returns an index into it. */
uint64_t parse_whole(const struct argp_state *state, const char *option, const char *text,
                     uint64_t most);
double parse_real(const struct argp_state *state, const char *option, const char *text,
                  double least, double most);
int parse_choice(const struct argp_state *state, const char *option, const char *text,
                 const char *choices);

/* The choices are the names that `name_of` returns for 0, 1, ... until it returns NULL. */
const char *parse_name(const struct argp_state *state, const char *option, const char *text,
                       const char *(*name_of)(int32_t index));

/* A number of bytes, such as 64M or 2G. */
int64_t parse_size(const struct argp_state *state, const char *option, const char *text);

/* A whole number from 1 to INT32_MAX, which is the most rows that a matrix can have. */
int64_t parse_count(const struct argp_state *state, const char *option, const char *text);

/* The value of --recall: above 0, and at most 1. */
double parse_recall(const struct argp_state *state, const char *text);

/* These let the library judge an option while the arguments are parsed. Make a context, call the
 * library with it, and pass both to refuse_unless. That destroys the context, and turns a failure
 * into a usage error. */
graph_context *parsing_context(void);
void refuse_unless(const struct argp_state *state, const char *option, graph_context *context,
                   graph_status status);
