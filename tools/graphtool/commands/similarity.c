/* graphtool similarity: from one or two matrices' files to the values of pairs of their rows. */
#include "cli/input/graph_input.h"
#include "graphtool/commands/commands.h"
#include "graphtool/commands/similarity_dense.h"
#include "graphtool/commands/similarity_text.h"

#include <math.h>
#include <stdlib.h>

/* Comparing a listed pair merges its two rows. One CPU thread merges about this many entries a
 * second. */
static const double MERGE_RATE = 2e8;
static const int64_t VALIDATED_PAIRS = 10000;

static graph_status validate_lists(job *run, const similarity_command *command) {
    const search_input *input = &command->input;
    graph_array offsets = graph_lists_offsets(command->result.lists);
    graph_array indices = graph_lists_indices(command->result.lists);
    graph_array values = graph_lists_values(command->result.lists);
    return job_validated(run,
                         graph_validate_similarity_lists(
                             run->context, input->first.matrix, input->second.matrix,
                             &command->options.library, &offsets, &indices, &values,
                             validation_sample(search_second_table(input)), 0, &run->validation));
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

/* The temporaries of --pairs and --edges, which finish_work frees. */
typedef struct pair_work {
    graph_csr *pattern; /* the pairs, sorted and distinct */
    graph_csr *valued;
    graph_coo *entries;
    float *values;
} pair_work;

static graph_status finish_work(pair_work *work, graph_status status) {
    graph_csr_destroy(work->pattern);
    graph_csr_destroy(work->valued);
    graph_coo_destroy(work->entries);
    free(work->values);
    return status;
}

/* Makes a store without values, which sorts the pairs and drops the repeats. */
static graph_status store_pairs(job *run, const search_input *input, const row_pairs *pairs,
                                graph_csr **store) {
    graph_array a_rows = graph_array_vector(pairs->a_rows, pairs->count, GRAPH_INT32, GRAPH_HOST);
    graph_array b_rows = graph_array_vector(pairs->b_rows, pairs->count, GRAPH_INT32, GRAPH_HOST);
    graph_coo *entries = NULL;
    TRY(graph_coo_wrap(run->context, graph_table_rows(search_first_table(input)),
                       graph_table_rows(search_second_table(input)), &a_rows, &b_rows, NULL,
                       &entries));
    graph_status status = graph_csr_from_coo(run->context, entries, store);
    graph_coo_destroy(entries);
    return status;
}

static graph_status compare_pairs(job *run, similarity_command *command, pair_work *work) {
    search_input *input = &command->input;
    const graph_similarity_options *options = &command->options.library;
    TRY(search_input_load(run, input, &input->second));
    TRY(store_pairs(run, input, &command->listed, &work->pattern));
    TRY(graph_coo_from_csr(run->context, work->pattern, &work->entries));
    graph_array a_rows = graph_coo_row_indices(work->entries);
    graph_array b_rows = graph_coo_col_indices(work->entries);
    TRY(JOB_NEW(run, &work->values, a_rows.rows));
    graph_array values = graph_array_vector(work->values, a_rows.rows, GRAPH_FLOAT32, GRAPH_HOST);
    TRY(graph_similarity_pairs(run->context, input->first.matrix, input->second.matrix, options,
                               &a_rows, &b_rows, &values));
    if (command->options.search.result.validate) {
        TRY(job_validated(
            run, graph_validate_similarity_pairs(run->context, input->first.matrix,
                                                 input->second.matrix, options, &a_rows, &b_rows,
                                                 &values, VALIDATED_PAIRS, 0, &run->validation)));
    }
    graph_array offsets = graph_csr_offsets(work->pattern);
    return graph_csr_create(run->context, graph_csr_rows(work->pattern),
                            graph_csr_cols(work->pattern), &offsets, &b_rows, &values,
                            &command->result.store);
}

static graph_status validate_edges(job *run, const similarity_command *command,
                                   const pair_work *work) {
    graph_array offsets = graph_csr_offsets(work->valued);
    graph_array indices = graph_csr_indices(work->valued);
    graph_array values = graph_csr_values(work->valued);
    return job_validated(run, graph_validate_similarity_edges(
                                  run->context, work->pattern, command->input.first.matrix,
                                  &command->options.library, &offsets, &indices, &values,
                                  VALIDATED_PAIRS, 0, &run->validation));
}

static graph_status compare_edges(job *run, similarity_command *command, pair_work *work) {
    const similarity_options *options = &command->options;
    matrix_input *side = &command->input.first;
    graph_input graph = {.file = side->file, .merge = GRAPH_MERGE_MAX};
    summary_text(run->summary, "weights", graph_table_weights(graph.file.table));
    TRY(graph_input_store(run, &graph, &work->pattern));
    if (options->search.preparation != GRAPH_PREPARE_NONE) {
        graph_matrix *plain = NULL;
        TRY(graph_matrix_wrap_csr(run->context, work->pattern, &plain));
        graph_status status = graph_matrix_prepare(run->context, plain, options->search.preparation,
                                                   NULL, &side->matrix);
        graph_matrix_destroy(plain);
        TRY(status);
    }
    TRY(graph_similarity_edges(run->context, work->pattern, side->matrix, &options->library,
                               &work->valued));
    TRY(options->search.result.validate ? validate_edges(run, command, work) : GRAPH_OK);
    if (options->upper_edges) {
        return graph_csr_upper_triangle(run->context, work->valued, &command->result.store);
    }
    command->result.store = work->valued;
    work->valued = NULL;
    return GRAPH_OK;
}

static graph_status compute(job *run, void *state) {
    similarity_command *command = state;
    const similarity_options *options = &command->options;
    bool similarities =
        graph_metric_is_similarity(options->search.metric) && !options->library.distance;
    command->result.value_name = similarities ? "similarity" : "distance";
    pair_work work = {0};
    switch (options->form) {
    case FORM_DENSE:
        return similarity_stream_dense(run, command);
    case FORM_PAIRS:
        return finish_work(&work, compare_pairs(run, command, &work));
    case FORM_EDGES:
        return finish_work(&work, compare_edges(run, command, &work));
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
        /* The graph has each listed edge twice, and each entry merges two rows of mean length. */
        return 2 * entries * 4 * entries / rows / MERGE_RATE;
    default:
        return search_seconds(&command->input) *
               (double)graph_table_rows(similarity_rows(command)) / rows;
    }
}

static graph_status run_similarity(job *run, similarity_command *command) {
    TRY(job_begin(run, &command->options.search.common));
    similarity_options *options = &command->options;
    if (options->text.column) {
        return similarity_of_texts(run, options);
    }
    TRY(options->form == FORM_DENSE
            ? output_check_dense(run, &options->inputs, &options->output.file)
            : output_check_matrix(run, &options->inputs, &options->output.file));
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
    parse_arguments(&SIMILARITY_PARSER, argc, argv, &command.options);
    job run;
    graph_status status = run_similarity(&run, &command);
    similarity_free(&command);
    return job_end(&run, status);
}
