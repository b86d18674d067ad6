/* graphtool knn: from a matrix's file to each row's nearest neighbours, or a graph of them. */
#include "commands.h"
#include "neighbors.h"
#include "search_output.h"

#include <stdlib.h>

enum {
    KEY_INCLUDE_SELF = FIRST_LONG_KEY,
    INPUT_COUNT = 3
};

typedef struct knn_command {
    neighbor_options options;
    search_output output;
    const char *inputs[INPUT_COUNT];

    neighbor_search search;
    search_result result;
} knn_command;

static const struct argp_option OPTIONS[] = {
    {"include-self", KEY_INCLUDE_SELF, NULL, 0, "Make each row the first of its own K", 0},
    {0},
};

static void check_arguments(const struct argp_state *state, knn_command *command) {
    const search_options *search = &command->options.search;
    if (command->options.include_self && search->second_path) {
        usage_error(state, "a query is not one of the rows; leave out --include-self or --queries");
    }
    search_output_settle(state, search, search->second_path ? "--queries" : NULL, &command->output);
    command->inputs[0] = search->first.file.path;
    command->inputs[1] = search->second_path;
    command->inputs[2] = command->options.weights_path;
    check_one_standard_input(state, command->inputs, INPUT_COUNT);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): argp sets the signature. */
static error_t parse_option(int key, char *argument, struct argp_state *state) {
    (void)argument;
    knn_command *command = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &command->options;
        state->child_inputs[1] = &command->output;
        return 0;
    case KEY_INCLUDE_SELF:
        command->options.include_self = true;
        return 0;
    case ARGP_KEY_SUCCESS:
        check_arguments(state, command);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp_child CHILDREN[] = {
    {&NEIGHBOR_OPTIONS, 0, NULL, 0},
    {&SEARCH_OUTPUT_OPTIONS, 0, NULL, 0},
    {0},
};

static const struct argp PARSER = {
    .options = OPTIONS,
    .parser = parse_option,
    .children = CHILDREN,
    .doc = "Find the K nearest rows of X, exactly or to a --recall, by euclidean distance unless "
           "--metric says otherwise. X is a dense or sparse matrix in any format; - is standard "
           "input.\v"
           "Example:\n  graphtool knn datasets/iris.csv -k 15 --graph umap -o graph.tsv"};

static graph_status find_neighbors(job *run, void *state) {
    knn_command *command = state;
    TRY(neighbors_find(run, &command->search, &command->result.lists));
    return search_result_finish_lists(run, &command->output, !command->options.search.second_path,
                                      &command->result);
}

static void discard_neighbors(void *state) {
    knn_command *command = state;
    search_result_free(&command->result);
    search_input_unload(&command->search.input);
}

static graph_status run_knn(job *run, knn_command *command) {
    const matrix_output *file = &command->output.file;
    const search_input *input = &command->search.input;
    if (file->path) {
        TRY(graph_write_check_path(run->context, file->path, &file->options));
        TRY(protect_inputs(run, command->inputs, INPUT_COUNT, file->path));
    }
    TRY(job_open_named_device(run));
    TRY(neighbors_read(run, &command->options, &command->search));
    TRY(search_compute(run, input->options, search_seconds(input), command, find_neighbors,
                       discard_neighbors));
    TRY(search_result_summarize(run, &command->result));
    if (command->options.search.result.validate) {
        TRY(neighbors_validate(run, &command->search, command->result.lists));
    }
    return search_result_write(run, &command->result, search_second_table(input),
                               search_first_table(input), &command->output);
}

int knn_main(int argc, char **argv) {
    knn_command command = {0};
    if (argp_parse(&PARSER, argc, argv, 0, NULL, &command) != 0) {
        return EXIT_FAILURE;
    }
    job run;
    graph_status status = job_begin(&run, &command.options.search.common);
    if (status == GRAPH_OK) {
        status = run_knn(&run, &command);
    }
    search_result_free(&command.result);
    neighbors_free(&command.search);
    return job_end(&run, status);
}
