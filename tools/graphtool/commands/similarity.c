/* graphtool similarity: from one or two matrices' files to the values of pairs of their rows. */
#include "cli/search/similarity.h"

#include "graphtool/commands/commands.h"

#include <math.h>
#include <stdlib.h>

/* The entries of listed pairs' rows that one CPU thread merges in a second, roughly. */
static const double MERGE_RATE = 2e8;

static graph_status select_range(job *run, similarity_command *command) {
    graph_similarity_options *library = &command->options.library;
    const graph_table *table = graph_table_whole(search_first_table(&command->input));
    int64_t rows = graph_table_rows(table);
    library->row_count = library->row_count < 0 ? rows - library->first_row : library->row_count;
    if (library->row_count < 0 || library->first_row + library->row_count > rows) {
        return job_fail(run, GRAPH_ERROR_ARGUMENT, "%s: has %lld rows; give --rows within 0:%lld",
                        command->options.search.first.file.path, (long long)rows, (long long)rows);
    }
    return graph_names_select(run->context, table, GRAPH_AXIS_ROWS, library->first_row,
                              library->row_count, &command->range);
}

graph_status similarity_read(job *run, similarity_command *command) {
    const similarity_options *options = &command->options;
    TRY(search_input_read(run, &options->search, &command->input));
    TRY(options->has_range ? select_range(run, command) : GRAPH_OK);
    return options->form == FORM_PAIRS ? similarity_read_pairs(run, command) : GRAPH_OK;
}

void similarity_free(similarity_command *command) {
    search_result_free(&command->result);
    search_input_free(&command->input);
    graph_table_destroy(command->range);
    free(command->listed.a_rows);
    free(command->listed.b_rows);
}

static graph_status validate_lists(job *run, const similarity_command *command) {
    const search_input *input = &command->input;
    graph_array offsets = graph_lists_offsets(command->result.lists);
    graph_array indices = graph_lists_indices(command->result.lists);
    graph_array values = graph_lists_values(command->result.lists);
    graph_validation report = {.size = sizeof report};
    TRY(graph_validate_similarity_lists(run->context, input->first.matrix, input->second.matrix,
                                        &command->options.library, &offsets, &indices, &values,
                                        validation_sample(search_second_table(input)), 0, &report));
    job_add_validation(run, &report);
    return GRAPH_OK;
}

static graph_status compute_lists(job *run, similarity_command *command) {
    const similarity_options *options = &command->options;
    search_input *input = &command->input;
    TRY(search_input_load(run, input, &input->second));
    TRY(graph_similarity_lists(run->context, input->first.matrix, input->second.matrix,
                               &options->library, &command->result.lists));
    TRY(search_result_finish_lists(run, &options->output,
                                   !options->search.second_path && !options->has_range,
                                   &command->result));
    return options->search.result.validate ? validate_lists(run, command) : GRAPH_OK;
}

static graph_status compute(job *run, void *state) {
    similarity_command *command = state;
    const similarity_options *options = &command->options;
    bool similarities =
        graph_metric_is_similarity(options->search.metric) && !options->library.distance;
    command->result.value_name = similarities ? "similarity" : "distance";
    switch (options->form) {
    case FORM_DENSE:
        return similarity_stream_dense(run, command);
    case FORM_PAIRS:
        return similarity_compute_pairs(run, command);
    case FORM_EDGES:
        return similarity_compute_edges(run, command);
    default:
        return compute_lists(run, command);
    }
}

static void discard(void *state) {
    similarity_command *command = state;
    search_result_free(&command->result);
    search_input_unload(&command->input);
}

static double estimate_seconds(const similarity_command *command) {
    const graph_table *table = search_first_table(&command->input);
    double rows = fmax(1, (double)graph_table_rows(table));
    double entries = (double)graph_table_entries(table);
    switch (command->options.form) {
    case FORM_PAIRS:
        return (double)command->listed.count * 2 * entries / rows / MERGE_RATE;
    case FORM_EDGES:
        /* An edge list has half of the graph's entries. */
        return 2 * entries * 4 * entries / rows / MERGE_RATE;
    default:
        return search_seconds(&command->input) *
               (double)graph_table_rows(similarity_rows(command)) / rows;
    }
}

static graph_status run_similarity(job *run, similarity_command *command) {
    similarity_options *options = &command->options;
    TRY(options->form == FORM_DENSE
            ? output_check_dense(run, &options->inputs, &options->output.file)
            : search_output_check(run, &options->output, &options->inputs));
    TRY(job_open_named_device(run));
    TRY(similarity_read(run, command));
    TRY(search_compute(run, &command->input, estimate_seconds(command), command, compute, discard));
    if (options->form == FORM_DENSE) {
        return GRAPH_OK;
    }
    TRY(search_result_summarize(run, &command->result));
    return search_result_write(run, &command->result, similarity_rows(command),
                               search_second_table(&command->input), &options->output);
}

int similarity_main(int argc, char **argv) {
    similarity_command command = {0};
    if (argp_parse(&SIMILARITY_PARSER, argc, argv, 0, NULL, &command.options) != 0) {
        return EXIT_FAILURE;
    }
    job run;
    graph_status status = job_begin(&run, &command.options.search.common);
    if (status == GRAPH_OK) {
        status = run_similarity(&run, &command);
    }
    similarity_free(&command);
    return job_end(&run, status);
}
