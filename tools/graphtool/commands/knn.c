/* graphtool knn: from a matrix's file to each row's nearest neighbours, or a graph of them. */
#include "cli/search/knn_options.h"
#include "graphtool/commands/commands.h"

static graph_status find_neighbors(job *run, void *state) {
    knn_command *command = state;
    TRY(neighbors_find(run, &command->search, &command->result.lists));
    return search_result_finish_lists(run, &command->options.output,
                                      !command->options.neighbors.search.second_path,
                                      &command->result);
}

static void discard_neighbors(void *state) {
    knn_command *command = state;
    search_result_free(&command->result);
    search_input_unload(&command->search.input);
}

static graph_status run_knn(job *run, knn_command *command) {
    TRY(job_begin(run, &command->options.neighbors.search.common));
    const search_input *input = &command->search.input;
    TRY(output_check_matrix(run, &command->options.inputs, &command->options.output.file));
    TRY(job_open_named_device(run));
    TRY(neighbors_read(run, &command->options.neighbors, &command->search));
    TRY(search_compute(run, input, search_seconds(input), command, find_neighbors,
                       discard_neighbors));
    TRY(search_result_summarize(run, &command->result));
    if (command->options.neighbors.search.result.validate) {
        TRY(neighbors_validate(run, &command->search, command->result.lists));
    }
    return search_result_write(run, &command->result, search_second_table(input),
                               search_first_table(input), &command->options.output);
}

int knn_main(int argc, char **argv) {
    knn_command command = {0};
    parse_arguments(&KNN_PARSER, argc, argv, &command.options);
    job run;
    graph_status status = run_knn(&run, &command);
    search_result_free(&command.result);
    neighbors_free(&command.search);
    return job_end(&run, status);
}
