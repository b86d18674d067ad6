/* Finds the leading eigenvectors of a symmetric operator by Chebyshev-filtered subspace iteration
 * (Zhou, Saad, Tiago and Chelikowsky, 2006), in float64.
 *
 * A round applies a polynomial that is small on the unwanted part of the spectrum, makes the block
 * orthonormal again, and takes its Ritz vectors. The degree is as high as the residuals need and
 * the block's conditioning allows. Leading vectors that have converged are locked and projected
 * out, so that a few large eigenvalues do not limit the degree. A flat spectrum takes about 50
 * products with the operator.
 *
 * More eigenvalues may cluster around the wanted ones than the block holds, as for the adjacency
 * matrix of a long path. The polynomial must then separate values that differ by the tolerance,
 * which takes a degree of about 1 / sqrt(tolerance). So late rounds may each double the degree. */
#include "graph/pca/subspace.h"

#include "graph/runtime/array_transfer.h"

enum {
    /* The degree is capped, because each round improves the estimate of the spectrum. */
    FIRST_DEGREE = 8,
    USUAL_DEGREE = 24,
    USUAL_ROUNDS = 8,
    /* Five doublings bring the least gap to 1e-5, which is within the tolerance. */
    MAX_DOUBLINGS = 5,
    /* Solving for some eigenvectors pays if they are at most one in this many. */
    FEW_VECTORS_ONE_IN = 8
};

/* A round may amplify one direction this much more than another without losing the weaker. */
static const double MAX_GROWTH = 1e8;

/* The damped interval ends at least this fraction below the last wanted eigenvalue, which ties
 * would otherwise put on its edge. Each doubling of the degree divides the gap by four. */
static const double MIN_GAP = 0.01;

/* Residuals fall more slowly than the Ritz values predict. Aiming this factor below the tolerance
 * avoids a short last round, whose eigenproblem costs a GPU as much as a dozen products. */
static const double OVERSHOOT = 16;

typedef struct iteration {
    const covariance *source;
    subspace *space;
    double tolerance;
    graph_array images; /* the operator times the vectors */
    double *residuals;  /* the squared norm of each wanted vector's residual, on the host */
} iteration;

typedef struct filter {
    int64_t locked; /* how many leading vectors are left unchanged */
    int64_t degree;
    double cut; /* the polynomial damps the eigenvalues from 0 to here */
    double top; /* the polynomial is scaled to be 1 here */
} filter;

graph_status subspace_new(scope *keep, int64_t order, int64_t width, int64_t wanted,
                          subspace *out) {
    *out = (subspace){.wanted = wanted};
    TRY(NEW_HOST(keep, &out->values, width));
    return new_block(keep, order, width, &out->vectors);
}

static graph_status copy_block(graph_context *context, graph_array from, graph_array to) {
    return array_copy(context, &from, &to, "matrix");
}

static graph_status fetch_diagonal(graph_context *context, graph_array square, double *values) {
    square.row_stride++;
    return copy_block(context, columns_of(square, 0, 1),
                      graph_array_vector(values, square.rows, GRAPH_FLOAT64, GRAPH_HOST));
}

/* CholeskyQR2. It has succeeded if the second factor is nearly the identity. */
static graph_status try_cholesky(scope *scratch, graph_array vectors, bool *done) {
    graph_context *context = scratch->context;
    graph_array gram;
    double *pivots = NULL;
    TRY(new_block(scratch, vectors.cols, vectors.cols, &gram));
    TRY(NEW_HOST(scratch, &pivots, vectors.cols));
    *done = true;
    for (int round = 0; round < 2 && *done; round++) {
        TRY(multiply_blocks(scratch, 1, transposed(vectors), vectors, 0, gram));
        TRY(context->backend->pca->cholesky_qr(scratch, gram.data, &vectors, done));
    }
    TRY(*done ? fetch_diagonal(context, gram, pivots) : GRAPH_OK);
    for (int64_t at = 0; at < vectors.cols && *done; at++) {
        *done = fabs(pivots[at] - 1) < 0.01;
    }
    return GRAPH_OK;
}

static graph_status make_orthonormal(scope *scratch, graph_array vectors) {
    graph_context *context = scratch->context;
    bool done = false;
    TRY(try_cholesky(scratch, vectors, &done));
    if (done) {
        return GRAPH_OK;
    }
    graph_array rows;
    TRY(new_block(scratch, vectors.cols, vectors.rows, &rows));
    TRY(copy_block(context, transposed(vectors), rows));
    TRY(context->backend->pca->householder_qr(scratch, rows.data, rows.cols, rows.rows));
    return copy_block(context, transposed(rows), vectors);
}

graph_status orthonormalize(graph_context *context, graph_array vectors) {
    scope scratch = scope_open(context);
    return scope_finish(&scratch, make_orthonormal(&scratch, vectors));
}

/* The solvers sort in ascending order, so the matrix is negated to put the largest first. */
static graph_status diagonalize(scope *scratch, graph_array negated, subspace *space,
                                double **negated_values) {
    graph_context *context = scratch->context;
    TRY(NEW(scratch, negated_values, negated.rows));
    const pca_ops *algebra = context->backend->pca;
    int64_t width = space->vectors.cols;
    space->converged = false;
    if (algebra->diagonalize_least && FEW_VECTORS_ONE_IN * width <= negated.rows) {
        scope trial = scope_open(context);
        TRY(scope_finish(&trial,
                         algebra->diagonalize_least(&trial, negated.data, negated.rows, width,
                                                    *negated_values, &space->converged)));
    }
    if (!space->converged) {
        TRY(algebra->diagonalize(scratch, negated.data, negated.rows, *negated_values,
                                 &space->converged));
    }
    TRY(context->backend->device->copy(context, space->values, *negated_values,
                                       (size_t)width * sizeof *space->values));
    for (int64_t at = 0; at < width; at++) {
        space->values[at] = -space->values[at];
        space->converged = space->converged && isfinite(space->values[at]);
    }
    if (!space->converged) {
        return FAIL(context, GRAPH_ERROR_DATA,
                    "the eigensolver failed on a matrix of order %lld; standardize the columns, or "
                    "use another device",
                    (long long)negated.rows);
    }
    return GRAPH_OK;
}

static graph_status solve(scope *scratch, graph_array gram, subspace *space) {
    graph_context *context = scratch->context;
    combination_job negate = {.out = gram.data, .terms = {gram.data}, .weights = {-1}};
    double *negated_values = NULL;
    TRY(context_progress(context, "components", 0));
    TRY(context->backend->pca->combine_elements(context, &negate, gram.rows * gram.cols));
    TRY(diagonalize(scratch, gram, space, &negated_values));
    return copy_block(context, transposed(array_rows(&gram, 0, space->vectors.cols)),
                      space->vectors);
}

graph_status subspace_solve(graph_context *context, graph_array gram, subspace *space) {
    scope scratch = scope_open(context);
    return scope_finish(&scratch, solve(&scratch, gram, space));
}

graph_status subspace_randomize(graph_context *context, subspace *space) {
    combination_job job = {.out = space->vectors.data};
    TRY(context->backend->pca->randomize_element(context, &job,
                                                 space->vectors.rows * space->vectors.cols));
    return orthonormalize(context, space->vectors);
}

static graph_status apply(scope *scratch, const covariance *source, graph_array block,
                          graph_array out) {
    TRY(context_poll(scratch->context));
    return source->gram.data ? multiply_blocks(scratch, 1, source->gram, block, 0, out)
                             : centred_multiply_twice(scratch->context, source->matrix, block, out);
}

/* Replaces the vectors with the Ritz vectors of their span, and finds images and residuals. */
static graph_status rayleigh_ritz(scope *scratch, const iteration *state) {
    graph_context *context = scratch->context;
    graph_array vectors = state->space->vectors;
    graph_array work;
    graph_array projected;
    TRY(new_block(scratch, vectors.rows, vectors.cols, &work));
    TRY(new_block(scratch, vectors.cols, vectors.cols, &projected));
    TRY(apply(scratch, state->source, vectors, work));
    TRY(multiply_blocks(scratch, -1, transposed(vectors), work, 0, projected));
    double *negated_values = NULL;
    TRY(diagonalize(scratch, projected, state->space, &negated_values));
    TRY(multiply_blocks(scratch, 1, work, transposed(projected), 0, state->images));
    TRY(copy_block(context, vectors, work));
    TRY(multiply_blocks(scratch, 1, work, transposed(projected), 0, vectors));

    residual_job job = {vectors.data, state->images.data, negated_values, vectors.cols, work.data};
    TRY(context->backend->pca->find_residual(context, &job, vectors.rows * vectors.cols));
    graph_array residuals = columns_of(work, 0, state->space->wanted);
    projected = submatrix(projected, 0, residuals.cols, 0, residuals.cols);
    TRY(multiply_blocks(scratch, 1, transposed(residuals), residuals, 0, projected));
    return fetch_diagonal(context, projected, state->residuals);
}

/* The residual of `vector`, divided by the residual that is allowed for the vector `like`. */
static double residual_ratio(const iteration *state, int64_t vector, int64_t like) {
    const double *values = state->space->values;
    double allowed = fmax(state->tolerance * values[like], EIGENVALUE_FLOOR * fabs(values[0]));
    return state->residuals[vector] == 0 ? 0 : sqrt(state->residuals[vector]) / allowed;
}

static double worst_residual_ratio(const iteration *state) {
    double worst = 0;
    for (int64_t vector = 0; vector < state->space->wanted; vector++) {
        worst = fmax(worst, residual_ratio(state, vector, vector));
    }
    return worst;
}

/* The logarithm of the factor by which each degree amplifies an eigenvector of this eigenvalue. */
static double growth_rate(double value, double cut) {
    return acosh(fmax(1, 2 * value / cut - 1));
}

/* A vector is locked once its residual is within the tolerance of even the last wanted vector. */
static filter choose_filter(const iteration *state, int64_t round) {
    int doublings = (int)min64(MAX_DOUBLINGS, max64(0, round + 1 - USUAL_ROUNDS));
    int64_t max_degree = round == 0 ? FIRST_DEGREE : USUAL_DEGREE << doublings;
    double min_gap = ldexp(MIN_GAP, -2 * doublings);
    const subspace *space = state->space;
    const double *values = space->values;
    int64_t last = space->wanted - 1;
    filter chosen = {0};
    while (chosen.locked < last && residual_ratio(state, chosen.locked, last) <= 1) {
        chosen.locked++;
    }
    chosen.cut = fmax(fmin(values[space->vectors.cols - 1], values[last] * (1 - min_gap)),
                      EIGENVALUE_FLOOR * fabs(values[0]));
    chosen.top = fmax(values[chosen.locked], chosen.cut);
    double needed =
        acosh(OVERSHOOT * worst_residual_ratio(state)) / growth_rate(values[last], chosen.cut);
    double stable = log(MAX_GROWTH) / growth_rate(chosen.top, chosen.cut);
    chosen.degree = (int64_t)fmax(1, fmin(fmin(ceil(needed), stable), (double)max_degree));
    return chosen;
}

/* Applies the Chebyshev polynomial by its three-term recurrence, scaled to avoid overflow. */
static graph_status run_filter(scope *scratch, const iteration *state, filter how) {
    graph_context *context = scratch->context;
    graph_array vectors = state->space->vectors;
    graph_array locked = columns_of(vectors, 0, how.locked);
    graph_array active = columns_of(vectors, how.locked, vectors.cols - how.locked);
    graph_array terms[COMBINED_TERMS];
    graph_array overlaps;
    for (int at = 0; at < COMBINED_TERMS; at++) {
        TRY(new_block(scratch, active.rows, active.cols, &terms[at]));
    }
    TRY(new_block(scratch, how.locked, active.cols, &overlaps));
    TRY(copy_block(context, active, terms[0]));
    TRY(copy_block(context, columns_of(state->images, how.locked, active.cols), terms[1]));
    double mapped_top = 2 * how.top / how.cut - 1;
    double ratio = 0;
    for (int64_t degree = 1; degree <= how.degree; degree++) {
        graph_array next = terms[degree % COMBINED_TERMS];
        graph_array current = terms[(degree - 1) % COMBINED_TERMS];
        const double *previous = degree > 1 ? terms[(degree - 2) % COMBINED_TERMS].data : NULL;
        TRY(previous ? apply(scratch, state->source, current, next) : GRAPH_OK);
        double next_ratio = previous ? 1 / (2 * mapped_top - ratio) : 1 / mapped_top;
        double weight = previous ? 2 * next_ratio : next_ratio;
        combination_job job = {.out = next.data,
                               .terms = {next.data, current.data, previous},
                               .weights = {2 * weight / how.cut, -weight, -ratio * next_ratio}};
        TRY(context->backend->pca->combine_elements(context, &job, next.rows * next.cols));
        ratio = next_ratio;
        if (how.locked > 0) {
            TRY(multiply_blocks(scratch, 1, transposed(locked), next, 0, overlaps));
            TRY(multiply_blocks(scratch, -1, locked, overlaps, 1, next));
        }
    }
    return copy_block(context, terms[how.degree % COMBINED_TERMS], active);
}

static graph_status iterate(scope *scratch, iteration *state, int64_t rounds) {
    graph_context *context = scratch->context;
    subspace *space = state->space;
    TRY(new_block(scratch, space->vectors.rows, space->vectors.cols, &state->images));
    TRY(NEW_HOST(scratch, &state->residuals, space->wanted));
    for (int64_t round = 0;; round++) {
        scope step = scope_open(context);
        TRY(scope_finish(&step, rayleigh_ritz(&step, state)));
        space->converged = worst_residual_ratio(state) <= 1;
        if (space->converged || round >= rounds) {
            return GRAPH_OK;
        }
        TRY(context_progress(context, "components", (double)round / (double)(round + 2)));
        filter how = choose_filter(state, round);
        TRY(scope_finish(&step, run_filter(&step, state, how)));
        TRY(orthonormalize(context, space->vectors));
    }
}

graph_status subspace_iterate(graph_context *context, const covariance *source, double tolerance,
                              int64_t rounds, subspace *space) {
    iteration state = {.source = source, .space = space, .tolerance = tolerance};
    scope scratch = scope_open(context);
    return scope_finish(&scratch, iterate(&scratch, &state, rounds));
}

/* With random weights g, A * sum(g v / value) - sum(g v) is the sum of g times each relative
 * residual. Its mean square is their sum of squares, times the weights' variance of 1 / 3. */
static graph_status estimate_residual(scope *scratch, const centred *matrix, const subspace *space,
                                      double *residual) {
    graph_context *context = scratch->context;
    graph_array vectors = columns_of(space->vectors, 0, space->wanted);
    graph_array weights;
    graph_array scaled;
    graph_array block;
    graph_array images;
    graph_array squares;
    TRY(new_block(scratch, space->wanted, THIN_WIDTH, &weights));
    TRY(new_block(scratch, space->wanted, THIN_WIDTH, &scaled));
    TRY(new_block(scratch, vectors.rows, THIN_WIDTH, &block));
    TRY(new_block(scratch, vectors.rows, THIN_WIDTH, &images));
    TRY(new_block(scratch, THIN_WIDTH, THIN_WIDTH, &squares));
    TRY(context->backend->pca->randomize_element(context, &(combination_job){.out = weights.data},
                                                 space->wanted * THIN_WIDTH));
    for (int64_t at = 0; at < space->wanted; at++) {
        combination_job job = {.out = array_rows(&scaled, at, 1).data,
                               .terms = {array_rows(&weights, at, 1).data},
                               .weights = {1 / space->values[at]}};
        TRY(context->backend->pca->combine_elements(context, &job, THIN_WIDTH));
    }
    TRY(multiply_blocks(scratch, 1, vectors, scaled, 0, block));
    TRY(centred_multiply_twice(context, matrix, block, images));
    TRY(multiply_blocks(scratch, -1, vectors, weights, 1, images));
    TRY(multiply_blocks(scratch, 3.0 / THIN_WIDTH, transposed(images), images, 0, squares));
    double parts[THIN_WIDTH] = {0};
    TRY(fetch_diagonal(context, squares, parts));
    double sum = 0;
    for (int at = 0; at < THIN_WIDTH; at++) {
        sum += parts[at];
    }
    *residual = sqrt(sum);
    return GRAPH_OK;
}

graph_status subspace_estimate_residual(graph_context *context, const centred *matrix,
                                        const subspace *space, double *residual) {
    scope scratch = scope_open(context);
    return scope_finish(&scratch, estimate_residual(&scratch, matrix, space, residual));
}
