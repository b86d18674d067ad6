/* Prepares counts as scanpy does: scales each row to the median total, optionally keeps only the
 * most variable columns, and takes log1p. Only the kept columns are ever written. The cost is
 * linear in the entries, plus a sort of the row totals. */
#include "graph/preprocess/prepare.h"
#include "graph/primitives/ops.h"
#include "graph/runtime/array_transfer.h"

/* The total of every row, as the bits of a double, which sort in the same order. */
typedef struct row_totals {
    uint64_t *keys;
    int64_t empty_rows;
} row_totals;

/* Leaves the rows' totals in the job's `factors`. */
static graph_status total_rows(scope *scratch, counts_job *job, int64_t first_row,
                               row_totals *all) {
    graph_context *context = scratch->context;
    int64_t rows = job->matrix.rows;
    job->keys = all->keys + first_row;
    TRY(NEW(scratch, &job->factors, rows));
    TRY(NEW_ZEROED(scratch, &job->survey, 1));
    TRY(context->backend->preprocess->total_row(context, job, rows));
    counts_survey survey = {0};
    TRY(context->backend->device->copy(context, &survey, job->survey, sizeof survey));
    if (survey.rows_from_negative > 0) {
        return FAIL(context, GRAPH_ERROR_DATA,
                    "row %lld has a negative value, counting from 0, so these are not counts; give "
                    "the raw counts, or choose another preparation",
                    (long long)(first_row + rows - survey.rows_from_negative));
    }
    all->empty_rows += survey.empty_rows;
    return GRAPH_OK;
}

static graph_status total_training_rows(scope *scratch, const csr_view *rows, int64_t first_row,
                                        void *state) {
    return total_rows(scratch, &(counts_job){.matrix = *rows}, first_row, state);
}

/* Finds the median of the totals that are not 0. It is 1 if there are none. */
static graph_status find_median(scope *scratch, row_totals totals, int64_t rows, double *median) {
    graph_context *context = scratch->context;
    int64_t nonempty = rows - totals.empty_rows;
    *median = 1;
    if (nonempty == 0) {
        return GRAPH_OK;
    }
    segmented_keys list = {totals.keys, rows, .bits = 63, .segments = 1};
    TRY(context->backend->primitives->sort_keys(scratch, &list));
    double middle[2] = {0};
    int64_t count = 2 - nonempty % 2;
    const uint64_t *first = list.keys + totals.empty_rows + (nonempty - 1) / 2;
    TRY(context->backend->device->copy(context, middle, first, (size_t)count * sizeof *middle));
    *median = (middle[0] + middle[1]) / (double)count;
    scope_free(scratch, list.keys);
    return GRAPH_OK;
}

graph_status scale_rows(scope *scratch, const training_data *training, counts_job *job) {
    if (training) {
        row_totals training_totals = {0};
        TRY(NEW(scratch, &training_totals.keys, training->rows));
        TRY(training_visit(scratch->context, training, total_training_rows, &training_totals));
        TRY(find_median(scratch, training_totals, training->rows, &job->target));
    }
    row_totals totals = {0};
    TRY(NEW(scratch, &totals.keys, job->matrix.rows));
    TRY(total_rows(scratch, job, 0, &totals));
    TRY(training ? GRAPH_OK : find_median(scratch, totals, job->matrix.rows, &job->target));
    return scratch->context->backend->preprocess->find_row_factor(scratch->context, job,
                                                                  job->matrix.rows);
}

/* Allocates the job's `out`, of `cols` columns. */
static graph_status allocate_output(call *frame, int64_t cols, counts_job *job) {
    const preprocess_ops *steps = frame->context->backend->preprocess;
    csr_view *out = &job->out;
    *out = (csr_view){job->matrix.rows, cols, .entries = job->matrix.rows * cols};
    if (job->matrix.offsets) {
        TRY(NEW_ZEROED(&frame->result, &out->offsets, out->rows + 1));
        TRY(steps->count_kept(frame->context, job, out->rows));
        TRY(frame->context->backend->primitives->sum_lengths(&frame->scratch, out->offsets,
                                                             out->rows, &out->entries));
        TRY(NEW(&frame->result, &out->indices, out->entries));
    }
    return NEW(&frame->result, &out->values, out->entries);
}

static graph_status write_result(call *frame, const counts_job *job) {
    graph_matrix *result = NULL;
    TRY(matrix_new(frame, job->out.rows, job->out.cols, &result));
    matrix_fill(result, job->out);
    return frame->context->backend->preprocess->log_scale_row(frame->context, job, job->out.rows);
}

graph_status prepare_counts(call *frame, const graph_matrix *matrix,
                            const training_data *training) {
    counts_job job = {0};
    bool in_place = !matrix->csr && !matrix->needs_float64;
    TRY(prepare_view(in_place ? &frame->result : &frame->scratch, matrix, !in_place, &job.matrix));
    TRY(scale_rows(&frame->scratch, training->whole == matrix ? NULL : training, &job));
    job.out = job.matrix;
    TRY(in_place ? GRAPH_OK : allocate_output(frame, matrix->cols, &job));
    return write_result(frame, &job);
}

/* Fills `new_columns`, which is on the host. */
static graph_status choose_columns(scope *scratch, const counts_job *job, int64_t wanted,
                                   int32_t *new_columns, int64_t *chosen) {
    int64_t cols = job->matrix.cols;
    column_moments on_device;
    column_moments on_host;
    graph_matrix viewed = {
        .rows = job->matrix.rows, .cols = cols, .device = scratch->context->device};
    matrix_fill(&viewed, job->matrix);
    training_data training = training_matrix(&viewed);
    TRY(measure_columns(scratch, &training, job->factors, &on_device));
    TRY(NEW_HOST_COPY(scratch, &on_host.means, on_device.means, cols));
    TRY(NEW_HOST_COPY(scratch, &on_host.variances, on_device.variances, cols));
    return choose_variable_columns(scratch, on_host, cols, wanted, new_columns, chosen);
}

static graph_status prepare_variable(call *frame, const graph_matrix *counts, int64_t wanted,
                                     int32_t *columns) {
    scope *scratch = &frame->scratch;
    TRY(matrix_check(frame->context, counts, "counts"));
    if (wanted < 1) {
        return FAIL(frame->context, GRAPH_ERROR_ARGUMENT,
                    "%lld variable columns are wanted; ask for 1 or more", (long long)wanted);
    }
    counts_job job = {0};
    TRY(prepare_view(scratch, counts, true, &job.matrix));
    TRY(scale_rows(scratch, NULL, &job));
    int32_t *new_columns = NULL;
    int64_t chosen = 0;
    TRY(NEW_HOST(scratch, &new_columns, counts->cols));
    TRY(choose_columns(scratch, &job, wanted, new_columns, &chosen));
    graph_array on_host = graph_array_vector(new_columns, counts->cols, GRAPH_INT32, GRAPH_HOST);
    TRY(array_import(scratch, &on_host, GRAPH_INT32, true, "columns", (void *)&job.new_columns));
    for (int64_t col = 0; columns && col < counts->cols; col++) {
        if (new_columns[col] >= 0) {
            columns[new_columns[col]] = (int32_t)col;
        }
    }
    TRY(allocate_output(frame, chosen, &job));
    return write_result(frame, &job);
}

graph_status graph_matrix_prepare_variable(graph_context *context, const graph_matrix *counts,
                                           int64_t wanted, int32_t *columns, graph_matrix **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, prepare_variable(&frame, counts, wanted, columns));
}
