/* graphtool-mpi similarity. */
#include "cli/search/similarity.h"

#include "graphtool-mpi/ring.h"
#include "graphtool-mpi/sharded_search.h"

/* Whether --upper is applied afterwards, to the lists of all ranks. With --top, a pair is listed
 * under its smaller row if it is in either row's list. */
static bool folds(const similarity_options *options) {
    return options->library.upper && options->library.top > 0;
}

static int64_t within(const graph_table *shard, int64_t row) {
    row -= graph_table_first_row(shard);
    row = row < graph_table_rows(shard) ? row : graph_table_rows(shard);
    return row > 0 ? row : 0;
}

static graph_status search_shard(job *run, void *state, const graph_matrix *rows,
                                 const graph_share *shard, graph_lists **lists) {
    const similarity_command *command = state;
    const graph_table *queries = search_first_table(&command->input);
    graph_similarity_options options = command->options.library;
    if (command->options.has_range) {
        int64_t end = within(queries, options.first_row + options.row_count);
        options.first_row = within(queries, options.first_row);
        options.row_count = end - options.first_row;
    }
    options.upper = options.upper && !rows && !folds(&command->options);
    options.share = shard;
    return graph_similarity_lists(run->context, command->input.first.matrix, rows, &options, lists);
}

static graph_status run_similarity(team *ranks, similarity_command *command) {
    similarity_options *options = &command->options;
    search_input *input = &command->input;
    const graph_similarity_options *library = &options->library;
    char own[OWN_OPTIONS_BYTES];
    snprintf(own, sizeof own, "similarity %lld %a %d %d %lld %lld", (long long)library->top,
             library->threshold, (int)library->upper, (int)library->distance,
             (long long)library->first_row, (long long)library->row_count);
    TRY(sharded_search_begin(ranks, &options->search, &options->output, &options->inputs, own));
    TRY(similarity_read(&ranks->run, command));
    sharded_search search = {
        input,         options->search.second_path ? &input->second : &input->first,
        &input->first, options->library.upper && !folds(options),
        search_shard,  command};
    TRY(sharded_search_load(ranks, &search));
    TRY(sharded_search_run(ranks, &search, &command->result.lists));
    search_input_unload(input);
    int64_t first_row = graph_table_first_row(search_first_table(input));
    TRY(folds(options) ? fold_lists(ranks, first_row, &command->result.lists) : GRAPH_OK);
    return sharded_output_write(ranks, &command->result, first_row, similarity_rows(command),
                                search_second_table(input), &options->output);
}

static void check_usage(const char *command, const similarity_options *options) {
    if (options->text.column) {
        refuse_option(command, "--text-column", "use graphtool");
    }
    if (options->library.min_shared > 0 || options->search.first.file.nodes_path) {
        refuse_option(command, "--min-shared, --shrink or --nodes", "use graphtool");
    }
    if (options->form != FORM_LISTS) {
        refuse_option(command, "a result of --dense, --pairs or --edges",
                      "give --top or --threshold, or use graphtool");
    }
    if (folds(options) && options->output.makes_graph) {
        refuse_option(command, "a --graph of --top and --upper", "leave out --upper");
    }
    sharded_search_check_usage(command, &options->search, &options->output, &options->inputs);
}

int sharded_similarity_main(int argc, char **argv) {
    similarity_command command = {0};
    similarity_options *options = &command.options;
    parse_arguments(&SIMILARITY_PARSER, argc, argv, options);
    check_usage(argv[0], options);
    team ranks;
    graph_status status = team_begin(&ranks, &options->search.common);
    if (status == GRAPH_OK) {
        status = run_similarity(&ranks, &command);
    }
    similarity_free(&command);
    return team_end(&ranks, status);
}
