/* The linear algebra that a back end gives PCA, and the views that it works on.
 *
 * Unlike the other operations, these agree between back ends only to rounding. Each repeats exactly
 * on one machine, at any thread count. No matrix is empty. */
#ifndef GRAPH_SRC_PCA_OPS_H
#define GRAPH_SRC_PCA_OPS_H

#include "graph/pca/rules/steps.h"
#include "graph/runtime/backend.h"

/* out = scale * left * right + kept * out. The factors lie by rows or by columns, and `out` by
 * rows. All are float64, or the factors are of the draft type and `out` is float32. */
typedef struct matrix_product {
    graph_array left;
    graph_array right;
    graph_array out;
    double scale;
    double kept;  /* with 0, `out` is not read */
    bool is_gram; /* `left` is the transpose of `right`, and the lower triangle is enough */
} matrix_product;

typedef struct pca_ops {
    /* The values that are centred at a time, at most. */
    int64_t panel_cells;
    /* The type whose products are quickest, and the usual relative error of rounding to it. */
    graph_type draft_type;
    double draft_rounding;
    /* Loads the libraries. They may keep `bytes` in `scratch`, which must outlast the rest. */
    graph_status (*begin)(scope *scratch, int64_t bytes);
    graph_status (*multiply)(scope *scratch, const matrix_product *product);
    /* out = matrix * dense, of which `dense` and `out` are packed and `width` wide. */
    graph_status (*multiply_sparse)(graph_context *context, const shifted_csr *matrix,
                                    const double *dense, int64_t width, double *out);
    /* The lower triangle of transpose * matrix, into zeros. */
    graph_status (*square_sparse)(scope *scratch, const shifted_csr *matrix,
                                  const shifted_csr *transpose, double *gram);
    /* Replaces a symmetric matrix, of which it reads the lower triangle, by its eigenvectors, as
     * rows. The values rise. */
    graph_status (*diagonalize)(scope *scratch, double *cells, int64_t order, double *values,
                                bool *converged);
    /* Replaces the lower triangle of `gram` by its Cholesky factor L, and packed `vectors` by
     * vectors * inverse(L'). If there is no factor, it leaves the vectors as they are. */
    graph_status (*divide_by_factor)(scope *scratch, double *gram, const graph_array *vectors,
                                     bool *factored);
    /* Makes `count` vectors, each of `length` adjacent values, orthonormal by reflections. */
    graph_status (*reflect)(scope *scratch, double *vectors, int64_t length, int64_t count);
    PCA_STEPS(STEP_OPERATION)
} pca_ops;

static inline graph_array transposed(graph_array view) {
    return (graph_array){view.data,       view.cols, view.rows,  view.col_stride,
                         view.row_stride, view.type, view.device};
}

static inline graph_array part_of(graph_array view, int64_t row, int64_t rows, int64_t col,
                                  int64_t cols) {
    int64_t size = (int64_t)graph_type_size(view.type);
    view.data = (char *)view.data + (row * view.row_stride + col * view.col_stride) * size;
    view.rows = rows;
    view.cols = cols;
    return view;
}

static inline graph_array columns_of(graph_array view, int64_t first, int64_t count) {
    return part_of(view, 0, view.rows, first, count);
}

static inline bool lies_by_rows(const graph_array *view) {
    return view->col_stride == 1 && view->row_stride >= view->cols;
}

/* BLAS's leading dimension. */
static inline int leading_stride(const graph_array *view) {
    return (int)(lies_by_rows(view) ? view->row_stride : view->col_stride);
}

/* A packed float64 matrix in the back end's memory, not yet written. */
static inline graph_status new_block(scope *keep, int64_t rows, int64_t cols, graph_array *out) {
    *out = graph_array_matrix(NULL, rows, cols, GRAPH_FLOAT64, keep->context->device);
    return scope_new(keep, &out->data, rows * cols, sizeof(double));
}

/* out = scale * left * right + kept * out */
static inline graph_status multiply_blocks(scope *scratch, double scale, graph_array left,
                                           graph_array right, double kept, graph_array out) {
    matrix_product product = {left, right, out, scale, kept, false};
    return scratch->context->backend->pca->multiply(scratch, &product);
}

#endif
