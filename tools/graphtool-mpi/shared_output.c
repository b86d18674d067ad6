#include "graphtool-mpi/shared_output.h"

#include "graphtool-mpi/pieces.h"

#include <string.h>

graph_status shared_output_check(team *ranks, search_output *output, const input_list *inputs) {
    static const char *const wholes[] = {"metis", "svmlight", "graphml", "table"};
    const matrix_output *file = &output->file;
    if (ranks->rank == 0 && file->path) {
        TRY(search_output_check(&ranks->run, output, inputs));
        for (size_t index = 0; index < sizeof wholes / sizeof *wholes; index++) {
            if (strcmp(file->report.format, wholes[index]) == 0) {
                return job_fail(
                    &ranks->run, GRAPH_ERROR_UNSUPPORTED,
                    "%s: %s needs the whole result in one place; write .npz, .mtx or .tsv, "
                    "and convert that",
                    file->path, wholes[index]);
            }
        }
    }
    return team_check(ranks);
}

graph_status shared_output_finish(job *run, const search_output *output, search_result *result,
                                  int64_t first_row, block *out) {
    TRY(search_result_finish_lists(run, output, false, result));
    return block_of_piece(run, search_result_arrays(result), graph_lists_cols(result->lists),
                          first_row, out);
}

/* The sum goes from rank to rank, so that it is rounded as one process would. */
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

graph_status shared_output_write(team *ranks, const block *own, const search_result *result,
                                 const graph_table *rows, const graph_table *cols,
                                 search_output *output) {
    TRY(summarize(ranks, own));
    if (!output->file.path) {
        return GRAPH_OK;
    }
    graph_write_options options = search_result_options(result, rows, cols, output);
    progress_erase(&ranks->run.bar);
    TRY(pieces_write(ranks, own, output->file.path, &options));
    matrix_output_report(&ranks->run, &output->file);
    return GRAPH_OK;
}
