/* Sets up a centred matrix. One pass gives each column's mean and sum of squares. */
#include "graph/pca/centred.h"
#include "graph/pca/thresholds.h"
#include "graph/runtime/array_transfer.h"

enum {
    /* An element of a panel needs up to 32 bytes in all, so this leaves half of the memory free. */
    BYTES_PER_ELEMENT = 64,
    /* Smaller panels would save almost no memory, and cuBLAS needs this many bytes of workspace. */
    MIN_PANEL_ELEMENTS = 1 << 14,
    /* cuSOLVER's workspace takes megabytes, however small the problem is. */
    SOLVER_BYTES = 1 << 24
};

static graph_status begin(scope *keep, const graph_matrix *matrix, bool is_wide, centred *out) {
    graph_context *context = keep->context;
    const pca_ops *algebra = context->backend->pca;
    int64_t wanted = min64(algebra->panel_elements, matrix->rows * matrix->cols);
    int64_t elements = max64(MIN_PANEL_ELEMENTS,
                             memory_room(context, wanted * BYTES_PER_ELEMENT) / BYTES_PER_ELEMENT);
    *out = (centred){.length = is_wide ? matrix->cols : matrix->rows,
                     .order = is_wide ? matrix->rows : matrix->cols,
                     .is_wide = is_wide,
                     .is_sparse = matrix->csr != NULL,
                     .panel_elements =
                         max64(1, min64(elements, THRESHOLD(context, pca_panel_elements))),
                     .dense = matrix->dense,
                     .value_type = matrix_value_type(matrix)};
    return algebra->begin(keep, elements);
}

/* `mean_rests` has each column's mean minus the shift that `rows` and `columns` subtract. */
static graph_status set_sparse(scope *keep, shifted_csr rows, shifted_csr columns,
                               const double *mean_rests, centred *out) {
    graph_context *context = keep->context;
    graph_array ones;
    TRY(new_block(keep, rows.csr.rows, 1, &ones));
    graph_array rest =
        graph_array_vector(mean_rests, rows.csr.cols, GRAPH_FLOAT64, context->device);
    out->sparse = out->is_wide ? columns : rows;
    out->transpose = out->is_wide ? rows : columns;
    out->left_factor = out->is_wide ? rest : ones;
    out->right_factor = out->is_wide ? ones : rest;
    combination_job fill = {.out = ones.data, .constant = 1};
    return context->backend->pca->combine_elements(context, &fill, ones.rows);
}

graph_status centred_about(scope *keep, const graph_matrix *matrix, const double *means,
                           centred *out) {
    TRY(begin(keep, matrix, false, out));
    out->means = means;
    if (!matrix->csr) {
        return GRAPH_OK;
    }
    return set_sparse(keep, (shifted_csr){.csr = matrix->csr->view}, (shifted_csr){0}, means, out);
}

/* Only a column with no implicit zero has a shift. If none has, products need not look them up. */
static graph_status find_shifts(scope *scratch, const moments_job *job, const double **shifts) {
    double *copy = NULL;
    TRY(NEW_HOST_COPY(scratch, &copy, job->shifts, job->cols));
    *shifts = NULL;
    for (int64_t col = 0; col < job->cols; col++) {
        *shifts = copy[col] != 0 ? job->shifts : *shifts;
    }
    scope_free(scratch, copy);
    return GRAPH_OK;
}

static graph_status sum_sparse(scope *keep, const csr_view *rows, moments_job *job, centred *out) {
    graph_context *context = keep->context;
    TRY(csr_transpose(keep, rows, &job->columns));
    TRY(context->backend->pca->sum_sparse_column(context, job, job->cols));
    const double *shifts = NULL;
    TRY(find_shifts(keep, job, &shifts));
    return set_sparse(keep, (shifted_csr){.csr = *rows, .col_shifts = shifts},
                      (shifted_csr){.csr = job->columns, .row_shifts = shifts}, job->sums, out);
}

/* Copies dense rows to the GPU if enough memory remains. Otherwise every pass streams them. */
static graph_status copy_to_device(scope *keep, centred *matrix) {
    graph_context *context = keep->context;
    graph_array from = matrix->dense;
    size_t size = graph_type_size(matrix->value_type);
    int64_t wanted = from.rows * from.cols * (int64_t)size * 4 + SOLVER_BYTES;
    if (from.device == context->device || from.rows * from.cols <= matrix->panel_elements ||
        memory_room(context, wanted) < wanted) {
        return GRAPH_OK;
    }
    graph_array to =
        graph_array_matrix(NULL, from.rows, from.cols, matrix->value_type, context->device);
    TRY(scope_new(keep, &to.data, to.rows * to.cols, size));
    int64_t step = divide_up(matrix->panel_elements, from.cols);
    for (int64_t row = 0; row < from.rows; row += step) {
        TRY(context_poll(context));
        graph_array source = array_rows(&from, row, min64(step, from.rows - row));
        graph_array target = array_rows(&to, row, source.rows);
        TRY(array_copy(context, &source, &target, "matrix"));
    }
    matrix->dense = to;
    return GRAPH_OK;
}

static graph_status sum_dense(scope *keep, moments_job job, centred *matrix) {
    graph_context *context = keep->context;
    const pca_ops *steps = context->backend->pca;
    TRY(copy_to_device(keep, matrix));
    int64_t step = min64(job.all_rows, divide_up(matrix->panel_elements, job.cols));
    TRY(NEW(keep, &job.parts, 2 * divide_up(step, MOMENT_PART_ROWS) * job.cols));
    for (int64_t row = 0; row < job.all_rows; row += step) {
        TRY(context_poll(context));
        job.is_first = row == 0;
        graph_array rows = array_rows(&matrix->dense, row, min64(step, job.all_rows - row));
        TRY(dense_import(keep, &rows, matrix->value_type, true, &job.dense));
        TRY(steps->sum_column_part(context, &job,
                                   divide_up(rows.rows, MOMENT_PART_ROWS) * job.cols));
        TRY(steps->add_column_parts(context, &job, job.cols));
        /* A borrowed panel may be the start of the copy on the GPU, which `keep` also owns. */
        if (!array_is_borrowable(context, &rows, matrix->value_type)) {
            dense_free(keep, &job.dense);
        }
    }
    scope_free(keep, job.parts);
    return GRAPH_OK;
}

static graph_status add_squares(scope *keep, int64_t cols, centred *matrix) {
    double *squares = NULL;
    TRY(NEW_HOST_COPY(keep, &squares, matrix->squares, cols));
    for (int64_t col = 0; col < cols; col++) {
        matrix->total_square += squares[col];
        matrix->largest_square = fmax(matrix->largest_square, squares[col]);
    }
    scope_free(keep, squares);
    return GRAPH_OK;
}

graph_status centred_measure(scope *keep, const graph_matrix *matrix, double *means, centred *out) {
    graph_context *context = keep->context;
    TRY(begin(keep, matrix, matrix->cols > matrix->rows, out));
    moments_job job = {.all_rows = matrix->rows, .cols = matrix->cols};
    job.means = means;
    TRY(NEW(keep, &job.shifts, job.cols));
    TRY(NEW(keep, &job.sums, job.cols));
    TRY(NEW(keep, &job.squares, job.cols));
    TRY(matrix->csr ? sum_sparse(keep, &matrix->csr->view, &job, out) : sum_dense(keep, job, out));
    TRY(context->backend->pca->finish_moments(context, &job, job.cols));
    out->means = means;
    out->squares = job.squares;
    return add_squares(keep, job.cols, out);
}
