/* graphtool similarity --pairs and --edges: the values of given pairs, as a sparse matrix. */
#include "cli/input/graph_input.h"
#include "cli/search/similarity.h"

#include <stdlib.h>

enum {
    VALIDATED_PAIRS = 10000
};

/* Turns one end of each pair from an index of the file's own ids into a row of `side`. */
static graph_status find_rows(job *run, const file_input *pairs, graph_axis end,
                              const file_input *side, int32_t *rows) {
    const graph_table *table = pairs->table;
    bool source = end == GRAPH_AXIS_ROWS;
    graph_array ends = source ? graph_table_row_indices(table) : graph_table_col_indices(table);
    int32_t *positions = NULL;
    TRY(JOB_NEW(run, &positions, source ? graph_table_rows(table) : graph_table_cols(table)));
    graph_status status =
        graph_names_find(run->context, table, end, side->table, GRAPH_AXIS_ROWS, positions);
    for (int64_t pair = 0; pair < ends.rows && status == GRAPH_OK; pair++) {
        int32_t index = ((const int32_t *)ends.data)[pair];
        rows[pair] = positions[index];
        if (rows[pair] < 0) {
            char id[SHOWN_ID_BYTES];
            char example[SHOWN_ID_BYTES] = "";
            (source ? graph_table_row_id : graph_table_col_id)(table, index, id, sizeof id);
            graph_table_row_id(side->table, 0, example, sizeof example);
            status = job_fail(run, GRAPH_ERROR_DATA,
                              "%s: '%s' is no row of %s; spell the ids as there, where the first "
                              "is '%s'",
                              pairs->path, id, side->path, example);
        }
    }
    free(positions);
    return status;
}

static graph_status read_pairs(job *run, const search_input *input, file_input *file,
                               row_pairs *listed) {
    TRY(file_input_read(run, file));
    if (graph_table_is_dense(file->table)) {
        return job_fail(run, GRAPH_ERROR_DATA,
                        "%s: is a dense matrix; give --pairs an edge list, with two ids on a line",
                        file->path);
    }
    const matrix_input *b = input->options->second_path ? &input->second : &input->first;
    listed->count = graph_table_entries(file->table);
    TRY(JOB_NEW(run, &listed->a_rows, listed->count));
    TRY(JOB_NEW(run, &listed->b_rows, listed->count));
    TRY(find_rows(run, file, GRAPH_AXIS_ROWS, &input->first.file, listed->a_rows));
    return find_rows(run, file, GRAPH_AXIS_COLS, &b->file, listed->b_rows);
}

graph_status similarity_read_pairs(job *run, similarity_command *command) {
    file_input file = {.path = command->options.pairs_path};
    graph_read_options_init(&file.options, sizeof file.options);
    file.options.expect = GRAPH_EXPECT_GRAPH;
    file.options.weights = "none";
    file.options.like = command->input.first.file.table;
    graph_status status = read_pairs(run, &command->input, &file, &command->listed);
    graph_table_destroy(file.table);
    return status;
}

/* What one computation holds on its way to the result. */
typedef struct pair_work {
    graph_csr *pattern; /* of the pairs, sorted and distinct */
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
        graph_validation report = {.size = sizeof report};
        TRY(graph_validate_similarity_pairs(run->context, input->first.matrix, input->second.matrix,
                                            options, &a_rows, &b_rows, &values, VALIDATED_PAIRS, 0,
                                            &report));
        job_add_validation(run, &report);
    }
    graph_array offsets = graph_csr_offsets(work->pattern);
    return graph_csr_create(run->context, graph_csr_rows(work->pattern),
                            graph_csr_cols(work->pattern), &offsets, &b_rows, &values,
                            &command->result.store);
}

graph_status similarity_compute_pairs(job *run, similarity_command *command) {
    pair_work work = {0};
    return finish_work(&work, compare_pairs(run, command, &work));
}

static graph_status validate_edges(job *run, const similarity_command *command,
                                   const pair_work *work) {
    graph_array offsets = graph_csr_offsets(work->valued);
    graph_array indices = graph_csr_indices(work->valued);
    graph_array values = graph_csr_values(work->valued);
    graph_validation report = {.size = sizeof report};
    TRY(graph_validate_similarity_edges(run->context, work->pattern, command->input.first.matrix,
                                        &command->options.library, &offsets, &indices, &values,
                                        VALIDATED_PAIRS, 0, &report));
    job_add_validation(run, &report);
    return GRAPH_OK;
}

static graph_status compare_edges(job *run, similarity_command *command, pair_work *work) {
    const similarity_options *options = &command->options;
    matrix_input *side = &command->input.first;
    graph_input graph = {side->file, GRAPH_MERGE_MAX};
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

graph_status similarity_compute_edges(job *run, similarity_command *command) {
    pair_work work = {0};
    return finish_work(&work, compare_edges(run, command, &work));
}
