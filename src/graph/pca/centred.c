/* Products with a centred matrix S. Dense rows are centred before they are multiplied, a panel of
 * rows at a time. Centring would fill sparse rows, so they are multiplied as they are, and the
 * means' contribution is subtracted afterwards in float64. */
#include "graph/pca/centred.h"

#include "graph/runtime/array_transfer.h"

enum {
    /* Tensor cores want each row to start at a multiple of 16 bytes. */
    STRIDE_MULTIPLE = 8,
    /* Low-precision values are scaled to stay below this, which is within the range of float16. */
    LOW_PRECISION_RANGE = 1 << 15,
    /* A Gram matrix that is summed in parts has this many, each of which can occupy a thread. */
    GRAM_PARTS = 16,
    /* So few columns fit a core's cache for a few hundred rows. */
    MOST_CACHED_ORDER = 1024
};

/* A buffer for consecutive rows of S. */
typedef struct panel {
    int64_t capacity; /* in rows of S */
    double scale;
    graph_array buffer; /* oriented like the input, even if S is its transpose */
    graph_array rows;   /* the rows of S that were loaded last */
} panel;

static graph_status panel_open(scope *scratch, const centred *matrix, graph_type type,
                               int64_t max_rows, panel *out) {
    int64_t capacity = min64(max_rows, divide_up(matrix->panel_elements, matrix->order));
    int64_t rows = matrix->is_wide ? matrix->order : capacity;
    int64_t cols = matrix->is_wide ? capacity : matrix->order;
    int64_t stride = type == GRAPH_FLOAT16 ? round_up(cols, STRIDE_MULTIPLE) : cols;
    *out =
        (panel){.capacity = capacity,
                .scale = 1,
                .buffer = graph_array_matrix(NULL, rows, stride, type, scratch->context->device)};
    return scope_new(scratch, &out->buffer.data, rows * stride, graph_type_size(type));
}

/* Loads the rows of S from `first` up to `end`, or as many of them as fit. */
static graph_status panel_load(scope *scratch, const centred *matrix, int64_t first, int64_t end,
                               panel *loaded) {
    graph_context *context = scratch->context;
    const pca_ops *steps = context->backend->pca;
    TRY(context_poll(context));
    int64_t count = min64(loaded->capacity, end - first);
    graph_array given = matrix->is_wide ? columns_of(matrix->dense, first, count)
                                        : array_rows(&matrix->dense, first, count);
    centring_job job = {.means = matrix->means + (matrix->is_wide ? first : 0),
                        .scale = loaded->scale,
                        .lanes = context->backend->device->row_lanes,
                        .out = submatrix(loaded->buffer, 0, given.rows, 0, given.cols)};
    TRY(dense_import(scratch, &given, matrix->value_type, true, &job.dense));
    TRY(steps->centre_row(context, &job, given.rows * job.lanes));
    dense_free(scratch, &job.dense);
    loaded->rows = matrix->is_wide ? transposed(job.out) : job.out;
    return GRAPH_OK;
}

/* Gives the rows of a tall matrix from `first` up to `end`, or a panel of them, without centring
 * them. The caller frees them with dense_free. */
static graph_status import_panel(scope *scratch, const centred *matrix, int64_t first, int64_t end,
                                 csr_view *out) {
    int64_t count = min64(divide_up(matrix->panel_elements, matrix->order), end - first);
    graph_array rows = array_rows(&matrix->dense, first, count);
    return dense_import(scratch, &rows, matrix->value_type, true, out);
}

/* Whether the back end is to centre the rows as it multiplies them, with no centred panel. */
static bool centres_in_cache(const graph_context *context, const centred *matrix) {
    return context->backend->pca->multiply_centred && !matrix->is_wide &&
           matrix->order <= MOST_CACHED_ORDER;
}

static graph_status multiply_in_cache(scope *scratch, const centred *matrix, int64_t first,
                                      graph_array block, graph_array out) {
    centred_rows rows = {.means = matrix->means, .scale = 1};
    for (int64_t done = 0, count = 0; done < out.rows; done += count) {
        TRY(import_panel(scratch, matrix, first + done, first + out.rows, &rows.dense));
        count = rows.dense.rows;
        TRY(scratch->context->backend->pca->multiply_centred(scratch, &rows, block,
                                                             array_rows(&out, done, count)));
        dense_free(scratch, &rows.dense);
    }
    return GRAPH_OK;
}

/* out = (sparse - left_factor * right_factor') * block */
static graph_status multiply_sparse(scope *scratch, const shifted_csr *sparse,
                                    graph_array left_factor, graph_array right_factor,
                                    graph_array block, graph_array out) {
    graph_context *context = scratch->context;
    graph_array sums;
    TRY(context_poll(context));
    TRY(new_block(scratch, 1, block.cols, &sums));
    TRY(context->backend->pca->multiply_sparse(context, sparse, block.data, block.cols, out.data));
    TRY(multiply_blocks(scratch, 1, transposed(right_factor), block, 0, sums));
    return multiply_blocks(scratch, -1, left_factor, sums, 1, out);
}

static graph_status multiply(scope *scratch, const centred *matrix, int64_t first,
                             graph_array block, graph_array out) {
    if (matrix->is_sparse) {
        shifted_csr rows = matrix->sparse;
        rows.csr.offsets += first;
        rows.csr.rows = out.rows;
        rows.row_shifts = rows.row_shifts ? rows.row_shifts + first : NULL;
        return multiply_sparse(scratch, &rows, array_rows(&matrix->left_factor, first, out.rows),
                               matrix->right_factor, block, out);
    }
    if (centres_in_cache(scratch->context, matrix)) {
        return multiply_in_cache(scratch, matrix, first, block, out);
    }
    panel loaded;
    TRY(panel_open(scratch, matrix, GRAPH_FLOAT64, out.rows, &loaded));
    for (int64_t done = 0; done < out.rows; done += loaded.capacity) {
        TRY(panel_load(scratch, matrix, first + done, first + out.rows, &loaded));
        TRY(multiply_blocks(scratch, 1, loaded.rows, block, 0,
                            array_rows(&out, done, loaded.rows.rows)));
    }
    return GRAPH_OK;
}

graph_status centred_multiply(graph_context *context, const centred *matrix, int64_t first,
                              graph_array block, graph_array out) {
    scope scratch = scope_open(context);
    return scope_finish(&scratch, multiply(&scratch, matrix, first, block, out));
}

/* Does what multiply_twice does for tall dense rows and a thin block, with no centred copy. */
static graph_status multiply_thin(scope *scratch, const centred *matrix, graph_array block,
                                  graph_array out) {
    graph_context *context = scratch->context;
    thin_product product = {.means = matrix->means, .block = block.data, .out = out.data};
    TRY(context->backend->device->fill(context, out.data, 0,
                                       (size_t)(out.rows * out.cols) * sizeof(double)));
    for (int64_t first = 0, count = 0; first < matrix->length; first += count) {
        TRY(import_panel(scratch, matrix, first, matrix->length, &product.dense));
        count = product.dense.rows;
        TRY(context->backend->pca->multiply_thin(scratch, &product));
        dense_free(scratch, &product.dense);
    }
    return GRAPH_OK;
}

static graph_status multiply_twice(scope *scratch, const centred *matrix, graph_array block,
                                   graph_array out) {
    graph_array product;
    if (matrix->is_sparse) {
        TRY(new_block(scratch, matrix->length, block.cols, &product));
        TRY(multiply(scratch, matrix, 0, block, product));
        return multiply_sparse(scratch, &matrix->transpose, matrix->right_factor,
                               matrix->left_factor, product, out);
    }
    if (block.cols == THIN_WIDTH && !matrix->is_wide &&
        scratch->context->backend->pca->multiply_thin) {
        return multiply_thin(scratch, matrix, block, out);
    }
    panel loaded;
    TRY(panel_open(scratch, matrix, GRAPH_FLOAT64, matrix->length, &loaded));
    TRY(new_block(scratch, loaded.capacity, block.cols, &product));
    for (int64_t first = 0; first < matrix->length; first += loaded.capacity) {
        TRY(panel_load(scratch, matrix, first, matrix->length, &loaded));
        product.rows = loaded.rows.rows;
        TRY(multiply_blocks(scratch, 1, loaded.rows, block, 0, product));
        TRY(multiply_blocks(scratch, 1, transposed(loaded.rows), product, first > 0, out));
    }
    return GRAPH_OK;
}

graph_status centred_multiply_twice(graph_context *context, const centred *matrix,
                                    graph_array block, graph_array out) {
    scope scratch = scope_open(context);
    return scope_finish(&scratch, multiply_twice(&scratch, matrix, block, out));
}

/* With S = L - u v' and w = L' u, the Gram matrix is S' S = L' L - w v' - v (w - v u' u)'. */
static graph_status sparse_gram(scope *scratch, const centred *matrix, graph_array gram) {
    graph_context *context = scratch->context;
    const pca_ops *algebra = context->backend->pca;
    size_t bytes = (size_t)(gram.rows * gram.cols) * sizeof(double);
    TRY(context->backend->device->fill(context, gram.data, 0, bytes));
    TRY(algebra->sparse_gram(scratch, &matrix->sparse, &matrix->transpose, gram.data));
    graph_array sums;
    graph_array square;
    TRY(new_block(scratch, matrix->order, 1, &sums));
    TRY(new_block(scratch, 1, 1, &square));
    TRY(algebra->multiply_sparse(context, &matrix->transpose, matrix->left_factor.data, 1,
                                 sums.data));
    TRY(multiply_blocks(scratch, -1, sums, transposed(matrix->right_factor), 1, gram));
    TRY(multiply_blocks(scratch, 1, transposed(matrix->left_factor), matrix->left_factor, 0,
                        square));
    TRY(multiply_blocks(scratch, -1, matrix->right_factor, square, 1, sums));
    return multiply_blocks(scratch, -1, matrix->right_factor, transposed(sums), 1, gram);
}

/* Adds up a stack of matrices like `sum`, by multiplying it with a row of ones. */
static graph_status add_stack(scope *scratch, graph_array stack, graph_array sum) {
    graph_context *context = scratch->context;
    int64_t elements = sum.rows * sum.row_stride;
    double one = 1;
    graph_array given = {&one, 1, GRAM_PARTS, 0, 0, GRAPH_FLOAT64, GRAPH_HOST};
    graph_array ones = graph_array_matrix(NULL, 1, GRAM_PARTS, sum.type, sum.device);
    TRY(array_import(scratch, &given, sum.type, true, "matrix", &ones.data));
    matrix_product product = {
        ones,
        graph_array_matrix(stack.data, GRAM_PARTS, elements, sum.type, sum.device),
        graph_array_matrix(sum.data, 1, elements, sum.type, sum.device),
        1,
        0,
        false};
    return context->backend->pca->multiply(scratch, &product);
}

static graph_status gram_in_parts(scope *scratch, const centred *matrix, double scale,
                                  graph_array gram) {
    graph_context *context = scratch->context;
    graph_array parts = gram;
    parts.rows *= GRAM_PARTS;
    size_t size = graph_type_size(gram.type);
    int64_t elements = parts.rows * parts.row_stride;
    TRY(scope_new(scratch, &parts.data, elements, size));
    TRY(context->backend->device->fill(context, parts.data, 0, (size_t)elements * size));
    centred_rows rows = {.means = matrix->means, .scale = scale};
    for (int64_t first = 0, count = 0; first < matrix->length; first += count) {
        TRY(context_progress(context, "covariance", (double)first / (double)matrix->length));
        TRY(import_panel(scratch, matrix, first, matrix->length, &rows.dense));
        count = rows.dense.rows;
        TRY(context->backend->pca->add_gram_parts(scratch, &rows, parts));
        dense_free(scratch, &rows.dense);
    }
    return add_stack(scratch, parts, gram);
}

static graph_status dense_gram(scope *scratch, const centred *matrix, graph_type type, double scale,
                               graph_array gram) {
    graph_context *context = scratch->context;
    /* The parts may take the memory of two panels. */
    if (centres_in_cache(context, matrix) &&
        GRAM_PARTS * matrix->order * matrix->order <= 2 * matrix->panel_elements) {
        return gram_in_parts(scratch, matrix, scale, gram);
    }
    panel loaded;
    TRY(panel_open(scratch, matrix, type, matrix->length, &loaded));
    loaded.scale = scale;
    for (int64_t first = 0; first < matrix->length; first += loaded.capacity) {
        TRY(context_progress(context, "covariance", (double)first / (double)matrix->length));
        TRY(panel_load(scratch, matrix, first, matrix->length, &loaded));
        matrix_product product = {transposed(loaded.rows), loaded.rows, gram, 1, first > 0, true};
        TRY(context->backend->pca->multiply(scratch, &product));
    }
    return GRAPH_OK;
}

/* Sums the Gram matrix in a new float32 matrix, the source of `mirror`. No centred value exceeds
 * the root of its column's sum of squares, which gives a scale that cannot overflow. */
static graph_status low_precision_gram(scope *scratch, const centred *matrix, mirror_job *mirror) {
    graph_context *context = scratch->context;
    double scale = ldexp(LOW_PRECISION_RANGE, -ilogb(sqrt(matrix->largest_square)) - 1);
    mirror->scale = 1 / (scale * scale);
    mirror->source_stride = round_up(matrix->order, STRIDE_MULTIPLE);
    graph_array source = graph_array_matrix(NULL, matrix->order, mirror->source_stride,
                                            GRAPH_FLOAT32, context->device);
    TRY(scope_new(scratch, &source.data, source.rows * source.cols, sizeof(float)));
    mirror->source = source.data;
    return dense_gram(scratch, matrix, context->backend->pca->low_precision_type, scale,
                      columns_of(source, 0, matrix->order));
}

static graph_status form_gram(scope *scratch, const centred *matrix, bool low_precision,
                              graph_array gram) {
    graph_context *context = scratch->context;
    mirror_job mirror = {.elements = gram.data, .order = matrix->order};
    if (matrix->is_sparse) {
        TRY(sparse_gram(scratch, matrix, gram));
    } else if (low_precision) {
        TRY(low_precision_gram(scratch, matrix, &mirror));
    } else {
        TRY(dense_gram(scratch, matrix, GRAPH_FLOAT64, 1, gram));
    }
    TRY(context->backend->pca->mirror_element(context, &mirror, gram.rows * gram.cols));
    return context_progress(context, "covariance", 1);
}

graph_status centred_gram(graph_context *context, const centred *matrix, bool low_precision,
                          graph_array gram) {
    scope scratch = scope_open(context);
    return scope_finish(&scratch, form_gram(&scratch, matrix, low_precision, gram));
}
