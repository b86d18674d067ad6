/* Measures a matrix's columns, and standardises them. Linear in the entries and the result. */
#include "graph/prepare.h"

enum {
    /* The items that keep a CPU's threads, or a GPU's, busy. */
    CPU_ITEMS = 32,
    GPU_ITEMS = 1 << 18,
    /* Threads that sum narrower slices would share their cache lines. */
    CPU_LEAST_SLICE = 64
};

/* On a GPU, neighbouring threads read neighbouring cells of a dense row. */
static int64_t choose_slice(const graph_context *context, const column_sums_job *job) {
    bool on_gpu = context->backend->steps->row_lanes > 1;
    if (context->tuning.moment_slice > 0) {
        return context->tuning.moment_slice;
    }
    if (on_gpu && !job->matrix.offsets) {
        return 1;
    }
    int64_t slices = divide_up(on_gpu ? GPU_ITEMS : CPU_ITEMS, max64(job->chunks, 1));
    return max64(on_gpu ? 1 : CPU_LEAST_SLICE, divide_up(job->matrix.cols, slices));
}

static graph_status run_pass(scope *scratch, column_sums_job job) {
    graph_context *context = scratch->context;
    const step_ops *steps = context->backend->steps;
    TRY(NEW_ZEROED(scratch, &job.parts, job.chunks * job.matrix.cols));
    TRY(steps->sum_slice(context, &job, job.chunks * job.slices));
    TRY(steps->fold_column(context, &job, job.matrix.cols));
    scope_free(scratch, job.parts);
    return GRAPH_OK;
}

graph_status measure_columns(scope *keep, const csr_view *matrix, const double *factors,
                             column_moments *moments) {
    TRY(NEW(keep, &moments->means, matrix->cols));
    TRY(NEW(keep, &moments->variances, matrix->cols));
    column_sums_job job = {*matrix, factors, summed_chunk_rows(matrix->cols),
                           .means = moments->means};
    job.chunks = divide_up(matrix->rows, job.chunk_rows);
    job.slice_cols = choose_slice(keep->context, &job);
    job.slices = divide_up(matrix->cols, job.slice_cols);
    TRY(run_pass(keep, job));
    job.variances = moments->variances;
    return run_pass(keep, job);
}

static graph_status make_dense(call *frame, const csr_view *sparse, graph_matrix *result,
                               float **out) {
    csr_view dense = {sparse->rows, sparse->cols, .entries = sparse->rows * sparse->cols};
    TRY(memory_check_room(frame->context, (double)dense.entries * sizeof(float),
                          "the standardised matrix, which is dense,",
                          "choose a preparation that keeps zeros, such as tfidf or counts"));
    TRY(NEW(&frame->result, &dense.values, dense.entries));
    prepare_fill(result, dense);
    *out = dense.values;
    return GRAPH_OK;
}

/* Only a corpus whose deviation is not the matrix's own can cause this. */
static graph_status refuse_overflow(scope *scratch, const standardize_job *job) {
    int64_t cols = job->matrix.cols;
    int64_t first = NOWHERE;
    TRY(scratch->context->backend->store->find_bad_value(scratch, job->out, job->matrix.rows * cols,
                                                         &first));
    if (first != NOWHERE) {
        return FAIL(scratch->context, GRAPH_ERROR_DATA,
                    "row %lld is more deviations from the mean of column %lld than float32 holds, "
                    "counting from 0; drop the row or the column",
                    (long long)(first / cols), (long long)(first % cols));
    }
    return GRAPH_OK;
}

graph_status prepare_standardize(call *frame, const graph_matrix *matrix,
                                 const graph_matrix *corpus, bool stay_sparse) {
    graph_context *context = frame->context;
    const step_ops *steps = context->backend->steps;
    graph_matrix *result = NULL;
    TRY(matrix_new(frame, matrix->rows, matrix->cols, &result));
    standardize_job job = {0};
    if (matrix->csr && !stay_sparse) {
        job.matrix = matrix->csr->view;
        TRY(make_dense(frame, &job.matrix, result, &job.out));
    } else {
        TRY(prepare_copy(&frame->result, matrix, true, result, &job.matrix, &job.out));
    }
    csr_view measured = job.matrix;
    TRY(corpus == matrix ? GRAPH_OK : prepare_view(&frame->scratch, corpus, true, &measured));
    column_moments moments;
    TRY(measure_columns(&frame->scratch, &measured, NULL, &moments));
    job.means = moments.means;
    job.variances = moments.variances;
    if (result->csr) {
        return steps->scale_entry(context, &job, job.matrix.entries);
    }
    TRY(steps->standardize_cell(context, &job, matrix->rows * matrix->cols));
    TRY(matrix->csr ? steps->standardize_row(context, &job, matrix->rows) : GRAPH_OK);
    return corpus == matrix ? GRAPH_OK : refuse_overflow(&frame->scratch, &job);
}
