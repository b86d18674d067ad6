/* Measures a matrix's columns, and standardises them. Linear in the entries and the result. */
#include "graph/preprocess/prepare.h"
#include "graph/preprocess/thresholds.h"

enum {
    /* The items that keep a CPU's threads, or a GPU's, busy. */
    CPU_ITEMS = 32,
    GPU_ITEMS = 1 << 18,
    /* Threads that sum narrower slices would share their cache lines. */
    CPU_LEAST_SLICE = 64
};

/* On a GPU, neighbouring threads read neighbouring cells of a dense row. */
static int64_t choose_slice(const graph_context *context, const column_sums_job *job) {
    bool on_gpu = context->backend->device->row_lanes > 1;
    if (THRESHOLD(context, moment_slice) > 0) {
        return THRESHOLD(context, moment_slice);
    }
    if (on_gpu && !job->matrix.offsets) {
        return 1;
    }
    int64_t slices = divide_up(on_gpu ? GPU_ITEMS : CPU_ITEMS, max64(job->chunks, 1));
    return max64(on_gpu ? 1 : CPU_LEAST_SLICE, divide_up(job->matrix.cols, slices));
}

typedef struct column_pass {
    column_sums_job job;
    column_part *open; /* the parts of the chunk that the last visit ended in */
    bool saw_float64;
} column_pass;

static graph_status sum_rows(scope *scratch, const csr_view *rows, int64_t first_row, void *state) {
    graph_context *context = scratch->context;
    const backend *ops = context->backend;
    column_pass *sums = state;
    sums->saw_float64 |= rows->doubles != NULL;
    column_sums_job job = sums->job;
    size_t chunk_bytes = (size_t)rows->cols * sizeof *job.parts;
    job.matrix = *rows;
    job.factors = job.factors ? job.factors + first_row : NULL;
    job.rows_before = first_row % job.chunk_rows;
    job.chunks = (job.rows_before + rows->rows) / job.chunk_rows + 1;
    job.is_last = first_row + rows->rows == job.all_rows;
    job.slice_cols = choose_slice(context, &job);
    job.slices = divide_up(rows->cols, job.slice_cols);
    TRY(NEW_ZEROED(scratch, &job.parts, job.chunks * rows->cols));
    if (job.rows_before > 0) {
        TRY(ops->device->copy(context, job.parts, sums->open, chunk_bytes));
    }
    TRY(ops->preprocess->sum_slice(context, &job, job.chunks * job.slices));
    TRY(ops->preprocess->fold_column(context, &job, rows->cols));
    column_part *last = job.parts + (job.chunks - 1) * rows->cols;
    return job.is_last ? GRAPH_OK : ops->device->copy(context, sums->open, last, chunk_bytes);
}

static graph_status run_pass(scope *scratch, const corpus_source *source, moment_pass kind,
                             column_pass *sums) {
    sums->job.pass = kind;
    TRY(NEW_ZEROED(scratch, &sums->job.totals, source->cols));
    TRY(NEW(scratch, &sums->open, source->cols));
    TRY(corpus_visit(scratch->context, source, sum_rows, sums));
    scope_free(scratch, sums->job.totals);
    scope_free(scratch, sums->open);
    return GRAPH_OK;
}

graph_status measure_columns(scope *keep, const corpus_source *source, const double *factors,
                             column_moments *moments) {
    TRY(NEW(keep, &moments->means, source->cols));
    TRY(NEW(keep, &moments->variances, source->cols));
    column_pass sums = {.job = {.factors = factors,
                                .all_rows = source->rows,
                                .chunk_rows = summed_chunk_rows(source->cols),
                                .means = moments->means,
                                .variances = moments->variances}};
    TRY(run_pass(keep, source, PASS_MEANS, &sums));
    moments->needs_float64 = sums.saw_float64;
    TRY(sums.saw_float64 ? run_pass(keep, source, PASS_CORRECTIONS, &sums) : GRAPH_OK);
    return run_pass(keep, source, PASS_VARIANCES, &sums);
}

/* Sets the job's `matrix`, and allocates its `out`. */
static graph_status lay_out(call *frame, const graph_matrix *matrix, graph_type type,
                            bool stay_sparse, standardize_job *job) {
    if (!matrix->csr || stay_sparse) {
        return prepare_copy(frame, matrix, type, true, &job->matrix, &job->out);
    }
    job->matrix = matrix->csr->view;
    double bytes = (double)(matrix->rows * matrix->cols) * (double)graph_type_size(type);
    TRY(memory_check_room(frame->context, bytes, "the standardised matrix, which is dense,",
                          "choose a preparation that keeps zeros, such as tfidf or counts"));
    return dense_new(&frame->result, matrix->rows, matrix->cols, type, &job->out);
}

/* Only a corpus whose deviation is not the matrix's own can cause this. */
static graph_status refuse_overflow(scope *scratch, const graph_matrix *result) {
    precision_survey survey;
    TRY(matrix_survey(scratch, &result->dense, &survey));
    if (survey.not_finite > 0) {
        int64_t first = INT64_MAX - survey.not_finite;
        return FAIL(scratch->context, GRAPH_ERROR_DATA,
                    "row %lld is more deviations from the mean of column %lld than float32 holds, "
                    "counting from 0; drop the row or the column",
                    (long long)(first / result->cols), (long long)(first % result->cols));
    }
    return GRAPH_OK;
}

/* The result has the precision of the corpus, so that equal rows of any two matrices stay equal. */
graph_status prepare_standardize(call *frame, const graph_matrix *matrix,
                                 const corpus_source *source, bool stay_sparse) {
    graph_context *context = frame->context;
    const preprocess_ops *steps = context->backend->preprocess;
    graph_matrix *result = NULL;
    TRY(matrix_new(frame, matrix->rows, matrix->cols, &result));
    bool is_own = source->whole == matrix;
    column_moments moments = {.needs_float64 = matrix->needs_float64};
    TRY(is_own ? GRAPH_OK : measure_columns(&frame->scratch, source, NULL, &moments));
    standardize_job job = {0};
    TRY(lay_out(frame, matrix, moments.needs_float64 ? GRAPH_FLOAT64 : GRAPH_FLOAT32, stay_sparse,
                &job));
    matrix_fill(result, job.out);
    if (is_own) {
        /* Dense rows are measured in their copy, which is on the device already. */
        corpus_source measured = corpus_of(matrix->csr ? matrix : result);
        TRY(measure_columns(&frame->scratch, &measured, NULL, &moments));
    }
    job.means = moments.means;
    job.variances = moments.variances;
    if (result->csr) {
        return steps->scale_entry(context, &job, job.matrix.entries);
    }
    TRY(steps->standardize_cell(context, &job, matrix->rows * matrix->cols));
    TRY(matrix->csr ? steps->standardize_row(context, &job, matrix->rows) : GRAPH_OK);
    return is_own ? GRAPH_OK : refuse_overflow(&frame->scratch, result);
}
