/* The linear algebra that PCA needs from a back end, and helpers for views of matrices.
 *
 * Unlike other topics' operations, these agree between back ends only up to rounding. Each gives
 * the same bits on one machine at any thread count. No argument may be an empty matrix. */
#pragma once

#include "graph/pca/rules/steps.h"
#include "graph/runtime/backend.h"

/* out = alpha * left * right + beta * out. `out` is row-major, and the factors may be column-major.
 * Either all are float64, or the factors have low_precision_type and `out` is float32. */
typedef struct matrix_product {
    graph_array left;
    graph_array right;
    graph_array out;
    double alpha;
    double beta;  /* if 0, `out` is not read */
    bool is_gram; /* `left` is the transpose of `right`, so only the lower triangle is needed */
} matrix_product;

enum {
    THIN_WIDTH = 4,
    /* The vectors that the Lanczos method multiplies at once. A row of them is one cache line. */
    LANCZOS_BLOCK = 8
};

/* out += C' * C * block, for C = dense - means. `block` and `out` have THIN_WIDTH packed columns.
 */
typedef struct thin_product {
    csr_view dense;
    const double *means;
    const double *block;
    double *out;
} thin_product;

/* The matrix (dense - means) * scale, which is not stored. */
typedef struct centred_rows {
    csr_view dense;
    const double *means;
    double scale;
} centred_rows;

typedef struct pca_ops {
    /* The largest number of dense elements to centre at a time. */
    int64_t panel_elements;
    /* The type that this back end multiplies fastest, and its typical relative rounding error. */
    graph_type low_precision_type;
    double low_precision_error;
    graph_status (*load_libraries)(graph_context *context);
    /* Readies the libraries. They may take a workspace of `bytes` from `scratch`, which must stay
     * open while the operations below are used. */
    graph_status (*begin)(scope *scratch, int64_t bytes);
    graph_status (*multiply)(scope *scratch, const matrix_product *product);
    /* NULL if a product with many vectors is so fast that checking a few instead saves little. */
    graph_status (*multiply_thin)(scope *scratch, const thin_product *product);
    /* These two are NULL if the back end gains nothing by centring the rows as it multiplies them.
     * The first sets out = rows * block, in float64. In the second, `parts` is a stack of square
     * matrices. Each takes an equal run of the rows, and adds its Gram matrix's lower triangle. */
    graph_status (*multiply_centred)(scope *scratch, const centred_rows *rows, graph_array block,
                                     graph_array out);
    graph_status (*add_gram_parts)(scope *scratch, const centred_rows *rows, graph_array parts);
    /* out = matrix * dense. Both `dense` and `out` are packed, with `width` columns. */
    graph_status (*multiply_sparse)(graph_context *context, const shifted_csr *matrix,
                                    const double *dense, int64_t width, double *out);
    /* Sets overlaps = basis * block, and then subtracts basis' * overlaps from the block. All are
     * packed. The block has LANCZOS_BLOCK columns, and the basis a multiple of that many rows. It
     * is NULL if the back end is better served by wide blocks than by the Lanczos method. */
    graph_status (*project_out)(scope *scratch, const graph_array *basis, double *block,
                                double *overlaps);
    /* Writes the lower triangle of transpose * matrix to `gram`, which must start as zeros. */
    graph_status (*sparse_gram)(scope *scratch, const shifted_csr *matrix,
                                const shifted_csr *transpose, double *gram);
    /* Overwrites a symmetric matrix, given by its lower triangle, with its eigenvectors as rows.
     * The eigenvalues are in ascending order. */
    graph_status (*diagonalize)(scope *scratch, double *elements, int64_t order, double *values,
                                bool *converged);
    /* Does the same for only the `wanted` least eigenvalues, in about half of the time. Unless it
     * has converged, the matrix is unchanged. It may be NULL. */
    graph_status (*diagonalize_least)(scope *scratch, double *elements, int64_t order,
                                      int64_t wanted, double *values, bool *converged);
    /* Overwrites the lower triangle of `gram` with its Cholesky factor L, and the packed `vectors`
     * with vectors * inverse(L'). If the factorisation fails, the vectors are unchanged. */
    graph_status (*cholesky_qr)(scope *scratch, double *gram, const graph_array *vectors,
                                bool *factored);
    /* Makes `count` vectors orthonormal. Each has `length` adjacent elements. */
    graph_status (*householder_qr)(scope *scratch, double *vectors, int64_t length, int64_t count);
    /* Fills the job's shift, sum and square for each of `cols` sparse columns. */
    graph_status (*sum_sparse_column)(graph_context *context, const moments_job *job, int64_t cols);
    PCA_STEPS(STEP_OPERATION)
} pca_ops;

static inline graph_array transposed(graph_array view) {
    return (graph_array){view.data,       view.cols, view.rows,  view.col_stride,
                         view.row_stride, view.type, view.device};
}

static inline graph_array submatrix(graph_array view, int64_t row, int64_t rows, int64_t col,
                                    int64_t cols) {
    int64_t size = (int64_t)graph_type_size(view.type);
    view.data = (char *)view.data + (row * view.row_stride + col * view.col_stride) * size;
    view.rows = rows;
    view.cols = cols;
    return view;
}

static inline graph_array columns_of(graph_array view, int64_t first, int64_t count) {
    return submatrix(view, 0, view.rows, first, count);
}

static inline bool is_row_major(const graph_array *view) {
    return view->col_stride == 1 && view->row_stride >= view->cols;
}

static inline int leading_dimension(const graph_array *view) {
    return (int)(is_row_major(view) ? view->row_stride : view->col_stride);
}

/* Allocates a block: a packed, row-major float64 matrix in the back end's memory. */
static inline graph_status new_block(scope *keep, int64_t rows, int64_t cols, graph_array *out) {
    *out = graph_array_matrix(NULL, rows, cols, GRAPH_FLOAT64, keep->context->device);
    return scope_new(keep, &out->data, rows * cols, sizeof(double));
}

/* out = alpha * left * right + beta * out */
static inline graph_status multiply_blocks(scope *scratch, double alpha, graph_array left,
                                           graph_array right, double beta, graph_array out) {
    matrix_product product = {left, right, out, alpha, beta, false};
    return scratch->context->backend->pca->multiply(scratch, &product);
}
