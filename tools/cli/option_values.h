/* The parsing of options' values, and the error for wrong usage. */
#ifndef GRAPH_TOOLS_CLI_OPTION_VALUES_H
#define GRAPH_TOOLS_CLI_OPTION_VALUES_H

#include <graph/graph.h>

#include <argp.h>

enum {
    EXIT_USAGE = 2,
    FIRST_LONG_KEY = 256 /* argp gives a key from here on no short option */
};

/* Prints "graphtool: what is wrong; what to do", and exits with EXIT_USAGE. */
_Noreturn void usage_error(const struct argp_state *state, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Each gives the value of `option`, or a usage error. `choices` reads "one|two|three". */
uint64_t parse_whole(const struct argp_state *state, const char *option, const char *text,
                     uint64_t most);
double parse_real(const struct argp_state *state, const char *option, const char *text,
                  double least, double most);
int parse_choice(const struct argp_state *state, const char *option, const char *text,
                 const char *choices);

/* One of the names that `name_of` gives, from index 0 until NULL. */
const char *parse_name(const struct argp_state *state, const char *option, const char *text,
                       const char *(*name_of)(int32_t index));

/* Bytes, as in 64M or 2G. */
int64_t parse_size(const struct argp_state *state, const char *option, const char *text);

/* The value of `option`, from 1 to the most rows that there can be, or a usage error. */
int64_t parse_count(const struct argp_state *state, const char *option, const char *text);

/* The value of --recall: above 0, and at most 1. */
double parse_recall(const struct argp_state *state, const char *text);

/* For asking the library whether options make sense. `refuse_unless` destroys the context, and
 * makes a failure a usage error. */
graph_context *parsing_context(void);
void refuse_unless(const struct argp_state *state, const char *option, graph_context *context,
                   graph_status status);

#endif
