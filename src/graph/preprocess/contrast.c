/* Finds each group's most distinctive columns, by Welch's t-test against all other rows. The rows
 * are copied to the host in chunks, where one thread sums them in order. Each pass over the entries
 * serves as many groups as have room for their sums. */
#include "graph/preprocess/significance.h"
#include "graph/preprocess/thresholds.h"
#include "graph/runtime/array_transfer.h"
#include "graph/sparse/matrix_state.h"

#include <graph/contrast.h>

#include <math.h>

typedef struct sums {
    double values;
    double squares;
} sums;

typedef struct group_sums {
    const graph_matrix *matrix;
    int64_t *labels;
    int64_t *offsets; /* a sparse matrix's offsets, on the host */
    int64_t capacity; /* of `indices` and `values`, which hold the current chunk */
    int32_t *indices;
    double *values;
    double *shifts; /* subtracted to avoid cancellation: the first row if float64, else 0 */
    int64_t first_group;
    int64_t groups;
    sums *of_groups; /* for each column of each group in this pass */
    sums *of_all;
} group_sums;

static graph_status copy_to_host(graph_context *context, graph_array from, void *to,
                                 graph_type type) {
    graph_array here = graph_array_matrix(to, from.rows, from.cols, type, GRAPH_HOST);
    return array_copy(context, &from, &here, "matrix");
}

static void add_value(const group_sums *state, int64_t row, int64_t col, double value) {
    state->of_all[col].values += value;
    state->of_all[col].squares += value * value;
    int64_t label = state->labels[row];
    if (label >= state->first_group && label < state->first_group + state->groups) {
        sums *own = &state->of_groups[(label - state->first_group) * state->matrix->cols + col];
        own->values += value;
        own->squares += value * value;
    }
}

static graph_status add_dense(graph_context *context, const group_sums *state) {
    const graph_matrix *matrix = state->matrix;
    int64_t step = state->capacity / matrix->cols;
    for (int64_t first = 0; first < matrix->rows; first += step) {
        int64_t count = min64(step, matrix->rows - first);
        TRY(context_poll(context));
        TRY(copy_to_host(context, array_rows(&matrix->dense, first, count), state->values,
                         GRAPH_FLOAT64));
        for (int64_t row = 0; row < count; row++) {
            for (int64_t col = 0; col < matrix->cols; col++) {
                double value = state->values[row * matrix->cols + col];
                add_value(state, first + row, col, value - state->shifts[col]);
            }
        }
    }
    return GRAPH_OK;
}

static graph_status add_sparse(graph_context *context, const group_sums *state) {
    graph_array indices = graph_csr_indices(state->matrix->csr);
    graph_array values = graph_csr_values(state->matrix->csr);
    int64_t row = 0;
    for (int64_t first = 0; first < indices.rows; first += state->capacity) {
        int64_t count = min64(state->capacity, indices.rows - first);
        TRY(context_poll(context));
        TRY(copy_to_host(context, array_rows(&indices, first, count), state->indices, GRAPH_INT32));
        if (values.data) {
            TRY(copy_to_host(context, array_rows(&values, first, count), state->values,
                             GRAPH_FLOAT64));
        }
        for (int64_t at = 0; at < count; at++) {
            while (state->offsets[row + 1] <= first + at) {
                row++;
            }
            add_value(state, row, state->indices[at], values.data ? state->values[at] : 1);
        }
    }
    return GRAPH_OK;
}

static graph_contrast compare(int64_t col, sums own, sums all, double size, double rows) {
    sample_sums inside = {size, own.values, own.squares};
    sample_sums outside = {rows - size, all.values - own.values, all.squares - own.squares};
    return (graph_contrast){col, welch_score(inside, outside), inside.values / inside.count,
                            outside.values / outside.count};
}

/* Inserts into a list sorted by descending |score|. Unused places score 0, so no 0 is listed. */
static void insert_ranked(graph_contrast *list, int64_t top, graph_contrast result) {
    int64_t at = top;
    for (; at > 0 && fabs(result.score) > fabs(list[at - 1].score); at--) {
        if (at < top) {
            list[at] = list[at - 1];
        }
    }
    if (at < top) {
        list[at] = result;
    }
}

static void rank_columns(const group_sums *state, int64_t group, int64_t size, int64_t top,
                         graph_contrast *higher, graph_contrast *lower) {
    const graph_matrix *matrix = state->matrix;
    const sums *inside = &state->of_groups[(group - state->first_group) * matrix->cols];
    for (int64_t col = 0; size > 0 && size < matrix->rows && col < matrix->cols; col++) {
        graph_contrast result =
            compare(col, inside[col], state->of_all[col], (double)size, (double)matrix->rows);
        result.mean_inside += state->shifts[col];
        result.mean_outside += state->shifts[col];
        insert_ranked((result.score > 0 ? higher : lower) + group * top, top, result);
    }
}

static graph_status allocate_sums(scope *scratch, const graph_array *labels, int64_t batch,
                                  group_sums *state) {
    const graph_matrix *matrix = state->matrix;
    int64_t entries = matrix->csr ? matrix->csr->view.entries : matrix->rows * matrix->cols;
    state->capacity = max64(min64(THRESHOLD(scratch->context, contrast_values), entries),
                            matrix->csr ? 1 : matrix->cols);
    TRY(NEW_HOST(scratch, &state->values, state->capacity));
    TRY(NEW_HOST(scratch, &state->of_groups, (batch + 1) * matrix->cols));
    state->of_all = state->of_groups + batch * matrix->cols;
    TRY(array_export(scratch, labels, GRAPH_INT64, "labels", &state->labels));
    TRY(NEW_HOST(scratch, &state->shifts, matrix->cols));
    memset(state->shifts, 0, (size_t)matrix->cols * sizeof *state->shifts);
    if (matrix->needs_float64 && matrix->rows > 0) {
        TRY(copy_to_host(scratch->context, array_rows(&matrix->dense, 0, 1), state->shifts,
                         GRAPH_FLOAT64));
    }
    if (!matrix->csr) {
        return GRAPH_OK;
    }
    TRY(NEW_HOST(scratch, &state->indices, state->capacity));
    return NEW_HOST_COPY(scratch, &state->offsets, matrix->csr->view.offsets, matrix->rows + 1);
}

static graph_status contrast(scope *scratch, const graph_matrix *matrix, const graph_array *labels,
                             int64_t groups, int64_t top, graph_contrast *higher,
                             graph_contrast *lower) {
    graph_context *context = scratch->context;
    int64_t batch = min64(groups, divide_up(THRESHOLD(context, contrast_sums), matrix->cols));
    group_sums state = {.matrix = matrix};
    TRY(allocate_sums(scratch, labels, batch, &state));
    int64_t *sizes = NULL;
    TRY(NEW_HOST(scratch, &sizes, groups));
    memset(sizes, 0, (size_t)groups * sizeof *sizes);
    for (int64_t row = 0; row < matrix->rows; row++) {
        if (state.labels[row] >= 0 && state.labels[row] < groups) {
            sizes[state.labels[row]]++;
        }
    }
    for (; state.first_group < groups; state.first_group += batch) {
        state.groups = min64(batch, groups - state.first_group);
        memset(state.of_groups, 0, (size_t)((batch + 1) * matrix->cols) * sizeof(sums));
        TRY(matrix->csr ? add_sparse(context, &state) : add_dense(context, &state));
        for (int64_t group = state.first_group; group < state.first_group + state.groups; group++) {
            TRY(context_poll(context));
            rank_columns(&state, group, sizes[group], top, higher, lower);
        }
    }
    return GRAPH_OK;
}

static graph_status check_and_contrast(scope *scratch, const graph_matrix *matrix,
                                       const graph_array *labels, int64_t groups, int64_t top,
                                       graph_contrast *higher, graph_contrast *lower) {
    graph_context *context = scratch->context;
    TRY(matrix_check(context, matrix, "matrix"));
    TRY(array_check_vector(context, labels, matrix->rows, "labels"));
    REQUIRE(context, higher);
    REQUIRE(context, lower);
    if (groups < 0 || groups > INT32_MAX || top < 1 || top > INT32_MAX) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "`groups` is %lld and `top` is %lld; give 0 or more groups and 1 or more "
                    "columns, both below 2^31",
                    (long long)groups, (long long)top);
    }
    for (int64_t at = 0; at < groups * top; at++) {
        higher[at] = lower[at] = (graph_contrast){.column = -1};
    }
    return matrix->cols > 0 ? contrast(scratch, matrix, labels, groups, top, higher, lower)
                            : GRAPH_OK;
}

graph_status graph_contrast_groups(graph_context *context, const graph_matrix *matrix,
                                   const graph_array *labels, int64_t groups, int64_t top,
                                   graph_contrast *higher, graph_contrast *lower) {
    call frame;
    TRY(call_begin(context, &frame));
    return call_end(&frame,
                    check_and_contrast(&frame.scratch, matrix, labels, groups, top, higher, lower));
}
