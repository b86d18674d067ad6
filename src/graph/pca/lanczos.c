/* Finds the leading eigenvectors of S' S by the block Lanczos method with thick restarts (Wu and
 * Simon, 2000; Zhou and Saad, 2008), in float64.
 *
 * A step multiplies the newest block of the basis, and makes the product orthogonal to the whole
 * basis. When the basis is full, its best Ritz vectors replace it. That takes about a tenth of the
 * products that subspace iteration does, but each step reads the whole basis twice.
 *
 * A Krylov space holds at most LANCZOS_BLOCK vectors of one eigenvalue. If so many Ritz values are
 * about equal, more may be missing, and the method gives up. It also gives up if the rank is low or
 * the spectrum steep, where subspace iteration is fast. */
#include "graph/pca/subspace.h"

#include "graph/runtime/array_transfer.h"

enum {
    /* A restart keeps the wanted vectors, and a quarter as many again, and this many more. */
    SPARE_VECTORS = 16,
    /* Between restarts the basis grows by the wanted vectors and this many more. */
    LEAST_GROWTH = 48,
    /* A flat spectrum takes five to ten rounds. One that takes more than these has no gap, and by
     * then subspace iteration would have cost about as much. */
    MOST_ROUNDS = 20,
    /* Eigenvalues within this many tolerances of each other may pass for one. */
    CLUSTER_TOLERANCES = 8
};

typedef struct lanczos {
    const centred *matrix;
    double tolerance;
    int64_t wanted;
    int64_t kept;          /* by a restart */
    int64_t most;          /* vectors that have been multiplied */
    graph_array basis;     /* its rows are the multiplied vectors, and then one block that is not */
    graph_array projected; /* the operator on the multiplied vectors, as a lower triangle */
    graph_array block;     /* the basis's last block, as columns */
    graph_array product;
    graph_array remainder; /* the Gram matrix of the last product's part outside the basis */
    graph_array overlaps;
    graph_array values; /* the Ritz values, in ascending order */
} lanczos;

static graph_status copy_array(graph_context *context, graph_array from, graph_array to) {
    return array_copy(context, &from, &to, "matrix");
}

/* Removes from the product its part along the basis's rows from `first` up to `end`. */
static graph_status project_out(scope *scratch, const lanczos *state, int64_t first, int64_t end) {
    graph_array rows = array_rows(&state->basis, first, end - first);
    return scratch->context->backend->pca->project_out(scratch, &rows, state->product.data,
                                                       state->overlaps.data);
}

/* Whether orthonormal vectors with these overlaps keep at least half of their squared length in
 * every direction. If not, the Krylov space is exhausted, and what is left of them is noise. */
static graph_status is_new_block(scope *scratch, graph_array overlaps, bool *is_new) {
    double *copy = NULL;
    TRY(NEW_HOST_COPY(scratch, &copy, overlaps.data, overlaps.rows * overlaps.cols));
    double square = 0;
    for (int64_t at = 0; at < overlaps.rows * overlaps.cols; at++) {
        square += copy[at] * copy[at];
    }
    *is_new = square <= 0.5;
    return GRAPH_OK;
}

/* Multiplies the block at row `size` of the basis, and appends the next. In exact arithmetic the
 * product is orthogonal to the rows before `first`, so one pass over those is enough. */
static graph_status extend(scope *scratch, lanczos *state, int64_t first, int64_t size,
                           bool *extended) {
    graph_context *context = scratch->context;
    int64_t end = size + LANCZOS_BLOCK;
    graph_array product = state->product;
    TRY(centred_multiply_twice(context, state->matrix, state->block, product));
    TRY(project_out(scratch, state, first, end));
    TRY(copy_array(context, transposed(array_rows(&state->overlaps, 0, end - first)),
                   submatrix(state->projected, size, LANCZOS_BLOCK, first, end - first)));
    TRY(multiply_blocks(scratch, 1, transposed(product), product, 0, state->remainder));
    TRY(orthonormalize(context, product));
    TRY(project_out(scratch, state, 0, end));
    TRY(is_new_block(scratch, array_rows(&state->overlaps, 0, end), extended));
    TRY(orthonormalize(context, product));
    state->product = state->block;
    state->block = product;
    return copy_array(context, transposed(product), array_rows(&state->basis, end, LANCZOS_BLOCK));
}

typedef enum verdict {
    GO_ON,
    CONVERGED,
    GIVE_UP
} verdict;

static double allowed_error(const lanczos *state, const double *values, int64_t at) {
    return fmax(state->tolerance * values[at], EIGENVALUE_FLOOR * fabs(values[state->most - 1]));
}

/* Copies that are missing from a cluster matter only if it is above the last wanted value. */
static bool has_full_cluster(const lanczos *state, const double *values) {
    int64_t last = state->most - state->wanted;
    for (int64_t at = last; at + LANCZOS_BLOCK <= state->most; at++) {
        double highest = values[at + LANCZOS_BLOCK - 1];
        if (highest - values[at] <= CLUSTER_TOLERANCES * allowed_error(state, values, at) &&
            highest - values[last] > allowed_error(state, values, last)) {
            return true;
        }
    }
    return false;
}

/* A Ritz vector's residual is the last product's remainder, times the vector's last weights. */
static bool has_converged(const lanczos *state, const double *values, const double *weights,
                          const double *remainder) {
    for (int64_t at = state->most - state->wanted; at < state->most; at++) {
        const double *last = weights + (at + 1) * state->most - LANCZOS_BLOCK;
        double square = 0;
        for (int pair = 0; pair < LANCZOS_BLOCK * LANCZOS_BLOCK; pair++) {
            square += last[pair / LANCZOS_BLOCK] * remainder[pair] * last[pair % LANCZOS_BLOCK];
        }
        if (!(sqrt(fabs(square)) <= allowed_error(state, values, at))) {
            return false;
        }
    }
    return true;
}

/* Overwrites `projected` with the weights of the Ritz vectors, and tests those. */
static graph_status judge(scope *scratch, const lanczos *state, verdict *out) {
    bool solved = false;
    TRY(scratch->context->backend->pca->diagonalize(scratch, state->projected.data, state->most,
                                                    state->values.data, &solved));
    double *values = NULL;
    double *weights = NULL;
    double *remainder = NULL;
    TRY(NEW_HOST_COPY(scratch, &values, state->values.data, state->most));
    TRY(NEW_HOST_COPY(scratch, &weights, state->projected.data, state->most * state->most));
    TRY(NEW_HOST_COPY(scratch, &remainder, state->remainder.data,
                      (int64_t)LANCZOS_BLOCK * LANCZOS_BLOCK));
    if (!solved || has_full_cluster(state, values)) {
        *out = GIVE_UP;
    } else {
        *out = has_converged(state, values, weights, remainder) ? CONVERGED : GO_ON;
    }
    return GRAPH_OK;
}

static graph_status clear_projected(graph_context *context, const lanczos *state) {
    return context->backend->device->fill(context, state->projected.data, 0,
                                          (size_t)(state->most * state->most) * sizeof(double));
}

static graph_status restart(scope *scratch, const lanczos *state) {
    graph_context *context = scratch->context;
    int64_t kept = state->kept;
    graph_array vectors;
    TRY(new_block(scratch, kept, state->basis.cols, &vectors));
    TRY(multiply_blocks(scratch, 1, array_rows(&state->projected, state->most - kept, kept),
                        array_rows(&state->basis, 0, state->most), 0, vectors));
    TRY(copy_array(context, vectors, array_rows(&state->basis, 0, kept)));
    TRY(copy_array(context, transposed(state->block),
                   array_rows(&state->basis, kept, LANCZOS_BLOCK)));
    TRY(clear_projected(context, state));
    graph_array diagonal = submatrix(state->projected, 0, kept, 0, 1);
    diagonal.row_stride++;
    return copy_array(context, array_rows(&state->values, state->most - kept, kept), diagonal);
}

static graph_status begin(scope *keep, lanczos *state) {
    graph_context *context = keep->context;
    int64_t order = state->matrix->order;
    TRY(new_block(keep, state->most + LANCZOS_BLOCK, order, &state->basis));
    TRY(new_block(keep, state->most, state->most, &state->projected));
    TRY(new_block(keep, order, LANCZOS_BLOCK, &state->block));
    TRY(new_block(keep, order, LANCZOS_BLOCK, &state->product));
    TRY(new_block(keep, LANCZOS_BLOCK, LANCZOS_BLOCK, &state->remainder));
    TRY(new_block(keep, state->most, LANCZOS_BLOCK, &state->overlaps));
    TRY(new_block(keep, state->most, 1, &state->values));
    TRY(clear_projected(context, state));
    TRY(subspace_randomize(context, &(subspace){.vectors = state->block}));
    return copy_array(context, transposed(state->block),
                      array_rows(&state->basis, 0, LANCZOS_BLOCK));
}

/* A view of the last `count` rows of an array, from the last one back. */
static graph_array last_rows_reversed(graph_array array, int64_t count) {
    graph_array rows = array_rows(&array, array.rows - 1, count);
    rows.row_stride = -rows.row_stride;
    return rows;
}

static graph_status finish(scope *scratch, const lanczos *state, subspace *space) {
    graph_context *context = scratch->context;
    int64_t wanted = state->wanted;
    graph_array weights;
    TRY(new_block(scratch, wanted, state->most, &weights));
    TRY(copy_array(context, last_rows_reversed(state->projected, wanted), weights));
    TRY(copy_array(context, last_rows_reversed(state->values, wanted),
                   graph_array_vector(space->values, wanted, GRAPH_FLOAT64, GRAPH_HOST)));
    return multiply_blocks(scratch, 1, transposed(array_rows(&state->basis, 0, state->most)),
                           transposed(weights), 0, space->vectors);
}

static graph_status run_rounds(scope *scratch, lanczos *state, int64_t rounds, subspace *space) {
    graph_context *context = scratch->context;
    TRY(begin(scratch, state));
    verdict found = GO_ON;
    for (int64_t round = 0; found == GO_ON && round < rounds; round++) {
        TRY(context_progress(context, "components", (double)round / (double)(round + 4)));
        scope step = scope_open(context);
        TRY(round > 0 ? scope_finish(&step, restart(&step, state)) : GRAPH_OK);
        int64_t start = round > 0 ? state->kept : 0;
        for (int64_t size = start; size < state->most; size += LANCZOS_BLOCK) {
            int64_t first = size == start ? 0 : size - LANCZOS_BLOCK;
            bool extended = false;
            TRY(scope_finish(&step, extend(&step, state, first, size, &extended)));
            if (!extended) {
                return GRAPH_OK;
            }
        }
        TRY(scope_finish(&step, judge(&step, state, &found)));
    }
    space->converged = found == CONVERGED;
    return space->converged ? finish(scratch, state, space) : GRAPH_OK;
}

graph_status lanczos_iterate(graph_context *context, const centred *matrix, double tolerance,
                             int64_t rounds, subspace *space) {
    int64_t wanted = space->wanted;
    lanczos state = {matrix, tolerance, wanted,
                     .kept = round_up(wanted + wanted / 4 + SPARE_VECTORS, LANCZOS_BLOCK)};
    state.most = state.kept + round_up(wanted + LEAST_GROWTH, LANCZOS_BLOCK);
    scope scratch = scope_open(context);
    return scope_finish(&scratch, run_rounds(&scratch, &state, min64(rounds, MOST_ROUNDS), space));
}
