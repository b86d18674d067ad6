/* Products with a centred matrix. Dense lines are centred before they are multiplied, a panel at a
 * time. Sparse lines are multiplied as they are, and the means' part is taken off in float64. */
#include "graph/pca/centred.h"

#include "graph/runtime/array_transfer.h"

enum {
    /* Tensor cores want each row to start at a multiple of 16 bytes. */
    STRIDE_MULTIPLE = 8,
    /* A draft's values are scaled to below this, which float16 holds. */
    DRAFT_RANGE = 1 << 15
};

/* Room for some centred lines, and those that it holds. */
typedef struct panel {
    int64_t capacity;
    double scale;
    graph_array room; /* the way round that the matrix lies */
    graph_array lines;
} panel;

static graph_status panel_open(scope *scratch, const centred *matrix, graph_type type,
                               int64_t most_lines, panel *out) {
    int64_t lines = min64(most_lines, divide_up(matrix->panel_cells, matrix->order));
    int64_t rows = matrix->is_wide ? matrix->order : lines;
    int64_t cols = matrix->is_wide ? lines : matrix->order;
    int64_t stride = type == GRAPH_FLOAT16 ? round_up(cols, STRIDE_MULTIPLE) : cols;
    *out = (panel){.capacity = lines,
                   .scale = 1,
                   .room = graph_array_matrix(NULL, rows, stride, type, scratch->context->device)};
    return scope_new(scratch, &out->room.data, rows * stride, graph_type_size(type));
}

/* Centres as many of the lines from `first` to `end` as fit. */
static graph_status panel_load(scope *scratch, const centred *matrix, int64_t first, int64_t end,
                               panel *held) {
    graph_context *context = scratch->context;
    const pca_ops *steps = context->backend->pca;
    TRY(context_poll(context));
    int64_t count = min64(held->capacity, end - first);
    graph_array given = matrix->is_wide ? columns_of(matrix->dense, first, count)
                                        : array_rows(&matrix->dense, first, count);
    centring_job job = {.means = matrix->means + (matrix->is_wide ? first : 0),
                        .scale = held->scale,
                        .lanes = context->backend->device->row_lanes,
                        .out = part_of(held->room, 0, given.rows, 0, given.cols)};
    TRY(dense_import(scratch, &given, matrix->value_type, true, &job.dense));
    TRY(steps->centre_row(context, &job, given.rows * job.lanes));
    dense_free(scratch, &job.dense);
    held->lines = matrix->is_wide ? transposed(job.out) : job.out;
    return GRAPH_OK;
}

/* out = (sparse - along * across') * block */
static graph_status multiply_sparse(scope *scratch, const shifted_csr *sparse, graph_array along,
                                    graph_array across, graph_array block, graph_array out) {
    graph_context *context = scratch->context;
    graph_array sums;
    TRY(context_poll(context));
    TRY(new_block(scratch, 1, block.cols, &sums));
    TRY(context->backend->pca->multiply_sparse(context, sparse, block.data, block.cols, out.data));
    TRY(multiply_blocks(scratch, 1, transposed(across), block, 0, sums));
    return multiply_blocks(scratch, -1, along, sums, 1, out);
}

static graph_status multiply(scope *scratch, const centred *matrix, int64_t first,
                             graph_array block, graph_array out) {
    if (matrix->is_sparse) {
        shifted_csr lines = matrix->lines;
        lines.csr.offsets += first;
        lines.csr.rows = out.rows;
        lines.row_origins = lines.row_origins ? lines.row_origins + first : NULL;
        return multiply_sparse(scratch, &lines, array_rows(&matrix->along, first, out.rows),
                               matrix->across, block, out);
    }
    panel held;
    TRY(panel_open(scratch, matrix, GRAPH_FLOAT64, out.rows, &held));
    for (int64_t done = 0; done < out.rows; done += held.capacity) {
        TRY(panel_load(scratch, matrix, first + done, first + out.rows, &held));
        TRY(multiply_blocks(scratch, 1, held.lines, block, 0,
                            array_rows(&out, done, held.lines.rows)));
    }
    return GRAPH_OK;
}

graph_status centred_multiply(graph_context *context, const centred *matrix, int64_t first,
                              graph_array block, graph_array out) {
    scope scratch = scope_open(context);
    return scope_finish(&scratch, multiply(&scratch, matrix, first, block, out));
}

static graph_status multiply_twice(scope *scratch, const centred *matrix, graph_array block,
                                   graph_array out) {
    graph_array between;
    if (matrix->is_sparse) {
        TRY(new_block(scratch, matrix->length, block.cols, &between));
        TRY(multiply(scratch, matrix, 0, block, between));
        return multiply_sparse(scratch, &matrix->transpose, matrix->across, matrix->along, between,
                               out);
    }
    panel held;
    TRY(panel_open(scratch, matrix, GRAPH_FLOAT64, matrix->length, &held));
    TRY(new_block(scratch, held.capacity, block.cols, &between));
    for (int64_t first = 0; first < matrix->length; first += held.capacity) {
        TRY(panel_load(scratch, matrix, first, matrix->length, &held));
        between.rows = held.lines.rows;
        TRY(multiply_blocks(scratch, 1, held.lines, block, 0, between));
        TRY(multiply_blocks(scratch, 1, transposed(held.lines), between, first > 0, out));
    }
    return GRAPH_OK;
}

graph_status centred_multiply_twice(graph_context *context, const centred *matrix,
                                    graph_array block, graph_array out) {
    scope scratch = scope_open(context);
    return scope_finish(&scratch, multiply_twice(&scratch, matrix, block, out));
}

/* With S = L - u v' and w = L' u, S' S = L' L - w v' - v (w - v u' u)'. */
static graph_status square_sparse(scope *scratch, const centred *matrix, graph_array gram) {
    graph_context *context = scratch->context;
    const pca_ops *algebra = context->backend->pca;
    size_t bytes = (size_t)(gram.rows * gram.cols) * sizeof(double);
    TRY(context->backend->device->fill(context, gram.data, 0, bytes));
    TRY(algebra->square_sparse(scratch, &matrix->lines, &matrix->transpose, gram.data));
    graph_array sums;
    graph_array square;
    TRY(new_block(scratch, matrix->order, 1, &sums));
    TRY(new_block(scratch, 1, 1, &square));
    TRY(algebra->multiply_sparse(context, &matrix->transpose, matrix->along.data, 1, sums.data));
    TRY(multiply_blocks(scratch, -1, sums, transposed(matrix->across), 1, gram));
    TRY(multiply_blocks(scratch, 1, transposed(matrix->along), matrix->along, 0, square));
    TRY(multiply_blocks(scratch, -1, matrix->across, square, 1, sums));
    return multiply_blocks(scratch, -1, matrix->across, transposed(sums), 1, gram);
}

static graph_status square_dense(scope *scratch, const centred *matrix, graph_type type,
                                 double scale, graph_array gram) {
    graph_context *context = scratch->context;
    panel held;
    TRY(panel_open(scratch, matrix, type, matrix->length, &held));
    held.scale = scale;
    for (int64_t first = 0; first < matrix->length; first += held.capacity) {
        TRY(context_progress(context, "covariance", (double)first / (double)matrix->length));
        TRY(panel_load(scratch, matrix, first, matrix->length, &held));
        matrix_product product = {transposed(held.lines), held.lines, gram, 1, first > 0, true};
        TRY(context->backend->pca->multiply(scratch, &product));
    }
    return GRAPH_OK;
}

/* No centred value is above the root of its column's sum of squares. */
static graph_status square_draft(scope *scratch, const centred *matrix, mirror_job *mirror) {
    graph_context *context = scratch->context;
    double scale = ldexp(DRAFT_RANGE, -ilogb(sqrt(matrix->largest_square)) - 1);
    mirror->scale = 1 / (scale * scale);
    mirror->draft_stride = round_up(matrix->order, STRIDE_MULTIPLE);
    graph_array draft = graph_array_matrix(NULL, matrix->order, mirror->draft_stride, GRAPH_FLOAT32,
                                           context->device);
    TRY(scope_new(scratch, &draft.data, draft.rows * draft.cols, sizeof(float)));
    mirror->draft = draft.data;
    return square_dense(scratch, matrix, context->backend->pca->draft_type, scale,
                        columns_of(draft, 0, matrix->order));
}

static graph_status square(scope *scratch, const centred *matrix, bool is_draft, graph_array gram) {
    graph_context *context = scratch->context;
    mirror_job mirror = {.cells = gram.data, .order = matrix->order};
    if (matrix->is_sparse) {
        TRY(square_sparse(scratch, matrix, gram));
    } else if (is_draft) {
        TRY(square_draft(scratch, matrix, &mirror));
    } else {
        TRY(square_dense(scratch, matrix, GRAPH_FLOAT64, 1, gram));
    }
    TRY(context->backend->pca->mirror_cell(context, &mirror, gram.rows * gram.cols));
    return context_progress(context, "covariance", 1);
}

graph_status centred_gram(graph_context *context, const centred *matrix, bool is_draft,
                          graph_array gram) {
    scope scratch = scope_open(context);
    return scope_finish(&scratch, square(&scratch, matrix, is_draft, gram));
}
