/* Copies stratified samples of a dense matrix's rows, from the host or the device. */
#include "graph/search/ivf/ivf.h"

#include "graph/search/thresholds.h"

row_sample sample_begin(const graph_matrix *matrix, int64_t count, uint64_t seed,
                        uint64_t purpose) {
    int64_t rows = matrix_all_rows(matrix);
    return (row_sample){rows, min64(count, rows), mix64(mix64(seed) + purpose)};
}

/* Counts the sampled rows below `row`. They ascend, and only one stratum can straddle it. */
static int64_t count_sampled_below(const row_sample *sample, int64_t row) {
    int64_t count = max64(0, row * sample->count / sample->rows - 1);
    while (count < sample->count && sampled_row(sample, count) < row) {
        count++;
    }
    return count;
}

sample_range sample_own_range(const graph_matrix *matrix, const row_sample *sample) {
    int64_t first_row = matrix_first_row(matrix);
    int64_t first = count_sampled_below(sample, first_row);
    return (sample_range){first, count_sampled_below(sample, first_row + matrix->rows) - first};
}

int64_t items_at_once(graph_context *context, int64_t count, int64_t item_bytes) {
    enum {
        ROOM_DIVISOR = 4
    };
    int64_t room = memory_room(context, min64(SEGMENT_BYTES, ROOM_DIVISOR * count * item_bytes));
    return max64(1, min64(room / ROOM_DIVISOR / item_bytes, THRESHOLD(context, search_segment)));
}

static graph_matrix packed_matrix(const graph_context *context, csr_view rows) {
    graph_matrix matrix = {.rows = rows.rows, .cols = rows.cols, .device = context->device};
    matrix_fill(&matrix, rows);
    return matrix;
}

static graph_status copy_from_block(scope *scratch, const graph_matrix *matrix,
                                    sample_copy_job *job, int64_t count) {
    graph_context *context = scratch->context;
    csr_view rows;
    int64_t first = job->from.first - matrix_first_row(matrix);
    TRY(matrix_import_rows(scratch, matrix, first, job->from.rows, &rows));
    job->from.values = rows.values;
    job->from.doubles = rows.doubles;
    return context->backend->search->copy_sampled_row(context, job, count * job->lanes);
}

graph_status sample_copy_rows(scope *keep, const graph_matrix *matrix, const row_sample *sample,
                              int64_t first, int64_t count, graph_matrix *out) {
    graph_context *context = keep->context;
    sample_copy_job job = {*sample, first, .lanes = context->backend->device->row_lanes};
    TRY(dense_new(keep, count, matrix->cols, matrix_value_type(matrix), &job.to));
    *out = packed_matrix(context, job.to);
    int64_t row = max64(stratum_start(sample, first), matrix_first_row(matrix));
    int64_t end =
        min64(stratum_start(sample, first + count), matrix_first_row(matrix) + matrix->rows);
    if (count == 0) {
        return GRAPH_OK;
    }
    int64_t step = items_at_once(context, end - row, block_row_bytes(context, matrix));
    for (; row < end; row += step) {
        job.from = (row_block){.first = row, .rows = min64(step, end - row), .cols = matrix->cols};
        scope scratch = scope_open(context);
        TRY(scope_finish(&scratch, copy_from_block(&scratch, matrix, &job, count)));
    }
    return GRAPH_OK;
}

graph_status sample_copy_all(scope *keep, const graph_matrix *matrix, const row_sample *sample,
                             graph_matrix *out) {
    sample_range own = sample_own_range(matrix, sample);
    TRY(sample_copy_rows(keep, matrix, sample, own.first, own.count, out));
    if (!matrix->division) {
        return GRAPH_OK;
    }
    graph_type type = matrix_value_type(matrix);
    size_t row_bytes = (size_t)matrix->cols * graph_type_size(type);
    char *sent = NULL;
    char *all = NULL;
    TRY(scope_new_host_copy(keep, &sent, out->dense.data, own.count, row_bytes));
    TRY(team_join(keep, matrix_team(matrix), sent, own.count, row_bytes, &all, &out->rows));
    out->dense = graph_array_matrix(all, out->rows, out->cols, type, GRAPH_HOST);
    return GRAPH_OK;
}

graph_status matrix_make_resident(scope *keep, const graph_matrix *matrix, graph_matrix *out) {
    graph_context *context = keep->context;
    *out = *matrix;
    if (items_at_once(context, matrix->rows, block_row_bytes(context, matrix)) >= matrix->rows) {
        csr_view rows;
        TRY(matrix_import_rows(keep, matrix, 0, matrix->rows, &rows));
        *out = packed_matrix(context, rows);
        out->division = matrix->division;
    }
    return GRAPH_OK;
}
