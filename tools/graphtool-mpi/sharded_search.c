#include "graphtool-mpi/sharded_search.h"

#include "graphtool-mpi/chunks.h"
#include "graphtool-mpi/ring.h"

#include <string.h>

void sharded_search_check_usage(const char *command, const search_options *options,
                                const search_output *output, const input_list *inputs) {
    if (inputs_count_standard(inputs) > 0) {
        refuse_option(command, "standard input", "name a file that all can read");
    }
    if (options->result.validate) {
        refuse_option(command, "--validate", "validate a part of the rows with graphtool");
    }
    if (output->makes_graph && output->kind == GRAPH_KIND_SNN) {
        refuse_option(command, "--graph snn", "choose umap or mutual, or use graphtool");
    }
}

static graph_status check_alike(team *ranks, const search_options *options,
                                const search_output *output, const char *own) {
    char ours[OPTIONS_BYTES];
    snprintf(ours, sizeof ours, "%s %d %a %d %d %d %d %d", own, (int)options->metric, options->p,
             (int)options->preparation, options->second_path != NULL, output->file.path != NULL,
             output->makes_graph, (int)output->kind);
    return team_check_options(ranks, ours);
}

static graph_status check_output(team *ranks, const search_output *output,
                                 const input_list *inputs) {
    static const char *const unsharded[] = {"metis", "svmlight", "graphml", "table"};
    const matrix_output *file = &output->file;
    if (ranks->rank == 0 && file->path) {
        TRY(output_check_matrix(&ranks->run, inputs, file));
        for (size_t index = 0; index < sizeof unsharded / sizeof *unsharded; index++) {
            if (strcmp(file->report.format, unsharded[index]) == 0) {
                return job_fail(
                    &ranks->run, GRAPH_ERROR_UNSUPPORTED,
                    "%s: %s needs the whole result in one place; write .npz, .mtx or .tsv, "
                    "and convert that",
                    file->path, unsharded[index]);
            }
        }
    }
    return team_check(ranks);
}

graph_status sharded_search_begin(team *ranks, search_options *options, const search_output *output,
                                  const input_list *inputs, const char *own) {
    TRY(check_alike(ranks, options, output, own));
    options->first.file.options.share = ranks->rank;
    options->first.file.options.shares = ranks->size;
    return check_output(ranks, output, inputs);
}

/* One path may name different files on different hosts, and a pipe gives each rank a part. */
static graph_status check_same_file(team *ranks, const matrix_input *side) {
    const graph_table *table = side->file.table;
    int64_t ours[] = {graph_table_rows(graph_table_whole(table)), graph_table_cols(table),
                      graph_table_is_dense(table)};
    int64_t first[] = {ours[0], ours[1], ours[2]};
    TRY(team_broadcast(ranks, 0, first, sizeof first));
    if (memcmp(ours, first, sizeof first) != 0) {
        return job_fail(&ranks->run, GRAPH_ERROR_IO,
                        "%s: is not the matrix that rank 0 read; give all ranks the same file",
                        side->file.path);
    }
    return GRAPH_OK;
}

static graph_status block_of_side(job *run, const matrix_input *side, block *out) {
    return block_of_matrix(run, side->matrix, graph_table_first_row(side->file.table), out);
}

static graph_status prepare_side(team *ranks, const sharded_search *search, matrix_input *side) {
    job *run = &ranks->run;
    block training = {0};
    graph_matrix *prepared = NULL;
    graph_status status = block_of_side(run, search->rows, &training);
    if (status == GRAPH_OK) {
        status = chunks_prepare(ranks, &training, side->matrix, search->input->options->preparation,
                                &prepared);
    }
    block_free(&training);
    matrix_input_discard(side);
    side->matrix = prepared;
    /* Rank 0 reads all of the training data, so it meets any bad row itself. Its message is the one
     * that is shown. */
    return status == GRAPH_ERROR_DATA && !run->error[0]
               ? job_fail(run, status, "%s", matrix_input_error(run, side).text)
               : status;
}

graph_status sharded_search_load(team *ranks, const sharded_search *search) {
    TRY(check_same_file(ranks, search->rows));
    TRY(check_same_file(ranks, search->queries));
    TRY(search_input_store(&ranks->run, search->input));
    if (search->input->options->preparation == GRAPH_PREPARE_NONE) {
        return GRAPH_OK;
    }
    TRY(search->queries != search->rows ? prepare_side(ranks, search, search->queries) : GRAPH_OK);
    return prepare_side(ranks, search, search->rows);
}

typedef struct partial_result {
    const sharded_search *search;
    graph_lists *lists;
} partial_result;

static graph_status search_block(job *run, const block *rows, bool is_own, void *state) {
    partial_result *partial = state;
    const sharded_search *search = partial->search;
    const graph_table *own = search->rows->file.table;
    graph_share shard = {sizeof shard, rows->shape.first_row,
                         graph_table_rows(graph_table_whole(own)), partial->lists};
    if (is_own) {
        const graph_matrix *matrix = search->queries == search->rows ? NULL : search->rows->matrix;
        return search_input_explain(
            run, search->input,
            search->search(run, search->state, matrix, &shard, &partial->lists));
    }
    if (rows->shape.rows == 0 ||
        (search->skips_earlier && shard.first_row < graph_table_first_row(own))) {
        return GRAPH_OK;
    }
    block_matrix visitor = {0};
    graph_lists *earlier = partial->lists;
    partial->lists = NULL;
    graph_status status = block_wrap(run, rows, &visitor);
    if (status == GRAPH_OK) {
        status = search->search(run, search->state, visitor.matrix, &shard, &partial->lists);
    }
    block_unwrap(&visitor);
    graph_lists_destroy(earlier);
    return status;
}

graph_status sharded_search_run(team *ranks, const sharded_search *search, graph_lists **lists) {
    block own = {0};
    partial_result partial = {.search = search};
    graph_status status = block_of_side(&ranks->run, search->rows, &own);
    status = status == GRAPH_OK ? ring_pass(ranks, &own, search_block, &partial) : status;
    block_free(&own);
    *lists = partial.lists;
    return status;
}

/* The running sum passes from rank to rank, so that it is rounded as it would be in one process. */
static graph_status summarize(team *ranks, const block *own) {
    int64_t rows = own->shape.rows;
    int64_t entries = own->shape.entries;
    TRY(team_add(ranks, &rows));
    TRY(team_add(ranks, &entries));
    running_sum sum = {0};
    for (int rank = 0; rank < ranks->size; rank++) {
        if (rank == ranks->rank) {
            running_sum_add(&sum, own->arrays[BLOCK_VALUES], own->shape.entries);
        }
        TRY(team_broadcast(ranks, rank, &sum, sizeof sum));
    }
    summarize_matrix(&ranks->run, rows, own->shape.cols, entries, running_sum_total(&sum));
    return GRAPH_OK;
}

static graph_status write_block(team *ranks, const block *own, bool is_graph,
                                const matrix_output *file, graph_write_options options) {
    TRY(summarize(ranks, own));
    if (!file->path) {
        return GRAPH_OK;
    }
    progress_erase(&ranks->run.bar);
    TRY(chunks_write(ranks, own, !is_graph, file->path, &options));
    matrix_output_report(&ranks->run, file);
    return GRAPH_OK;
}

graph_status sharded_output_write(team *ranks, search_result *result, int64_t first_row,
                                  const graph_table *rows, const graph_table *cols,
                                  search_output *output) {
    result->team = &ranks->for_library;
    TRY(search_result_finish_lists(&ranks->run, output, false, result));
    graph_write_options options =
        search_result_options(result, graph_table_whole(rows), graph_table_whole(cols), output);
    block own = {0};
    graph_status status = block_of_piece(&ranks->run, search_result_arrays(result),
                                         graph_lists_cols(result->lists), first_row, &own);
    status = status == GRAPH_OK
                 ? write_block(ranks, &own, result->store != NULL, &output->file, options)
                 : status;
    block_free(&own);
    return status;
}
