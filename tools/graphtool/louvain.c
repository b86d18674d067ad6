/* graphtool louvain: from a graph's file to each vertex's community. */
#include "commands.h"
#include "graph_input.h"
#include "output.h"

#include <stdlib.h>
#include <string.h>

/* Stored entries a second, roughly: on one CPU thread, and on a GPU. */
static const double CPU_RATE = 25e6;
static const double GPU_RATE = 1e9;
static const double MAX_RESOLUTION = 1e12;

enum {
    KEY_RESOLUTION = FIRST_LONG_KEY,
    KEY_SEED,
    KEY_INITIAL,
    KEY_LEVELS,
    KEY_VALIDATE
};

typedef struct louvain_command {
    common_options common;
    graph_input input;
    graph_community_options options;
    const char *initial_path;
    const char *output; /* NULL for none */
    bool validate;

    graph_table *initial;
    graph_csr *graph;
    graph_partition *communities;
} louvain_command;

static const struct argp_option OPTIONS[] = {
    {"output", 'o', "FILE", 0, LABELS_OUTPUT_HELP, 0},
    {"resolution", KEY_RESOLUTION, "R", 0, "Higher gives smaller communities (default: 1)", 0},
    {"seed", KEY_SEED, "N", 0, "One seed gives one result, on any device (default: 0)", 0},
    {"initial", KEY_INITIAL, "FILE", 0, "Start from these labels, matched by id", 0},
    {"levels", KEY_LEVELS, NULL, 0, "Add a column for each level, from the finest", 0},
    {"validate", KEY_VALIDATE, NULL, 0, "Check the result against the GraphBLAS reference", 0},
    {0},
};

static void check_arguments(const struct argp_state *state, louvain_command *command) {
    command->output = output_settle_path(state, &command->common, command->output);
    if (command->initial_path && strcmp(command->initial_path, "-") == 0 &&
        strcmp(command->input.file.path, "-") == 0) {
        usage_error(state, "only one input can be standard input; give --initial a file");
    }
}

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    louvain_command *command = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &command->input;
        state->child_inputs[1] = &command->common;
        return 0;
    case 'o':
        command->output = argument;
        return 0;
    case KEY_RESOLUTION:
        command->options.resolution =
            parse_real(state, "--resolution", argument, 0, MAX_RESOLUTION);
        return 0;
    case KEY_SEED:
        command->options.seed = parse_whole(state, "--seed", argument, UINT64_MAX);
        return 0;
    case KEY_INITIAL:
        command->initial_path = argument;
        return 0;
    case KEY_LEVELS:
        command->options.keep_levels = 1;
        return 0;
    case KEY_VALIDATE:
        command->validate = true;
        return 0;
    case ARGP_KEY_SUCCESS:
        check_arguments(state, command);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp_child CHILDREN[] = {
    {&GRAPH_INPUT_OPTIONS, 0, "Reading the graph:", 1},
    {&COMMON_OPTIONS, 0, "For every command:", 2},
    {0},
};

static const struct argp PARSER = {
    .options = OPTIONS,
    .parser = parse_option,
    .children = CHILDREN,
    .doc = "Find connected communities of high modularity. GRAPH is an edge list or a square "
           "matrix in any format; - is standard input.\v"
           "Example:\n  graphtool louvain datasets/lesmis.tsv --resolution 1.5 -o labels.tsv"};

static graph_status find_communities(job *run, void *state) {
    louvain_command *command = state;
    TRY(graph_input_store(run, &command->input, &command->graph));
    graph_array initial = graph_table_labels(command->initial);
    graph_community_options options = command->options;
    options.initial = command->initial ? &initial : NULL;
    TRY(graph_louvain(run->context, command->graph, &options, &command->communities));
    summary_count(run->summary, "communities", graph_partition_count(command->communities));
    summary_real(run->summary, "modularity", graph_partition_modularity(command->communities));
    if (options.keep_levels) {
        summary_count(run->summary, "levels", graph_partition_levels(command->communities));
    }
    return GRAPH_OK;
}

static void discard_communities(void *state) {
    louvain_command *command = state;
    graph_partition_destroy(command->communities);
    graph_csr_destroy(command->graph);
    command->communities = NULL;
    command->graph = NULL;
}

static graph_status validate(job *run, const louvain_command *command) {
    TRY(graph_input_validate(run, command->graph));
    const graph_partition *communities = command->communities;
    graph_array labels = graph_partition_labels(communities);
    graph_validation report = {.size = sizeof report};
    TRY(graph_validate_communities(run->context, command->graph, &labels,
                                   graph_partition_count(communities), command->options.resolution,
                                   graph_partition_modularity(communities), &report));
    job_add_validation(run, &report);
    return GRAPH_OK;
}

static graph_status write_communities(job *run, const louvain_command *command) {
    const graph_partition *communities = command->communities;
    int32_t levels = command->options.keep_levels ? graph_partition_levels(communities) : 0;
    graph_array *columns = calloc(1 + levels, sizeof *columns);
    const char **names = calloc(1 + levels, sizeof *names);
    char(*level_names)[24] = calloc(1 + levels, sizeof *level_names);
    graph_status status = GRAPH_OK;
    if (columns && names && level_names) {
        columns[0] = graph_partition_labels(communities);
        names[0] = "community";
        for (int32_t level = 0; level < levels; level++) {
            columns[1 + level] = graph_partition_level_labels(communities, level);
            snprintf(level_names[level], sizeof *level_names, "level_%d", level);
            names[1 + level] = level_names[level];
        }
        graph_labels_options options;
        graph_labels_options_init(&options, sizeof options);
        options.names = names;
        progress_erase(&run->bar);
        status = graph_labels_write(run->context, command->output, command->input.file.table,
                                    columns, 1 + levels, &options);
    } else {
        status = job_fail(run, GRAPH_ERROR_MEMORY, "out of memory; free some");
    }
    free(columns);
    free(names);
    free(level_names);
    return status;
}

static graph_status run_louvain(job *run, louvain_command *command) {
    TRY(output_check_labels(run, command->input.file.path, command->output));
    TRY(job_open_named_device(run));
    TRY(graph_input_read(run, &command->input));
    if (command->initial_path) {
        TRY(graph_labels_read(run->context, command->initial_path, command->input.file.table,
                              &command->initial));
        job_warn_of_table(run, command->initial);
    }
    /* The store has each edge both ways. */
    double entries = 2 * (double)graph_table_entries(command->input.file.table);
    TRY(job_compute(run, &(computation){.cpu_seconds = entries / CPU_RATE,
                                        .gpu_seconds = entries / GPU_RATE,
                                        .state = command,
                                        .compute = find_communities,
                                        .discard = discard_communities}));
    if (command->validate) {
        TRY(validate(run, command));
    }
    return command->output && !run->mismatched ? write_communities(run, command) : GRAPH_OK;
}

int louvain_main(int argc, char **argv) {
    louvain_command command = {0};
    graph_community_options_init(&command.options, sizeof command.options);
    if (argp_parse(&PARSER, argc, argv, 0, NULL, &command) != 0) {
        return EXIT_FAILURE;
    }
    job run;
    graph_status status = job_begin(&run, &command.common);
    if (status == GRAPH_OK) {
        status = run_louvain(&run, &command);
    }
    discard_communities(&command);
    graph_table_destroy(command.initial);
    graph_table_destroy(command.input.file.table);
    return job_end(&run, status);
}
