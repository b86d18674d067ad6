/* graphtool-mpi knn. */
#include "cli/search/knn_options.h"
#include "graphtool-mpi/sharded_search.h"

static graph_status search_shard(job *run, void *state, const graph_matrix *rows,
                                 const graph_share *shard, graph_lists **lists) {
    const neighbor_search *search = state;
    const graph_matrix *first = search->input.first.matrix;
    const graph_matrix *queries = search->input.second.matrix ? search->input.second.matrix : first;
    return neighbors_search(run, search, rows ? rows : first, rows ? queries : NULL, shard, lists);
}

/* Only dense rows have an approximate search, and for that the ranks build one index together. */
static bool may_approximate(const neighbor_search *search) {
    const neighbor_options *options = search->options;
    return options->recall > 0 && options->recall < 1 && !options->has_radius &&
           !graph_matrix_csr(search->input.first.matrix) &&
           !graph_matrix_csr(search->input.second.matrix);
}

static graph_status run_knn(team *ranks, knn_command *command) {
    knn_options *options = &command->options;
    search_input *input = &command->search.input;
    neighbor_options *neighbors = &options->neighbors;
    char own[OWN_OPTIONS_BYTES];
    snprintf(own, sizeof own, "knn %lld %d %a %d %d %a %llu", (long long)neighbors->k,
             neighbors->has_radius, neighbors->radius, neighbors->include_self,
             neighbors->weights_path != NULL, neighbors->recall,
             (unsigned long long)neighbors->seed);
    TRY(sharded_search_begin(ranks, &neighbors->search, &options->output, &options->inputs, own));
    TRY(neighbors_read(&ranks->run, neighbors, &command->search));
    sharded_search search = {input, &input->first,
                             input->options->second_path ? &input->second : &input->first,
                             .search = search_shard, .state = &command->search};
    graph_lists **lists = &command->result.lists;
    TRY(sharded_search_load(ranks, &search));
    TRY(may_approximate(&command->search)
            ? neighbors_search_as_team(&ranks->run, &command->search, &ranks->for_library, lists)
            : sharded_search_run(ranks, &search, lists));
    search_input_unload(input);
    const graph_table *queries = search_second_table(input);
    return sharded_output_write(ranks, &command->result, graph_table_first_row(queries), queries,
                                search_first_table(input), &options->output);
}

int sharded_knn_main(int argc, char **argv) {
    knn_command command = {0};
    knn_options *options = &command.options;
    parse_arguments(&KNN_PARSER, argc, argv, options);
    sharded_search_check_usage(argv[0], &options->neighbors.search, &options->output,
                               &options->inputs);
    team ranks;
    graph_status status = team_begin(&ranks, &options->neighbors.search.common);
    if (status == GRAPH_OK) {
        status = run_knn(&ranks, &command);
    }
    search_result_free(&command.result);
    neighbors_free(&command.search);
    return team_end(&ranks, status);
}
