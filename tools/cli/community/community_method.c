/* The options of Louvain and Leiden, the file of --initial, and an estimate of a run's time. */
#include "cli/community/community.h"

#include <stdlib.h>
#include <string.h>

enum {
    KEY_OBJECTIVE = FIRST_LONG_KEY,
    KEY_RESOLUTION,
    KEY_EFFORT,
    KEY_SEED
};

/* Louvain handles about this many stored entries a second on one CPU thread. */
static const double CPU_RATE = 8e6;
static const double BEST_EFFORT_COST = 50;

static const struct argp_option OPTIONS[] = {
    {"objective", KEY_OBJECTIVE, "NAME", 0,
     "modularity (the default), or cpm, whose resolution is a density in the units of the weights",
     0},
    {"resolution", KEY_RESOLUTION, "R[,R...]", 0,
     "Higher gives smaller communities; each one of a list gets a column (default: 1, or for "
     "cpm the graph's density)",
     0},
    {"effort", KEY_EFFORT, "LEVEL", 0, "fast, default, or best, which does about 50 times the work",
     0},
    {"seed", KEY_SEED, "N", 0, "One seed gives one result, on any device (default: 0)", 0},
    {"initial", STORED_IN(method_options, initial_path), "FILE", 0,
     "Start from these labels, matched by id; new vertices start alone", 0},
    {"levels", FLAG_IN(method_options, library.keep_levels), NULL, 0,
     "Add a column for each level, from the finest", 0},
    {0},
};

static void free_resolutions(resolution_list *list) {
    free(list->values);
    free((void *)list->spellings);
    free(list->text);
    *list = (resolution_list){0};
}

static void parse_resolutions(const struct argp_state *state, const char *text,
                              resolution_list *list) {
    free_resolutions(list);
    size_t most = strlen(text) / 2 + 1;
    list->values = calloc(most, sizeof *list->values);
    list->spellings = calloc(most, sizeof *list->spellings);
    list->text = strdup(text);
    if (!list->values || !list->spellings || !list->text) {
        fputs("graphtool: out of memory; free some\n", stderr);
        exit(EXIT_FAILURE);
    }
    for (char *rest = list->text; rest;) {
        const char *item = strsep(&rest, ",");
        item += strspn(item, " \t\n\v\f\r");
        if (!*item) {
            usage_error(state, "--resolution '%s' has an empty item; give a list such as 0.5,1,2",
                        text);
        }
        double value = parse_real(state, "--resolution", item, 0, MAX_RESOLUTION);
        for (int index = 0; index < list->count; index++) {
            if (list->values[index] == value) {
                usage_error(state, "--resolution has %s twice; give each once", item);
            }
        }
        list->values[list->count] = value;
        list->spellings[list->count++] = item;
    }
}

static graph_effort parse_effort(const struct argp_state *state, const char *text) {
    static const graph_effort efforts[] = {GRAPH_EFFORT_FAST, GRAPH_EFFORT_DEFAULT,
                                           GRAPH_EFFORT_BEST};
    return efforts[parse_choice(state, "--effort", text, "fast|default|best")];
}

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    method_options *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        graph_community_options_init(&options->library, sizeof options->library);
        parse_resolutions(state, "1", &options->resolutions);
        options->resolutions.values[0] = GRAPH_RESOLUTION_DEFAULT;
        return 0;
    case KEY_OBJECTIVE:
        options->library.objective = parse_choice(state, "--objective", argument, "modularity|cpm");
        return 0;
    case KEY_RESOLUTION:
        parse_resolutions(state, argument, &options->resolutions);
        return 0;
    case KEY_EFFORT:
        options->library.effort = (int32_t)parse_effort(state, argument);
        return 0;
    case KEY_SEED:
        options->library.seed = parse_whole(state, "--seed", argument, UINT64_MAX);
        return 0;
    default:
        return store_argument(key, argument, state);
    }
}

const struct argp METHOD_OPTIONS = {.options = OPTIONS, .parser = parse_option};

void method_check_usage(const struct argp_state *state, const method_options *options) {
    if (options->initial_column && !options->initial_path) {
        usage_error(state, "--label-column chooses a column of --initial; give that file too");
    }
}

graph_status method_read_initial(job *run, method_options *options, const graph_table *table) {
    if (options->initial_path) {
        graph_label_read_options reading = {
            .size = sizeof reading, .label_column = options->initial_column, .new_rows_alone = 1};
        TRY(graph_labels_read_with(run->context, options->initial_path, table, &reading,
                                   &options->initial));
        job_warn_of_table(run, options->initial);
    }
    return GRAPH_OK;
}

const graph_community_options *method_for_library(method_options *options) {
    const resolution_list *list = &options->resolutions;
    options->views[0] = graph_table_labels(options->initial);
    options->views[1] = graph_array_vector(list->values, list->count, GRAPH_FLOAT64, GRAPH_HOST);
    options->library.initial = options->initial ? &options->views[0] : NULL;
    options->library.resolutions = &options->views[1];
    return &options->library;
}

double method_seconds(const method_options *options, double entries) {
    return entries / CPU_RATE * options->resolutions.count *
           (options->library.effort == GRAPH_EFFORT_BEST ? BEST_EFFORT_COST : 1);
}

void method_options_free(method_options *options) {
    graph_table_destroy(options->initial);
    free_resolutions(&options->resolutions);
}
