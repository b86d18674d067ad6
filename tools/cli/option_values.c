#include "cli/option_values.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void usage_error(const struct argp_state *state, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("graphtool: ", stderr);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\nTry '%s --help' for more information.\n", state->name);
    exit(EXIT_USAGE);
}

error_t store_argument(int key, const char *argument, const struct argp_state *state) {
    /* argp's own keys, such as ARGP_KEY_END, lie above this range. */
    if (key < FIRST_STORED_KEY || key >= ARGP_KEY_END) {
        return ARGP_ERR_UNKNOWN;
    }
    void *field = (char *)state->input + key % FIRST_STORED_KEY;
    switch (key / FIRST_STORED_KEY - 1) { /* the size of a flag's field */
    case 0:
        *(const char **)field = argument;
        return 0;
    case sizeof(bool):
        *(bool *)field = true;
        return 0;
    case sizeof(int32_t):
        *(int32_t *)field = 1;
        return 0;
    default:
        *(int64_t *)field = 1;
        return 0;
    }
}

error_t take_path(const struct argp_state *state, const char **path, const char *argument,
                  const char *surplus) {
    if (*path) {
        usage_error(state, "'%s' is %s", argument, surplus);
    }
    *path = argument;
    return 0;
}

void parse_arguments(const struct argp *parser, int argc, char **argv, void *input) {
    if (argp_parse(parser, argc, argv, 0, NULL, input) != 0) {
        exit(EXIT_FAILURE);
    }
}

uint64_t parse_whole(const struct argp_state *state, const char *option, const char *text,
                     uint64_t most) {
    char *end = NULL;
    errno = 0;
    unsigned long long value = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno || value > most) {
        usage_error(state, "%s cannot be '%s'; give a whole number from 0 to %llu", option, text,
                    (unsigned long long)most);
    }
    return value;
}

double parse_real(const struct argp_state *state, const char *option, const char *text,
                  double least, double most) {
    char *end = NULL;
    double value = strtod(text, &end);
    if (end == text || *end || !(value >= least && value <= most)) {
        usage_error(state, "%s cannot be '%s'; give one number from %g to %g", option, text, least,
                    most);
    }
    return value;
}

int parse_choice(const struct argp_state *state, const char *option, const char *text,
                 const char *choices) {
    const char *choice = choices;
    for (int index = 0; *choice; index++) {
        size_t length = strcspn(choice, "|");
        if (length == strlen(text) && strncmp(choice, text, length) == 0) {
            return index;
        }
        choice += length + (choice[length] == '|');
    }
    usage_error(state, "%s cannot be '%s'; give one of %s", option, text, choices);
}

const char *parse_name(const struct argp_state *state, const char *option, const char *text,
                       const char *(*name_of)(int32_t index)) {
    char choices[256] = "";
    for (int32_t index = 0; name_of(index); index++) {
        size_t length = strlen(choices);
        snprintf(choices + length, sizeof choices - length, "%s%s", index > 0 ? "|" : "",
                 name_of(index));
    }
    return name_of(parse_choice(state, option, text, choices));
}

int64_t parse_size(const struct argp_state *state, const char *option, const char *text) {
    static const char suffixes[] = "KMGT";
    char *end = NULL;
    double bytes = strtod(text, &end);
    const char *suffix = *end ? strchr(suffixes, toupper((unsigned char)*end)) : NULL;
    if (suffix) {
        bytes = ldexp(bytes, 10 * (int)(suffix - suffixes + 1));
        end++;
    }
    bool ends_well = !*end || strcasecmp(end, "B") == 0 || (suffix && strcasecmp(end, "iB") == 0);
    if (!isdigit((unsigned char)*text) || !ends_well || bytes >= 0x1p63) {
        usage_error(state, "%s cannot be '%s'; give a size such as 64M or 2G", option, text);
    }
    return (int64_t)ceil(bytes);
}

int64_t parse_count(const struct argp_state *state, const char *option, const char *text) {
    if (!*text || text[strspn(text, "0123456789")] || !text[strspn(text, "0")]) {
        usage_error(state, "%s cannot be '%s'; give a whole number from 1 up", option, text);
    }
    return (int64_t)parse_whole(state, option, text, INT32_MAX);
}

double parse_recall(const struct argp_state *state, const char *text) {
    double recall = parse_real(state, "--recall", text, 0, 1);
    if (recall == 0) {
        usage_error(state, "--recall cannot be '%s'; give a share above 0, such as 0.95", text);
    }
    return recall;
}

graph_context *parsing_context(void) {
    graph_context *context = NULL;
    return graph_context_create(&context) == GRAPH_OK ? context : NULL;
}

void refuse_unless(const struct argp_state *state, const char *option, graph_context *context,
                   graph_status status) {
    char reason[1024];
    snprintf(reason, sizeof reason, "%s",
             context ? graph_context_error(context) : "out of memory; free some");
    graph_context_destroy(context);
    if (status != GRAPH_OK) {
        usage_error(state, "%s: %s", option, reason);
    }
}
