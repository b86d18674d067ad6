/* Measures the mean and variance of each column (rules/column_moments.h has the method), and
 * standardises the columns to z-scores. The cost is linear in the entries and in the result. */
#include "graph/preprocess/prepare.h"
#include "graph/preprocess/thresholds.h"

enum {
    /* How many items it takes to keep a CPU or a GPU busy. */
    CPU_ITEMS = 32,
    GPU_ITEMS = 1 << 18,
    /* Threads that sum narrower slices would share their cache lines. */
    CPU_MIN_SLICE = 64
};

/* How many columns an item sums. For dense rows on a GPU it is 1, so that reads coalesce. */
static int64_t choose_slice(const graph_context *context, const column_sums_job *job) {
    bool on_gpu = context->backend->device->row_lanes > 1;
    if (THRESHOLD(context, moment_slice) > 0) {
        return THRESHOLD(context, moment_slice);
    }
    if (on_gpu && !job->matrix.offsets) {
        return 1;
    }
    int64_t slices = divide_up(on_gpu ? GPU_ITEMS : CPU_ITEMS, max64(job->strips, 1));
    return max64(on_gpu ? 1 : CPU_MIN_SLICE, divide_up(job->matrix.cols, slices));
}

static graph_status sum_strips(graph_context *context, column_sums_job *job) {
    const preprocess_ops *steps = context->backend->preprocess;
    const csr_view *rows = &job->matrix;
    if (steps->sum_long_rows && rows->offsets &&
        rows->entries >= THRESHOLD(context, moment_long_row) * rows->rows) {
        return steps->sum_long_rows(context, job);
    }
    job->slice_cols = choose_slice(context, job);
    job->slices = divide_up(rows->cols, job->slice_cols);
    return steps->sum_slice(context, job, job->strips * job->slices);
}

typedef struct column_pass {
    column_sums_job job;
    column_part *carried; /* the sums of the unfinished strip at the end of the previous visit */
    bool saw_float64;
} column_pass;

static graph_status sum_rows(scope *scratch, const csr_view *rows, int64_t first_row, void *state) {
    graph_context *context = scratch->context;
    const backend *ops = context->backend;
    column_pass *sums = state;
    sums->saw_float64 |= rows->doubles != NULL;
    column_sums_job job = sums->job;
    size_t strip_bytes = (size_t)rows->cols * sizeof *job.parts;
    job.matrix = *rows;
    job.factors = job.factors ? job.factors + first_row : NULL;
    job.rows_before = first_row % job.strip_rows;
    job.strips = (job.rows_before + rows->rows) / job.strip_rows + 1;
    job.is_last = first_row + rows->rows == job.all_rows;
    TRY(NEW_ZEROED(scratch, &job.parts, job.strips * rows->cols));
    if (job.rows_before > 0) {
        TRY(ops->device->copy(context, job.parts, sums->carried, strip_bytes));
    }
    TRY(sum_strips(context, &job));
    TRY(ops->preprocess->reduce_column(context, &job, rows->cols));
    column_part *last = job.parts + (job.strips - 1) * rows->cols;
    return job.is_last ? GRAPH_OK : ops->device->copy(context, sums->carried, last, strip_bytes);
}

static graph_status run_pass(scope *scratch, const training_data *training, moment_pass kind,
                             column_pass *sums) {
    sums->job.pass = kind;
    TRY(NEW_ZEROED(scratch, &sums->job.totals, training->cols));
    TRY(NEW(scratch, &sums->carried, training->cols));
    TRY(training_visit(scratch->context, training, sum_rows, sums));
    scope_free(scratch, sums->job.totals);
    scope_free(scratch, sums->carried);
    return GRAPH_OK;
}

graph_status measure_columns(scope *keep, const training_data *training, const double *factors,
                             column_moments *moments) {
    TRY(NEW(keep, &moments->means, training->cols));
    TRY(NEW(keep, &moments->variances, training->cols));
    column_pass sums = {.job = {.factors = factors,
                                .all_rows = training->rows,
                                .strip_rows = rows_per_strip(training->cols),
                                .means = moments->means,
                                .variances = moments->variances}};
    TRY(run_pass(keep, training, PASS_MEANS, &sums));
    moments->needs_float64 = sums.saw_float64;
    TRY(sums.saw_float64 ? run_pass(keep, training, PASS_CORRECTIONS, &sums) : GRAPH_OK);
    return run_pass(keep, training, PASS_VARIANCES, &sums);
}

/* Sets the job's `matrix`, and allocates its `out`. */
static graph_status allocate_output(call *frame, const graph_matrix *matrix, graph_type type,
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

/* A z-score can overflow only if the deviations come from other training data than the matrix. */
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

/* The training data sets the precision, so that equal rows of any two matrices stay equal. */
graph_status prepare_standardize(call *frame, const graph_matrix *matrix,
                                 const training_data *training, bool stay_sparse) {
    graph_context *context = frame->context;
    const preprocess_ops *steps = context->backend->preprocess;
    graph_matrix *result = NULL;
    TRY(matrix_new(frame, matrix->rows, matrix->cols, &result));
    bool is_own = training->whole == matrix;
    column_moments moments = {.needs_float64 = matrix->needs_float64};
    TRY(is_own ? GRAPH_OK : measure_columns(&frame->scratch, training, NULL, &moments));
    standardize_job job = {0};
    TRY(allocate_output(frame, matrix, moments.needs_float64 ? GRAPH_FLOAT64 : GRAPH_FLOAT32,
                        stay_sparse, &job));
    matrix_fill(result, job.out);
    if (is_own) {
        /* Dense rows are measured in their copy, which is on the device already. */
        training_data measured = training_matrix(matrix->csr ? matrix : result);
        TRY(measure_columns(&frame->scratch, &measured, NULL, &moments));
    }
    job.means = moments.means;
    job.variances = moments.variances;
    if (result->csr) {
        return steps->scale_entry(context, &job, job.matrix.entries);
    }
    TRY(steps->standardize_element(context, &job, matrix->rows * matrix->cols));
    TRY(matrix->csr ? steps->standardize_row(context, &job, matrix->rows) : GRAPH_OK);
    return is_own ? GRAPH_OK : refuse_overflow(&frame->scratch, result);
}
