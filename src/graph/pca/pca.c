/* Fits a PCA: finds the leading eigenvectors of the Gram matrix of the centred data, taken over its
 * shorter side. The length of that side is the order.
 *
 * A small Gram matrix is solved directly, and a large one by subspace iteration (subspace.c). A
 * very large one is never formed, and the iteration multiplies by the data instead; for sparse rows
 * the CPU first tries the Lanczos method (lanczos.c). For dense rows
 * a low-precision Gram matrix is tried first. Its eigenvectors are accepted only if their residuals
 * on the data itself, in float64, are within TOLERANCE. Forming a dense Gram matrix costs
 * rows * cols * order, and solving it directly costs order^3. */
#include "graph/pca/pca_state.h"
#include "graph/pca/subspace.h"
#include "graph/pca/thresholds.h"
#include "graph/runtime/array_transfer.h"

/* The relative error allowed in a variance. A vector's residual bounds its eigenvalue's error. */
static const double TOLERANCE = 1e-4;

/* A quarter of TOLERANCE. The remainder covers the error of the low-precision Gram matrix. */
static const double ITERATION_TOLERANCE = 2.5e-5;

/* An estimate of the residuals from random combinations is trusted if it is this many times below
 * TOLERANCE. The chance that four of them hide a residual at the tolerance is below 1e-5. */
static const double ESTIMATE_MARGIN = 20;

/* Float32 fails the check if the largest variance is about this many times the last wanted one. */
static const double STEEPEST_FOR_FLOAT32 = 1e3;

enum {
    /* The iteration's width is twice the wanted vectors plus these, rounded up to whole tiles. */
    GUARD_VECTORS = 16,
    WIDTH_MULTIPLE = 32,
    /* Iteration is slower than a direct solver unless the order is this many times the width. */
    MIN_ORDER_PER_WIDTH = 4,
    /* Above this ratio, forming a dense Gram matrix costs more than the products it saves. */
    MAX_ORDER_PER_WIDTH = 200,
    /* Both Gram matrices together take 12 bytes an element, and may fill half the memory. */
    BYTES_PER_GRAM_ELEMENT = 24,
    /* If the low-precision iteration needs more rounds, its rounding errors are too large. */
    LOW_PRECISION_ROUNDS = 8,
    /* Unless the longer side is this many times the order, the direct solver takes most of the
     * time. */
    MIN_LENGTH_PER_ORDER = 16
};

void graph_pca_options_init(graph_pca_options *options, size_t size) {
    graph_pca_options defaults = {0};
    sized_struct_write(options, size, &defaults, sizeof defaults);
}

static bool should_form_gram(graph_context *context, const centred *matrix, int64_t width) {
    int64_t most = min64(THRESHOLD(context, pca_gram_order),
                         matrix->is_sparse ? THRESHOLD(context, pca_sparse_order)
                                           : MAX_ORDER_PER_WIDTH * width);
    if (matrix->order > most) {
        return false;
    }
    int64_t bytes = matrix->order * matrix->order * BYTES_PER_GRAM_ELEMENT;
    return memory_room(context, bytes) == bytes;
}

/* Predicts a flat spectrum's residual, in which rounding errors average over the longer side. */
static bool low_precision_may_suffice(const graph_context *context, const centred *matrix) {
    double rounding = context->backend->pca->low_precision_error;
    return !matrix->is_sparse && matrix->total_square > 0 &&
           THRESHOLD(context, pca_low_precision) != 0 &&
           rounding * sqrt((double)matrix->order / (double)matrix->length) <= TOLERANCE;
}

/* Checks the wanted vectors of `space` on the data, in float64. If they pass, `space` is converged
 * and holds only those, with the eigenvalues that the data give them. */
static graph_status check_on_data(scope *scratch, const centred *matrix, subspace *space) {
    graph_context *context = scratch->context;
    subspace leading;
    graph_array wanted = columns_of(space->vectors, 0, space->wanted);
    TRY(subspace_new(scratch, wanted.rows, wanted.cols, wanted.cols, &leading));
    TRY(array_copy(context, &wanted, &leading.vectors, "matrix"));
    TRY(subspace_iterate(context, &(covariance){.matrix = matrix}, TOLERANCE, 0, &leading));
    space->converged = false;
    *space = leading.converged ? leading : *space;
    return GRAPH_OK;
}

/* Small residuals show that vectors are eigenvectors, but not that they are the leading ones.
 * Eigenvalues below the rounding error of the largest cannot be ranked. */
static bool can_be_ranked(const graph_context *context, const subspace *space) {
    double rounding = context->backend->pca->low_precision_error;
    return space->values[space->wanted - 1] > rounding * space->values[0];
}

/* Iterates on the low-precision Gram matrix, and checks the result in float64. On success `space`
 * is converged and holds only the wanted vectors. Otherwise it holds a start for more iteration. */
static graph_status try_low_precision(scope *scratch, const covariance *source, subspace *space) {
    graph_context *context = scratch->context;
    TRY(centred_gram(context, source->matrix, true, source->gram));
    TRY(subspace_iterate(context, source, ITERATION_TOLERANCE,
                         min64(LOW_PRECISION_ROUNDS, THRESHOLD(context, pca_rounds)), space));
    if (!can_be_ranked(context, space)) {
        space->converged = false;
        return subspace_randomize(context, space);
    }
    return space->converged ? check_on_data(scratch, source->matrix, space) : GRAPH_OK;
}

/* The largest variance is at least the largest column's. The others add up to at most the rest of
 * the total, which bounds the last wanted one. */
static bool float32_may_pay(const graph_context *context, const centred *matrix, int64_t wanted) {
    double rest = matrix->total_square - matrix->largest_square;
    return context->backend->pca->multiply_thin && !matrix->is_wide &&
           matrix->order >= THRESHOLD(context, pca_float32_order) &&
           matrix->length >= MIN_LENGTH_PER_ORDER * matrix->order && 2 * wanted <= matrix->order &&
           matrix->largest_square * (double)(wanted - 1) <= STEEPEST_FOR_FLOAT32 * rest &&
           low_precision_may_suffice(context, matrix);
}

/* Solves the float32 Gram matrix directly. A check of every vector would cost half of what that
 * saves, so it is made only if an estimate of the residuals leaves doubt. */
static graph_status try_float32(scope *scratch, const covariance *source, subspace *space) {
    graph_context *context = scratch->context;
    TRY(centred_gram(context, source->matrix, true, source->gram));
    TRY(subspace_solve(context, source->gram, space));
    double residual = INFINITY;
    if (can_be_ranked(context, space)) {
        TRY(subspace_estimate_residual(context, source->matrix, space, &residual));
    }
    space->converged = ESTIMATE_MARGIN * residual <= TOLERANCE;
    return !space->converged && residual <= TOLERANCE * sqrt((double)space->wanted)
               ? check_on_data(scratch, source->matrix, space)
               : GRAPH_OK;
}

static graph_status solve_directly(scope *scratch, covariance *source, subspace *space) {
    graph_context *context = scratch->context;
    const centred *matrix = source->matrix;
    TRY(new_block(scratch, matrix->order, matrix->order, &source->gram));
    TRY(float32_may_pay(context, matrix, space->wanted) ? try_float32(scratch, source, space)
                                                        : GRAPH_OK);
    if (space->converged) {
        return GRAPH_OK;
    }
    TRY(centred_gram(context, matrix, false, source->gram));
    return subspace_solve(context, source->gram, space);
}

/* On success `space` is converged and holds the wanted vectors. Otherwise it is left empty. */
static graph_status try_lanczos(scope *scratch, const centred *matrix, int64_t wanted,
                                subspace *space) {
    graph_context *context = scratch->context;
    TRY(subspace_new(scratch, matrix->order, wanted, wanted, space));
    TRY(lanczos_iterate(context, matrix, ITERATION_TOLERANCE, THRESHOLD(context, pca_rounds),
                        space));
    scope_free(scratch, space->converged ? NULL : space->vectors.data);
    return GRAPH_OK;
}

static graph_status iterate(scope *scratch, covariance *source, subspace *space) {
    graph_context *context = scratch->context;
    const centred *matrix = source->matrix;
    int64_t rounds = THRESHOLD(context, pca_rounds);
    TRY(subspace_randomize(context, space));
    if (should_form_gram(context, matrix, space->vectors.cols)) {
        TRY(new_block(scratch, matrix->order, matrix->order, &source->gram));
        TRY(low_precision_may_suffice(context, matrix) ? try_low_precision(scratch, source, space)
                                                       : GRAPH_OK);
        if (space->converged) {
            return GRAPH_OK;
        }
        TRY(centred_gram(context, matrix, false, source->gram));
    }
    TRY(subspace_iterate(context, source, ITERATION_TOLERANCE, rounds, space));
    if (space->converged) {
        return GRAPH_OK;
    }
    if (source->gram.data) {
        return subspace_solve(context, source->gram, space);
    }
    return FAIL(context, GRAPH_ERROR_DATA,
                "the components did not converge in %lld rounds; ask for fewer, or standardize the "
                "columns",
                (long long)rounds);
}

static graph_status find_vectors(scope *scratch, const centred *matrix, int64_t wanted,
                                 subspace *space) {
    graph_context *context = scratch->context;
    int64_t order = matrix->order;
    int64_t width = round_up(2 * wanted + GUARD_VECTORS, WIDTH_MULTIPLE);
    covariance source = {.matrix = matrix};
    if (order < MIN_ORDER_PER_WIDTH * width || (order <= THRESHOLD(context, pca_direct_order) &&
                                                should_form_gram(context, matrix, width))) {
        TRY(subspace_new(scratch, order, wanted, wanted, space));
        TRY(solve_directly(scratch, &source, space));
    } else if (matrix->is_sparse && context->backend->pca->project_out &&
               THRESHOLD(context, pca_lanczos) && !should_form_gram(context, matrix, width)) {
        TRY(try_lanczos(scratch, matrix, wanted, space));
    }
    if (!space->converged) {
        TRY(subspace_new(scratch, order, width, wanted, space));
        TRY(iterate(scratch, &source, space));
    }
    scope_free(scratch, source.gram.data);
    return context_progress(context, "components", 1);
}

/* The eigenvectors of a wide matrix give a weight to each row. The axes are those weighted sums. */
static graph_status combine_rows(scope *scratch, const centred *matrix, graph_array *vectors) {
    graph_array weights =
        graph_array_matrix(NULL, vectors->rows, vectors->cols, GRAPH_FLOAT64, vectors->device);
    TRY(array_import(scratch, vectors, GRAPH_FLOAT64, true, "matrix", &weights.data));
    TRY(new_block(scratch, matrix->length, weights.cols, vectors));
    TRY(centred_multiply(scratch->context, matrix, 0, weights, *vectors));
    return orthonormalize(scratch->context, *vectors);
}

static graph_status fill_model(scope *scratch, const centred *matrix, const subspace *space,
                               graph_pca *model) {
    graph_context *context = scratch->context;
    axes_job job = {.vectors = columns_of(space->vectors, 0, model->components),
                    .squares = matrix->squares,
                    .axes = model->axes};
    double degrees = (double)(model->rows - 1);
    for (int64_t at = 0; at < model->components; at++) {
        bool is_real =
            at < model->rows - 1 && space->values[at] > EIGENVALUE_FLOOR * fabs(space->values[0]);
        model->variances[at] = is_real ? space->values[at] / degrees : 0;
        job.rank += is_real;
    }
    pca_set_total(model, matrix->total_square / degrees);
    TRY(matrix->is_wide ? combine_rows(scratch, matrix, &job.vectors) : GRAPH_OK);
    TRY(NEW(scratch, &job.signs, model->components));
    TRY(context->backend->pca->orient_axis(context, &job, model->components));
    return context->backend->pca->write_loading(context, &job, model->components * model->cols);
}

static graph_status check_shape(graph_context *context, const graph_matrix *matrix,
                                int64_t components) {
    if (matrix->rows < 2 || matrix->cols < 1) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "the matrix is %lld x %lld, which has no variance; give at least 2 rows and 1 "
                    "column",
                    (long long)matrix->rows, (long long)matrix->cols);
    }
    int64_t most = min64(matrix->rows, matrix->cols);
    if (components < 1 || components > most) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "cannot find %lld components of a %lld x %lld matrix; ask for 1 to %lld",
                    (long long)components, (long long)matrix->rows, (long long)matrix->cols,
                    (long long)most);
    }
    return GRAPH_OK;
}

static graph_status fit(call *frame, const graph_matrix *matrix, int64_t components,
                        const graph_pca_options *given) {
    graph_context *context = frame->context;
    graph_pca_options options = {0};
    TRY(sized_struct_read(context, given, &options, sizeof options));
    TRY(matrix_check(context, matrix, "matrix"));
    TRY(check_shape(context, matrix, components));
    TRY(matrix_check_scale(context, matrix));
    graph_pca *model = NULL;
    TRY(pca_new(frame, matrix->rows, matrix->cols, components, &model));
    model->whitens = options.whiten != 0;
    centred rows;
    subspace space = {0};
    TRY(centred_measure(&frame->scratch, matrix, model->means, &rows));
    TRY(find_vectors(&frame->scratch, &rows, components, &space));
    return fill_model(&frame->scratch, &rows, &space, model);
}

graph_status graph_pca_load_libraries(graph_context *context) {
    TRY(graph_context_open(context));
    return context->backend->pca->load_libraries(context);
}

graph_status graph_pca_fit(graph_context *context, const graph_matrix *matrix, int64_t components,
                           const graph_pca_options *options, graph_pca **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, fit(&frame, matrix, components, options));
}
