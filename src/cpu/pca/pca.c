/* PCA's linear algebra on the CPU. A product is split into tasks by its shape alone, and each task
 * is one single-threaded call of OpenBLAS, so the bits do not depend on the number of threads. */
#include "cpu/pca/ops.h"
#include "cpu/primitives/blas.h"

enum {
    /* The side of a task's output. OpenBLAS copies both factors, which at this size costs a few
     * percent of the task's time. */
    TILE = 512,
    /* With fewer tiles, the inner dimension is split too, into parts of at least PART_TERMS. */
    ENOUGH_TASKS = 16,
    PART_TERMS = 1024,
    /* This many multiplications cost about as much as one item of work for context_threads. */
    TERMS_PER_ITEM = 64,
    /* The columns of workspace for LAPACK's blocked QR. */
    QR_BLOCK = 64,
    /* The workspace of syevr for each row: enough for its blocked form, and the integers it asks
     * for. */
    SYEVR_DOUBLES = 128,
    SYEVR_INTEGERS = 10
};

static graph_status load_libraries(graph_context *context) {
    if (!blas_load()) {
        return FAIL(context, GRAPH_ERROR_UNSUPPORTED,
                    "PCA on the CPU needs libopenblas.so.0 with LAPACK, which cannot be loaded; "
                    "install OpenBLAS (the package libopenblas0)");
    }
    return GRAPH_OK;
}

static graph_status begin(scope *scratch, int64_t bytes) {
    (void)bytes;
    return load_libraries(scratch->context);
}

int cpu_blas_threads(const graph_context *context, int64_t tasks, double terms) {
    int threads = context_threads(context, (int64_t)fmin(terms / TERMS_PER_ITEM, INT32_MAX));
    return (int)min64(min64(blas_most_callers(), tasks), threads);
}

static enum CBLAS_TRANSPOSE transpose_flag(const graph_array *view) {
    return is_row_major(view) ? CblasNoTrans : CblasTrans;
}

void cpu_call_blas(const matrix_product *whole, const matrix_product *task) {
    int rows = (int)task->out.rows;
    int terms = (int)task->left.cols;
#define GRAM(type)                                                                                 \
    CblasRowMajor, CblasLower, transpose_flag(&whole->left), rows, terms, (type)task->alpha,       \
        task->left.data, leading_dimension(&whole->left), (type)task->beta, task->out.data,        \
        (int)task->out.row_stride
#define GENERAL(type)                                                                              \
    CblasRowMajor, transpose_flag(&whole->left), transpose_flag(&whole->right), rows,              \
        (int)task->out.cols, terms, (type)task->alpha, task->left.data,                            \
        leading_dimension(&whole->left), task->right.data, leading_dimension(&whole->right),       \
        (type)task->beta, task->out.data, (int)task->out.row_stride
    if (task->out.type == GRAPH_FLOAT64) {
        task->is_gram ? blas.cblas_dsyrk(GRAM(double)) : blas.cblas_dgemm(GENERAL(double));
    } else {
        task->is_gram ? blas.cblas_ssyrk(GRAM(float)) : blas.cblas_sgemm(GENERAL(float));
    }
#undef GRAM
#undef GENERAL
}

typedef struct tiling {
    int64_t down; /* the tiles down and across the output */
    int64_t across;
    int64_t parts; /* of the inner dimension */
    char *partial; /* a packed result for each part after the first */
} tiling;

/* The SIMD-aligned start of range `at`, when `count` is split into `tasks` nearly equal ranges. */
static int64_t range_start(int64_t count, int64_t tasks, int64_t at) {
    return min64(count, round_up(count * at / tasks, SIMD_DOUBLES));
}

static void *partial_result(const graph_array *out, const tiling *cut, int64_t part) {
    return cut->partial + (part - 1) * out->rows * out->cols * (int64_t)graph_type_size(out->type);
}

static void multiply_tile(const matrix_product *whole, const tiling *cut, int64_t index) {
    int64_t part = index / (cut->down * cut->across);
    int64_t down = index / cut->across % cut->down;
    int64_t across = index % cut->across;
    if (whole->is_gram && across > down) {
        return;
    }
    matrix_product task = *whole;
    graph_array out = whole->out;
    if (part > 0) {
        out.data = partial_result(&out, cut, part);
        out.row_stride = out.cols;
        task.beta = 0;
    }
    int64_t row = range_start(out.rows, cut->down, down);
    int64_t rows = range_start(out.rows, cut->down, down + 1) - row;
    int64_t col = range_start(out.cols, cut->across, across);
    int64_t cols = range_start(out.cols, cut->across, across + 1) - col;
    int64_t term = range_start(whole->left.cols, cut->parts, part);
    int64_t terms = range_start(whole->left.cols, cut->parts, part + 1) - term;
    task.left = submatrix(whole->left, row, rows, term, terms);
    task.right = submatrix(whole->right, term, terms, col, cols);
    task.out = submatrix(out, row, rows, col, cols);
    task.is_gram = whole->is_gram && across == down;
    cpu_call_blas(whole, &task);
}

static void add_parts(const graph_context *context, const matrix_product *whole,
                      const tiling *cut) {
    const graph_array *out = &whole->out;
    int threads = context_threads(context, out->rows * out->cols * cut->parts);
#pragma omp parallel for num_threads(threads) ROW_SCHEDULE(out->rows, threads)
    for (int64_t row = 0; row < out->rows; row++) {
        int64_t start = row * out->row_stride;
        int64_t cols = whole->is_gram ? row + 1 : out->cols;
        for (int64_t part = 1; part < cut->parts; part++) {
            const void *terms = partial_result(out, cut, part);
            for (int64_t col = 0; col < cols && out->type == GRAPH_FLOAT64; col++) {
                ((double *)out->data)[start + col] +=
                    ((const double *)terms)[row * out->cols + col];
            }
            for (int64_t col = 0; col < cols && out->type == GRAPH_FLOAT32; col++) {
                ((float *)out->data)[start + col] += ((const float *)terms)[row * out->cols + col];
            }
        }
    }
}

static graph_status multiply(scope *scratch, const matrix_product *product) {
    graph_context *context = scratch->context;
    const graph_array *out = &product->out;
    tiling cut = {divide_up(out->rows, TILE), divide_up(out->cols, TILE), 1, NULL};
    cut.parts =
        max64(1, min64(ENOUGH_TASKS / (cut.down * cut.across), product->left.cols / PART_TERMS));
    if (cut.parts > 1) {
        TRY(scope_new(scratch, &cut.partial, (cut.parts - 1) * out->rows * out->cols,
                      graph_type_size(out->type)));
    }
    int64_t tasks = cut.down * cut.across * cut.parts;
    double terms = (double)(out->rows * out->cols) * (double)product->left.cols;
    int threads = cpu_blas_threads(context, tasks, terms);
    blas_enter();
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (int64_t index = 0; index < tasks; index++) {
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

static void sparse_gram_row(const shifted_csr *matrix, const shifted_csr *transpose, int64_t col,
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

static graph_status sparse_gram(scope *scratch, const shifted_csr *matrix,
                                const shifted_csr *transpose, double *gram) {
    graph_context *context = scratch->context;
    int64_t order = matrix->csr.cols;
#pragma omp parallel for num_threads(context_threads(context, matrix->csr.entries))                \
    schedule(dynamic)
    for (int64_t col = 0; col < order; col++) {
        if (!context_cancelled(context)) {
            sparse_gram_row(matrix, transpose, col, gram + col * order);
        }
    }
    return context_poll(context);
}

/* LAPACK is column-major, so our lower triangle is its upper one. */
static graph_status diagonalize(scope *scratch, double *elements, int64_t order, double *values,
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
    blas.dsyevd("V", "U", &size, elements, &size, values, work, &work_count, integers,
                &integer_count, &info, 1, 1);
    blas_leave();
    *converged = info == 0;
    return context_poll(scratch->context);
}

/* Bisection can lose eigenvalues that are equal, so LAPACK gets a copy of the matrix. */
static graph_status diagonalize_least(scope *scratch, double *elements, int64_t order,
                                      int64_t wanted, double *values, bool *converged) {
    int size = (int)order;
    int first = 1;
    int last = (int)wanted;
    int work_count = SYEVR_DOUBLES * size;
    int integer_count = SYEVR_INTEGERS * size;
    double *copy = NULL;
    double *vectors = NULL;
    double *work = NULL;
    int *integers = NULL;
    TRY(NEW(scratch, &copy, order * order));
    TRY(NEW(scratch, &vectors, order * wanted));
    TRY(NEW(scratch, &work, work_count));
    TRY(NEW(scratch, &integers, integer_count + 2 * order));
    memcpy(copy, elements, (size_t)(order * order) * sizeof *copy);
    double zero = 0;
    int found = 0;
    int info = 0;
    blas_enter();
    blas.dsyevr("V", "I", "U", &size, copy, &size, &zero, &zero, &first, &last, &zero, &found,
                values, vectors, &size, integers + integer_count, work, &work_count, integers,
                &integer_count, &info, 1, 1, 1);
    blas_leave();
    *converged = info == 0 && found == last;
    if (*converged) {
        memcpy(elements, vectors, (size_t)(order * wanted) * sizeof *vectors);
    }
    return context_poll(scratch->context);
}

static graph_status cholesky_qr(scope *scratch, double *gram, const graph_array *vectors,
                                bool *factored) {
    int width = (int)vectors->cols;
    int info = 0;
    int threads = cpu_blas_threads(scratch->context, divide_up(vectors->rows, TILE),
                                   (double)vectors->rows * width * width);
    blas_enter();
    blas.dpotrf("U", &width, gram, &width, &info, 1);
    *factored = info == 0;
#pragma omp parallel for num_threads(threads)
    for (int64_t row = 0; row < (info == 0 ? vectors->rows : 0); row += TILE) {
        blas.cblas_dtrsm(CblasRowMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit,
                         (int)min64(TILE, vectors->rows - row), width, 1, gram, width,
                         (double *)vectors->data + row * width, width);
    }
    blas_leave();
    return context_poll(scratch->context);
}

/* Neither LAPACK call can fail, given valid sizes. */
static graph_status householder_qr(scope *scratch, double *vectors, int64_t length, int64_t count) {
    int rows = (int)length;
    int cols = (int)count;
    int work_count = cols * QR_BLOCK;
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

static void sum_sparse_column(const moments_job *job, int64_t col) {
    keep_column_sums(job, col, sum_column_entries(job, col, 0, 1));
}

CPU_STEP(sum_sparse_column, moments_job, ROW_WORK)
PCA_COMMON_STEPS(CPU_STEP)

const pca_ops cpu_pca_ops = {.panel_elements = 1 << 23,
                             .low_precision_type = GRAPH_FLOAT32,
                             .low_precision_error = 3e-8,

                             .load_libraries = load_libraries,
                             .begin = begin,
                             .multiply = multiply,
                             .multiply_sparse = cpu_multiply_sparse,
                             .multiply_thin = cpu_multiply_thin,
                             .multiply_centred = cpu_multiply_centred,
                             .add_gram_parts = cpu_add_gram_parts,
                             .sum_column_part = cpu_sum_column_part,
                             .sum_sparse_column = run_sum_sparse_column,
                             .project_out = cpu_project_out,
                             .sparse_gram = sparse_gram,
                             .diagonalize = diagonalize,
                             .diagonalize_least = diagonalize_least,
                             .cholesky_qr = cholesky_qr,
                             .householder_qr = householder_qr,
                             PCA_COMMON_STEPS(STEP_ENTRY)};
