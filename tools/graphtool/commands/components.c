/* graphtool components: from a graph's file to each vertex's weak or strong component. */
#include "cli/input/network_input.h"
#include "cli/output.h"
#include "graphtool/commands/commands.h"

/* Roughly how often a search for strong components visits each edge. */
static const double STRONG_PASSES = 3;

typedef struct components_command {
    graph_arguments given;
    bool strong;
    graph_direction direction;
    input_list inputs;

    graph_csr *graph;       /* for weak components */
    graph_network *network; /* for strong ones */
    graph_partition *components;
} components_command;

static const struct argp_option OPTIONS[] = {
    {"strong", FLAG_IN(components_command, strong), NULL, 0,
     "Follow direction: in a strong component, a path leads from each vertex to each other", 0},
    {0},
};

/* NOLINTNEXTLINE(readability-non-const-parameter): argp sets the signature. */
static error_t parse_option(int key, char *argument, struct argp_state *state) {
    components_command *command = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        command->given.result.output_help = LABELS_OUTPUT_HELP;
        state->child_inputs[0] = &command->given;
        state->child_inputs[1] = &command->direction;
        return 0;
    case ARGP_KEY_SUCCESS:
        if (command->strong && command->given.input.merge != GRAPH_MERGE_MAX) {
            usage_error(state, "--strong keeps a pair's two directions apart; leave out --merge");
        }
        command->inputs = inputs_settle(state, INPUTS_OF(command->given.input.file, NULL));
        return 0;
    default:
        return store_argument(key, argument, state);
    }
}

static const struct argp_child CHILDREN[] = {
    {&GRAPH_ARGUMENTS, 0, NULL, 0}, {&DIRECTION_OPTIONS, 0, NULL, 0}, {0}};

static const struct argp PARSER = {
    .options = OPTIONS,
    .parser = parse_option,
    .children = CHILDREN,
    .doc = "Label the connected components from 0, largest first. Any weight but 0 joins two "
           "vertices, in either direction unless --strong is given.\v"
           "Example:\n  graphtool components datasets/karate.mtx -o components.tsv"};

static graph_status find_components(job *run, void *state) {
    components_command *command = state;
    TRY(graph_input_store(run, &command->given.input, &command->graph));
    return graph_components(run->context, command->graph, &command->components);
}

static graph_status find_strong_components(job *run, void *state) {
    components_command *command = state;
    TRY(network_from_table(run, command->given.input.file.table, command->direction,
                           GRAPH_UNWEIGHTED, &command->network));
    network_summarize(run, command->network);
    TRY(graph_strong_components(run->context, command->network, &command->components));
    summary_count(run->summary, "components", graph_partition_count(command->components));
    return GRAPH_OK;
}

static graph_status validate_strong_components(job *run, const components_command *command) {
    graph_array labels = graph_partition_labels(command->components);
    return job_validated(run, graph_validate_strong_components(
                                  run->context, command->network, &labels,
                                  graph_partition_count(command->components), &run->validation));
}

static void discard_components(void *state) {
    components_command *command = state;
    graph_partition_destroy(command->components);
    graph_csr_destroy(command->graph);
    graph_network_destroy(command->network);
    command->components = NULL;
    command->network = NULL;
    command->graph = NULL;
}

static graph_status write_components(job *run, const components_command *command) {
    graph_array labels = graph_partition_labels(command->components);
    graph_labels_options options = {.size = sizeof options,
                                    .names = (const char *const[]){"component"}};
    progress_erase(&run->bar);
    return graph_labels_write(run->context, command->given.result.path,
                              command->given.input.file.table, &labels, 1, &options);
}

static graph_status run_components(job *run, components_command *command) {
    TRY(job_begin(run, &command->given.common));
    file_input *file = &command->given.input.file;
    TRY(output_check_labels(run, &command->inputs, command->given.result.path));
    TRY(job_open_named_device(run));
    TRY(graph_input_read(run, &command->given.input));
    /* Only whether a value is zero matters. Dropping the values lets through files whose weights
     * are ambiguous, or too small for float32. */
    if (graph_table_values(file->table).data) {
        TRY(file_input_clean(
            run, file,
            &(graph_clean_options){.size = sizeof(graph_clean_options), .drop_values = 1}));
    }
    bool validate = command->given.result.validate;
    if (command->strong) {
        TRY(network_compute(run, file->table, STRONG_PASSES, command, find_strong_components,
                            discard_components));
        TRY(validate ? validate_strong_components(run, command) : GRAPH_OK);
    } else {
        TRY(graph_input_compute(run, &command->given.input, command, find_components,
                                discard_components));
        TRY(validate ? graph_input_validate(run, command->graph) : GRAPH_OK);
    }
    return command->given.result.path && !run->mismatched ? write_components(run, command)
                                                          : GRAPH_OK;
}

int components_main(int argc, char **argv) {
    components_command command = {0};
    parse_arguments(&PARSER, argc, argv, &command);
    job run;
    graph_status status = run_components(&run, &command);
    discard_components(&command);
    graph_table_destroy(command.given.input.file.table);
    return job_end(&run, status);
}
