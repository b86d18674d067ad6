/* PCA's linear algebra on the CPU. A product is cut into pieces by its shape alone, and each piece
 * is one call of OpenBLAS on one thread, so the bits do not depend on the threads. */
#include "cpu/primitives/blas.h"
#include "cpu/runtime/loops.h"
#include "graph/pca/ops.h"

enum {
    /* OpenBLAS copies both factors of a piece, which at this size is a few percent of its time. */
    TILE = 512,
    /* A product with fewer tiles is cut along its sums too, into parts of at least PART_TERMS. */
    ENOUGH_PIECES = 16,
    PART_TERMS = 1024,
    /* The multiplications that cost as much as one of context_threads' cheap items. */
    TERMS_PER_ITEM = 64,
    /* LAPACK's blocked QR wants this many columns to work in. */
    REFLECTION_BLOCK = 64
};

static graph_status begin(scope *scratch, int64_t bytes) {
    (void)bytes;
    if (!blas_load()) {
        return FAIL(scratch->context, GRAPH_ERROR_UNSUPPORTED,
                    "PCA on the CPU needs libopenblas.so.0 with LAPACK, which cannot be loaded; "
                    "install OpenBLAS (the package libopenblas0)");
    }
    return GRAPH_OK;
}

static int blas_threads(const graph_context *context, int64_t pieces, double terms) {
    int threads = context_threads(context, (int64_t)fmin(terms / TERMS_PER_ITEM, INT32_MAX));
    return (int)min64(min64(blas_most_callers(), pieces), threads);
}

static enum CBLAS_TRANSPOSE way_of(const graph_array *view) {
    return lies_by_rows(view) ? CblasNoTrans : CblasTrans;
}

/* The ways and strides are those of the whole, since a narrow piece might lie either way. */
static void multiply_piece(const matrix_product *whole, const matrix_product *piece) {
    int rows = (int)piece->out.rows;
    int terms = (int)piece->left.cols;
#define GRAM(type)                                                                                 \
    CblasRowMajor, CblasLower, way_of(&whole->left), rows, terms, (type)piece->scale,              \
        piece->left.data, leading_stride(&whole->left), (type)piece->kept, piece->out.data,        \
        (int)piece->out.row_stride
#define GENERAL(type)                                                                              \
    CblasRowMajor, way_of(&whole->left), way_of(&whole->right), rows, (int)piece->out.cols, terms, \
        (type)piece->scale, piece->left.data, leading_stride(&whole->left), piece->right.data,     \
        leading_stride(&whole->right), (type)piece->kept, piece->out.data,                         \
        (int)piece->out.row_stride
    if (piece->out.type == GRAPH_FLOAT64) {
        piece->is_gram ? blas.cblas_dsyrk(GRAM(double)) : blas.cblas_dgemm(GENERAL(double));
    } else {
        piece->is_gram ? blas.cblas_ssyrk(GRAM(float)) : blas.cblas_sgemm(GENERAL(float));
    }
#undef GRAM
#undef GENERAL
}

typedef struct tiling {
    int64_t down;
    int64_t across;
    int64_t parts;
    double *partial; /* a packed result for each part after the first */
} tiling;

/* Where piece `at` of `pieces` nearly equal ones begins: at a multiple of a SIMD register. */
static int64_t piece_start(int64_t count, int64_t pieces, int64_t at) {
    return min64(count, round_up(count * at / pieces, SIMD_DOUBLES));
}

static void multiply_tile(const matrix_product *whole, const tiling *cut, int64_t index) {
    int64_t part = index / (cut->down * cut->across);
    int64_t down = index / cut->across % cut->down;
    int64_t across = index % cut->across;
    if (whole->is_gram && across > down) {
        return;
    }
    matrix_product piece = *whole;
    graph_array out = whole->out;
    if (part > 0) {
        out.data = cut->partial + (part - 1) * out.rows * out.cols;
        out.row_stride = out.cols;
        piece.kept = 0;
    }
    int64_t row = piece_start(out.rows, cut->down, down);
    int64_t rows = piece_start(out.rows, cut->down, down + 1) - row;
    int64_t col = piece_start(out.cols, cut->across, across);
    int64_t cols = piece_start(out.cols, cut->across, across + 1) - col;
    int64_t term = piece_start(whole->left.cols, cut->parts, part);
    int64_t terms = piece_start(whole->left.cols, cut->parts, part + 1) - term;
    piece.left = part_of(whole->left, row, rows, term, terms);
    piece.right = part_of(whole->right, term, terms, col, cols);
    piece.out = part_of(out, row, rows, col, cols);
    piece.is_gram = whole->is_gram && across == down;
    multiply_piece(whole, &piece);
}

static void add_parts(const graph_context *context, const matrix_product *whole,
                      const tiling *cut) {
    const graph_array *out = &whole->out;
    int threads = context_threads(context, out->rows * out->cols * cut->parts);
#pragma omp parallel for num_threads(threads) ROW_SCHEDULE(out->rows, threads)
    for (int64_t row = 0; row < out->rows; row++) {
        double *sums = (double *)out->data + row * out->row_stride;
        int64_t cols = whole->is_gram ? row + 1 : out->cols;
        for (int64_t part = 1; part < cut->parts; part++) {
            const double *terms = cut->partial + ((part - 1) * out->rows + row) * out->cols;
            for (int64_t col = 0; col < cols; col++) {
                sums[col] += terms[col];
            }
        }
    }
}

static graph_status multiply(scope *scratch, const matrix_product *product) {
    graph_context *context = scratch->context;
    const graph_array *out = &product->out;
    tiling cut = {divide_up(out->rows, TILE), divide_up(out->cols, TILE), 1, NULL};
    if (out->type == GRAPH_FLOAT64) {
        cut.parts = max64(
            1, min64(ENOUGH_PIECES / (cut.down * cut.across), product->left.cols / PART_TERMS));
    }
    if (cut.parts > 1) {
        TRY(NEW(scratch, &cut.partial, (cut.parts - 1) * out->rows * out->cols));
    }
    int64_t pieces = cut.down * cut.across * cut.parts;
    double terms = (double)(out->rows * out->cols) * (double)product->left.cols;
    blas_enter();
#pragma omp parallel for num_threads(blas_threads(context, pieces, terms)) schedule(dynamic)
    for (int64_t index = 0; index < pieces; index++) {
        if (!context_cancelled(context)) {
            multiply_tile(product, &cut, index);
        }
    }
    blas_leave();
    TRY(context_poll(context));
    if (cut.parts > 1) {
        add_parts(context, product, &cut);
        scope_free(scratch, cut.partial);
    }
    return GRAPH_OK;
}

VECTORISED static void multiply_sparse_row(const shifted_csr *matrix, int64_t row,
                                           const double *dense, int64_t width, double *sums) {
    memset(sums, 0, (size_t)width * sizeof *sums);
    for (int64_t entry = matrix->csr.offsets[row]; entry < matrix->csr.offsets[row + 1]; entry++) {
        double value = shifted_value(matrix, row, entry);
        const double *terms = dense + matrix->csr.indices[entry] * width;
#pragma omp simd
        for (int64_t at = 0; at < width; at++) {
            sums[at] += value * terms[at];
        }
    }
}

static graph_status multiply_sparse(graph_context *context, const shifted_csr *matrix,
                                    const double *dense, int64_t width, double *out) {
    int64_t rows = matrix->csr.rows;
    int threads = context_threads(context, matrix->csr.entries + rows * width);
#pragma omp parallel for num_threads(threads) ROW_SCHEDULE(rows, threads)
    for (int64_t row = 0; row < rows; row++) {
        if (!context_cancelled(context)) {
            multiply_sparse_row(matrix, row, dense, width, out + row * width);
        }
    }
    return context_poll(context);
}

static void square_sparse_row(const shifted_csr *matrix, const shifted_csr *transpose, int64_t col,
                              double *sums) {
    const csr_view *rows = &matrix->csr;
    for (int64_t at = transpose->csr.offsets[col]; at < transpose->csr.offsets[col + 1]; at++) {
        int64_t row = transpose->csr.indices[at];
        int64_t end = rows->offsets[row + 1];
        double value = shifted_value(transpose, col, at);
        for (int64_t entry = rows->offsets[row]; entry < end && rows->indices[entry] <= col;
             entry++) {
            sums[rows->indices[entry]] += value * shifted_value(matrix, row, entry);
        }
    }
}

static graph_status square_sparse(scope *scratch, const shifted_csr *matrix,
                                  const shifted_csr *transpose, double *gram) {
    graph_context *context = scratch->context;
    int64_t order = matrix->csr.cols;
#pragma omp parallel for num_threads(context_threads(context, matrix->csr.entries))                \
    schedule(dynamic)
    for (int64_t col = 0; col < order; col++) {
        if (!context_cancelled(context)) {
            square_sparse_row(matrix, transpose, col, gram + col * order);
        }
    }
    return context_poll(context);
}

/* LAPACK goes by columns, so our lower triangle is its upper one. */
static graph_status diagonalize(scope *scratch, double *cells, int64_t order, double *values,
                                bool *converged) {
    if (2 * order * (order + 4) > INT32_MAX) {
        return FAIL(scratch->context, GRAPH_ERROR_UNSUPPORTED,
                    "LAPACK cannot solve a matrix of order %lld; ask for fewer components",
                    (long long)order);
    }
    int size = (int)order;
    int work_count = 1 + 6 * size + 2 * size * size;
    int integer_count = 3 + 5 * size;
    double *work = NULL;
    int *integers = NULL;
    TRY(NEW(scratch, &work, work_count));
    TRY(NEW(scratch, &integers, integer_count));
    int info = 0;
    blas_enter();
    blas.dsyevd("V", "U", &size, cells, &size, values, work, &work_count, integers, &integer_count,
                &info, 1, 1);
    blas_leave();
    *converged = info == 0;
    return context_poll(scratch->context);
}

static graph_status divide_by_factor(scope *scratch, double *gram, const graph_array *vectors,
                                     bool *factored) {
    int width = (int)vectors->cols;
    int info = 0;
    blas_enter();
    blas.dpotrf("U", &width, gram, &width, &info, 1);
    *factored = info == 0;
    int64_t pieces = divide_up(vectors->rows, TILE);
    double terms = (double)vectors->rows * width * width;
#pragma omp parallel for num_threads(blas_threads(scratch->context, pieces, terms))
    for (int64_t row = 0; row < (info == 0 ? vectors->rows : 0); row += TILE) {
        blas.cblas_dtrsm(CblasRowMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit,
                         (int)min64(TILE, vectors->rows - row), width, 1, gram, width,
                         (double *)vectors->data + row * width, width);
    }
    blas_leave();
    return context_poll(scratch->context);
}

/* Neither call can fail, given valid sizes. */
static graph_status reflect(scope *scratch, double *vectors, int64_t length, int64_t count) {
    int rows = (int)length;
    int cols = (int)count;
    int work_count = cols * REFLECTION_BLOCK;
    double *scales = NULL;
    double *work = NULL;
    TRY(NEW(scratch, &scales, count));
    TRY(NEW(scratch, &work, work_count));
    int info = 0;
    blas_enter();
    blas.dgeqrf(&rows, &cols, vectors, &rows, scales, work, &work_count, &info);
    blas.dorgqr(&rows, &cols, &cols, vectors, &rows, scales, work, &work_count, &info);
    blas_leave();
    return context_poll(scratch->context);
}

PCA_STEPS(CPU_STEP)

const pca_ops cpu_pca_ops = {.panel_cells = 1 << 23,
                             .draft_type = GRAPH_FLOAT32,
                             .draft_rounding = 3e-8,
                             .begin = begin,
                             .multiply = multiply,
                             .multiply_sparse = multiply_sparse,
                             .square_sparse = square_sparse,
                             .diagonalize = diagonalize,
                             .divide_by_factor = divide_by_factor,
                             .reflect = reflect,
                             PCA_STEPS(STEP_ENTRY)};
