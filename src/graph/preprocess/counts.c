/* Prepares counts as scanpy does: scales the rows to their median total, chooses the variable
 * columns, and takes log1p. Only the chosen columns are ever written. Linear in the entries, with a
 * sort of the rows' totals. */
#include "graph/preprocess/prepare.h"
#include "graph/primitives/ops.h"

static graph_status copy(graph_context *context, void *to, const void *from, int64_t count,
                         size_t size) {
    return count > 0 ? context->backend->device->copy(context, to, from, (size_t)count * size)
                     : GRAPH_OK;
}

/* The totals of all rows, as keys. */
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
    TRY(copy(context, &survey, job->survey, 1, sizeof survey));
    if (survey.rows_from_negative > 0) {
        return FAIL(context, GRAPH_ERROR_DATA,
                    "row %lld has a negative value, counting from 0, so these are not counts; give "
                    "the raw counts, or choose another preparation",
                    (long long)(first_row + rows - survey.rows_from_negative));
    }
    all->empty_rows += survey.empty_rows;
    return GRAPH_OK;
}

static graph_status total_corpus_rows(scope *scratch, const csr_view *rows, int64_t first_row,
                                      void *state) {
    return total_rows(scratch, &(counts_job){.matrix = *rows}, first_row, state);
}

/* Of the totals that are not 0, or 1 if there are none. */
static graph_status find_median(scope *scratch, row_totals totals, int64_t rows, double *median) {
    int64_t others = rows - totals.empty_rows;
    *median = 1;
    if (others == 0) {
        return GRAPH_OK;
    }
    segmented_keys list = {totals.keys, rows, .bits = 63, .segments = 1};
    TRY(scratch->context->backend->primitives->sort_keys(scratch, &list));
    double middle[2] = {0};
    int64_t count = 2 - others % 2;
    TRY(copy(scratch->context, middle, list.keys + totals.empty_rows + (others - 1) / 2, count,
             sizeof *middle));
    *median = (middle[0] + middle[1]) / (double)count;
    scope_free(scratch, list.keys);
    return GRAPH_OK;
}

/* Fills the job's `factors`. */
static graph_status scale_rows(scope *scratch, const corpus_source *other, counts_job *job) {
    if (other) {
        row_totals theirs = {0};
        TRY(NEW(scratch, &theirs.keys, other->rows));
        TRY(corpus_visit(scratch->context, other, total_corpus_rows, &theirs));
        TRY(find_median(scratch, theirs, other->rows, &job->target));
    }
    row_totals ours = {0};
    TRY(NEW(scratch, &ours.keys, job->matrix.rows));
    TRY(total_rows(scratch, job, 0, &ours));
    TRY(other ? GRAPH_OK : find_median(scratch, ours, job->matrix.rows, &job->target));
    return scratch->context->backend->preprocess->factor_row(scratch->context, job,
                                                             job->matrix.rows);
}

/* Allocates the job's `out`, of `cols` columns. */
static graph_status lay_out(call *frame, int64_t cols, counts_job *job) {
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
    return frame->context->backend->preprocess->log_row(frame->context, job, job->out.rows);
}

graph_status prepare_counts(call *frame, const graph_matrix *matrix, const corpus_source *source) {
    counts_job job = {0};
    bool in_place = !matrix->csr && !matrix->needs_float64;
    TRY(prepare_view(in_place ? &frame->result : &frame->scratch, matrix, !in_place, &job.matrix));
    TRY(scale_rows(&frame->scratch, source->whole == matrix ? NULL : source, &job));
    job.out = job.matrix;
    TRY(in_place ? GRAPH_OK : lay_out(frame, matrix->cols, &job));
    return write_result(frame, &job);
}

/* Fills `places`, which is on the host. */
static graph_status choose_columns(scope *scratch, const counts_job *job, int64_t wanted,
                                   int32_t *places, int64_t *chosen) {
    int64_t cols = job->matrix.cols;
    column_moments there;
    column_moments here;
    graph_matrix viewed = {
        .rows = job->matrix.rows, .cols = cols, .device = scratch->context->device};
    matrix_fill(&viewed, job->matrix);
    corpus_source source = corpus_of(&viewed);
    TRY(measure_columns(scratch, &source, job->factors, &there));
    TRY(NEW_HOST_COPY(scratch, &here.means, there.means, cols));
    TRY(NEW_HOST_COPY(scratch, &here.variances, there.variances, cols));
    return choose_variable_columns(scratch, here, cols, wanted, places, chosen);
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
    int32_t *places = NULL;
    int32_t *places_there = NULL;
    int64_t chosen = 0;
    TRY(NEW_HOST(scratch, &places, counts->cols));
    TRY(choose_columns(scratch, &job, wanted, places, &chosen));
    TRY(NEW(scratch, &places_there, counts->cols));
    TRY(copy(frame->context, places_there, places, counts->cols, sizeof *places));
    job.places = places_there;
    for (int64_t col = 0; columns && col < counts->cols; col++) {
        if (places[col] >= 0) {
            columns[places[col]] = (int32_t)col;
        }
    }
    TRY(lay_out(frame, chosen, &job));
    return write_result(frame, &job);
}

graph_status graph_matrix_prepare_variable(graph_context *context, const graph_matrix *counts,
                                           int64_t wanted, int32_t *columns, graph_matrix **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, prepare_variable(&frame, counts, wanted, columns));
}
