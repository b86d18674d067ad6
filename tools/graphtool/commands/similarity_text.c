/* graphtool similarity --text-column: from a column of text to pairs of records and their groups.
 */
#include "graphtool/commands/similarity_text.h"

/* One CPU thread compares about this many pairs of names a second, and a GPU as many as this number
 * of threads. */
static const double PAIR_RATE = 1.5e9;
static const double GPU_THREADS = 500;

typedef struct text_command {
    const similarity_options *options;
    graph_records *a;
    graph_records *b;
    graph_matches *matches;
} text_command;

static graph_status check_output(job *run, const similarity_options *options, const char *path) {
    if (!path) {
        return GRAPH_OK;
    }
    TRY(graph_matches_check_path(run->context, path));
    return inputs_protect(run, &options->inputs, path);
}

static graph_status read_records(job *run, text_command *command) {
    const search_options *search = &command->options->search;
    const text_options *text = &command->options->text;
    graph_records_options options;
    graph_records_options_init(&options, sizeof options);
    options.id_column = search->first.file.options.id_column;
    options.header = search->first.file.options.header;
    TRY(graph_records_read(run->context, search->first.file.path, text->column, &options,
                           &command->a));
    summary_count(run->summary, "id_column", graph_records_id_column(command->a));
    if (!search->second_path) {
        return GRAPH_OK;
    }
    options.id_column = text->b_id_column ? text->b_id_column : options.id_column;
    TRY(graph_records_read(run->context, search->second_path,
                           text->b_column ? text->b_column : text->column, &options, &command->b));
    summary_count(run->summary, "b_id_column", graph_records_id_column(command->b));
    return GRAPH_OK;
}

static graph_status compute(job *run, void *state) {
    text_command *command = state;
    const similarity_options *given = command->options;
    graph_matches_options options;
    graph_matches_options_init(&options, sizeof options);
    options.tokens = given->text.tokens;
    options.top = given->library.top;
    options.threshold = given->library.threshold;
    options.upper = given->library.upper;
    options.validation = given->search.result.validate ? &run->validation : NULL;
    graph_status status =
        graph_matches_find(run->context, command->a, command->b, &options, &command->matches);
    return options.validation ? job_validated(run, status) : status;
}

static void discard(void *state) {
    text_command *command = state;
    graph_matches_destroy(command->matches);
    command->matches = NULL;
}

static void summarize(job *run, const graph_matches *matches, int64_t rows, int64_t cols) {
    graph_array similarities = graph_matches_similarities(matches);
    running_sum sum = {0};
    running_sum_add(&sum, similarities.data, similarities.rows);
    summary_count(run->summary, "features", graph_matches_token_count(matches));
    summarize_matrix(run, rows, cols, similarities.rows, running_sum_total(&sum));
    summary_count(run->summary, "groups", graph_matches_sizes(matches).rows);
    summary_count(run->summary, "largest_group",
                  *(const int32_t *)graph_matches_sizes(matches).data);
    summary_count(run->summary, "without_tokens", graph_matches_without_tokens(matches));
}

static graph_status match_texts(job *run, text_command *command) {
    const char *pairs_path = command->options->output.file.path;
    const char *groups_path = command->options->text.groups_path;
    TRY(check_output(run, command->options, pairs_path));
    TRY(check_output(run, command->options, groups_path));
    TRY(job_open_named_device(run));
    TRY(read_records(run, command));
    int64_t rows = graph_records_count(command->a);
    int64_t cols = command->b ? graph_records_count(command->b) : rows;
    double seconds = (double)rows * (double)cols / PAIR_RATE;
    TRY(job_compute(run, seconds, seconds / GPU_THREADS, command, compute, discard));
    summarize(run, command->matches, rows, cols);
    if (run->mismatched) {
        return GRAPH_OK;
    }
    progress_erase(&run->bar);
    TRY(groups_path ? graph_matches_write_groups(run->context, groups_path, command->matches)
                    : GRAPH_OK);
    return pairs_path ? graph_matches_write(run->context, pairs_path, command->matches) : GRAPH_OK;
}

graph_status similarity_of_texts(job *run, const similarity_options *options) {
    text_command command = {.options = options};
    graph_status status = match_texts(run, &command);
    discard(&command);
    graph_records_destroy(command.a);
    graph_records_destroy(command.b);
    return status;
}
