/* PCA's linear algebra on the GPU. cuBLAS and cuSOLVER are loaded on first use, run on the
 * context's stream, and get their workspace from our allocator. Both are column-major, so they see
 * the transpose of each of our matrices, and our lower triangle is their upper one. */
#include "cuda/pca/kernels.h"
#include "cuda/runtime/launch.h"
#include "graph/pca/ops.h"
#include "graph/runtime/loading.h"

#include <cublas_v2.h>
#include <cusolverDn.h>
#include <stdlib.h>

#define CUBLAS_FUNCTIONS(X)                                                                        \
    X(cublasCreate_v2)                                                                             \
    X(cublasDestroy_v2)                                                                            \
    X(cublasSetStream_v2)                                                                          \
    X(cublasSetWorkspace_v2)                                                                       \
    X(cublasGetStatusString)                                                                       \
    X(cublasGemmEx)                                                                                \
    X(cublasDgemm_v2)                                                                              \
    X(cublasDsyrk_v2)                                                                              \
    X(cublasDtrsm_v2)

#define CUSOLVER_FUNCTIONS(X)                                                                      \
    X(cusolverDnCreate)                                                                            \
    X(cusolverDnDestroy)                                                                           \
    X(cusolverDnSetStream)                                                                         \
    X(cusolverDnDsyevd_bufferSize)                                                                 \
    X(cusolverDnDsyevd)                                                                            \
    X(cusolverDnDpotrf_bufferSize)                                                                 \
    X(cusolverDnDpotrf)                                                                            \
    X(cusolverDnDgeqrf_bufferSize)                                                                 \
    X(cusolverDnDgeqrf)                                                                            \
    X(cusolverDnDorgqr_bufferSize)                                                                 \
    X(cusolverDnDorgqr)

enum {
    /* Below this order, syrk has too few tiles to fill a GPU. gemm is faster there, because it also
     * splits the inner dimension. */
    MIN_SYRK_ORDER = 1024
};

typedef struct algebra_state {
    cublasHandle_t blas;
    cusolverDnHandle_t solver; /* NULL until a fit needs it */
#define X(name) __typeof__(name) *(name);
    CUBLAS_FUNCTIONS(X)
    CUSOLVER_FUNCTIONS(X)
#undef X
} algebra_state;

static graph_status check_blas(graph_context *context, cublasStatus_t status) {
    if (status == CUBLAS_STATUS_SUCCESS) {
        return GRAPH_OK;
    }
    cudaGetLastError(); /* clears the error, so that no later call reports it */
    return FAIL(context,
                status == CUBLAS_STATUS_ALLOC_FAILED ? GRAPH_ERROR_MEMORY : GRAPH_ERROR_DEVICE,
                "cuBLAS failed: %s; free some of the GPU's memory, or use the device cpu",
                context->gpu->algebra->cublasGetStatusString(status));
}

static graph_status check_solver(graph_context *context, cusolverStatus_t status) {
    if (status == CUSOLVER_STATUS_SUCCESS) {
        return GRAPH_OK;
    }
    cudaGetLastError();
    return FAIL(context,
                status == CUSOLVER_STATUS_ALLOC_FAILED ? GRAPH_ERROR_MEMORY : GRAPH_ERROR_DEVICE,
                "cuSOLVER failed with the status %d; ask for fewer components, or use the device "
                "cpu",
                (int)status);
}

static graph_status cannot_load(graph_context *context) {
    const char *cause = dlerror();
    return FAIL(context, GRAPH_ERROR_UNSUPPORTED,
                "PCA on a GPU needs cuBLAS and cuSOLVER (%s); put the CUDA toolkit's libraries on "
                "LD_LIBRARY_PATH, install the Python package's extra [cuda], or use the device cpu",
                cause ? cause : "a function is missing");
}

/* The libraries are never unloaded. */
static void *load_cublas(void) {
    return dlopen(LIBRARY_FILE("cublas", CUBLAS_VER_MAJOR), RTLD_NOW | RTLD_LOCAL);
}

static void *load_cusolver(void) {
    return dlopen(LIBRARY_FILE("cusolver", CUSOLVER_VER_MAJOR), RTLD_NOW | RTLD_LOCAL);
}

static graph_status load_libraries(graph_context *context) {
    return load_cublas() && load_cusolver() ? GRAPH_OK : cannot_load(context);
}

#define FIND(name) ready = ready && find_function(library, #name, &api->name);

static graph_status open_blas(graph_context *context, algebra_state *api) {
    void *library = load_cublas();
    bool ready = library != NULL;
    CUBLAS_FUNCTIONS(FIND)
    cublasHandle_t handle = NULL;
    TRY(ready ? check_blas(context, api->cublasCreate_v2(&handle)) : cannot_load(context));
    api->blas = handle;
    return GRAPH_OK;
}

static graph_status open_solver(graph_context *context, algebra_state *api) {
    void *library = load_cusolver();
    bool ready = library != NULL;
    CUSOLVER_FUNCTIONS(FIND)
    cusolverDnHandle_t handle = NULL;
    TRY(ready ? check_solver(context, api->cusolverDnCreate(&handle)) : cannot_load(context));
    api->solver = handle;
    return GRAPH_OK;
}

static void close_algebra(gpu *device) {
    algebra_state *api = device->algebra;
    if (api && api->solver) {
        api->cusolverDnDestroy(api->solver);
    }
    if (api && api->blas) {
        api->cublasDestroy_v2(api->blas);
    }
    free(api);
}

/* Setting the stream also makes cuBLAS forget the previous call's workspace. */
static graph_status begin(scope *scratch, int64_t bytes) {
    graph_context *context = scratch->context;
    gpu *device = context->gpu;
    device->close_algebra = close_algebra;
    device->algebra = device->algebra ? device->algebra : calloc(1, sizeof *device->algebra);
    algebra_state *api = device->algebra;
    if (!api) {
        return FAIL(context, GRAPH_ERROR_MEMORY, "out of memory on the host; free some");
    }
    TRY(api->blas ? GRAPH_OK : open_blas(context, api));
    TRY(check_blas(context, api->cublasSetStream_v2(api->blas, device->stream)));
    char *work = NULL;
    TRY(NEW(scratch, &work, bytes));
    return check_blas(context, api->cublasSetWorkspace_v2(api->blas, work, (size_t)bytes));
}

static cublasOperation_t transpose_flag(const graph_array *view) {
    return is_row_major(view) ? CUBLAS_OP_N : CUBLAS_OP_T;
}

/* cuBLAS is column-major, so it is asked for out' = right' * left'. */
static cublasStatus_t start_product(const algebra_state *api, const matrix_product *product) {
    const graph_array *left = &product->left;
    const graph_array *right = &product->right;
    const graph_array *out = &product->out;
    int rows = (int)out->rows;
    int cols = (int)out->cols;
    int terms = (int)left->cols;
    if (out->type == GRAPH_FLOAT32) {
        float alpha = (float)product->alpha;
        float beta = (float)product->beta;
        return api->cublasGemmEx(api->blas, transpose_flag(right), transpose_flag(left), cols, rows,
                                 terms, &alpha, right->data, CUDA_R_16F, leading_dimension(right),
                                 left->data, CUDA_R_16F, leading_dimension(left), &beta, out->data,
                                 CUDA_R_32F, (int)out->row_stride, CUBLAS_COMPUTE_32F,
                                 CUBLAS_GEMM_DEFAULT);
    }
    if (product->is_gram && rows >= MIN_SYRK_ORDER) {
        return api->cublasDsyrk_v2(api->blas, CUBLAS_FILL_MODE_UPPER, transpose_flag(right), rows,
                                   terms, &product->alpha, right->data, leading_dimension(right),
                                   &product->beta, out->data, (int)out->row_stride);
    }
    return api->cublasDgemm_v2(api->blas, transpose_flag(right), transpose_flag(left), cols, rows,
                               terms, &product->alpha, right->data, leading_dimension(right),
                               left->data, leading_dimension(left), &product->beta, out->data,
                               (int)out->row_stride);
}

static graph_status multiply(scope *scratch, const matrix_product *product) {
    graph_context *context = scratch->context;
    TRY(check_blas(context, start_product(context->gpu->algebra, product)));
    return launch_check(context, "gemm", cudaSuccess);
}

static graph_status sum_sparse_column(graph_context *context, const moments_job *job,
                                      int64_t cols) {
    return LAUNCH(context, &sum_sparse_column_kernel, cols, job);
}

/* NOLINTBEGIN(readability-non-const-parameter): the kernels write there. */
static graph_status multiply_sparse(graph_context *context, const shifted_csr *matrix,
                                    const double *dense, int64_t width, double *out) {
    sparse_product_args args = {*matrix, dense, width, out};
    const kernel *chosen = width == 1 ? &multiply_sparse_vector_kernel : &multiply_sparse_kernel;
    return LAUNCH(context, chosen, matrix->csr.rows * width, &args);
}

static graph_status sparse_gram(scope *scratch, const shifted_csr *matrix,
                                const shifted_csr *transpose, double *gram) {
    graph_context *context = scratch->context;
    int64_t order = matrix->csr.cols;
    sparse_gram_args args = {*matrix, *transpose, NULL, gram};
    TRY(NEW(scratch, &args.scales, order));
    TRY(LAUNCH(context, &scale_gram_columns_kernel, order, &args));
    TRY(LAUNCH(context, &add_gram_pairs_kernel, matrix->csr.rows, &args));
    return LAUNCH(context, &unscale_gram_kernel, order * order, &args);
}
/* NOLINTEND(readability-non-const-parameter) */

/* The device memory that one call of cuSOLVER needs. */
typedef struct workspace {
    int count;
    double *work;
    int *info;
} workspace;

static graph_status ready_solver(graph_context *context) {
    algebra_state *api = context->gpu->algebra;
    TRY(api->solver ? GRAPH_OK : open_solver(context, api));
    return check_solver(context, api->cusolverDnSetStream(api->solver, context->gpu->stream));
}

/* `query` is the status of the _bufferSize call that set `room->count`. */
static graph_status new_workspace(scope *scratch, cusolverStatus_t query, workspace *room) {
    TRY(check_solver(scratch->context, query));
    /* syevd reads parts of its workspace before it writes them. */
    TRY(NEW_ZEROED(scratch, &room->work, room->count));
    return NEW_ZEROED(scratch, &room->info, 1);
}

static graph_status finish_solver(scope *scratch, const char *name, cusolverStatus_t status,
                                  const workspace *room, bool *succeeded) {
    graph_context *context = scratch->context;
    TRY(check_solver(context, status));
    TRY(launch_check(context, name, cudaSuccess));
    int info = 0;
    TRY(DOWNLOAD(context, &info, room->info));
    scope_free(scratch, room->work);
    *succeeded = info == 0;
    return info < 0 ? check_solver(context, CUSOLVER_STATUS_INVALID_VALUE) : GRAPH_OK;
}

static graph_status diagonalize(scope *scratch, double *elements, int64_t order, double *values,
                                bool *converged) {
    const algebra_state *api = scratch->context->gpu->algebra;
    workspace room = {0};
    TRY(ready_solver(scratch->context));
#define ARGUMENTS                                                                                  \
    api->solver, CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_UPPER, (int)order, elements,           \
        (int)order, values
    TRY(new_workspace(scratch, api->cusolverDnDsyevd_bufferSize(ARGUMENTS, &room.count), &room));
    cusolverStatus_t status = api->cusolverDnDsyevd(ARGUMENTS, room.work, room.count, room.info);
#undef ARGUMENTS
    return finish_solver(scratch, "syevd", status, &room, converged);
}

static graph_status cholesky_qr(scope *scratch, double *gram, const graph_array *vectors,
                                bool *factored) {
    graph_context *context = scratch->context;
    const algebra_state *api = context->gpu->algebra;
    int width = (int)vectors->cols;
    workspace room = {0};
    TRY(ready_solver(context));
#define ARGUMENTS api->solver, CUBLAS_FILL_MODE_UPPER, width, gram, width
    TRY(new_workspace(scratch, api->cusolverDnDpotrf_bufferSize(ARGUMENTS, &room.count), &room));
    cusolverStatus_t status = api->cusolverDnDpotrf(ARGUMENTS, room.work, room.count, room.info);
#undef ARGUMENTS
    TRY(finish_solver(scratch, "potrf", status, &room, factored));
    /* A NaN does not always set `info`, but it always spreads to the last pivot. */
    double last_pivot = 0;
    TRY(DOWNLOAD(context, &last_pivot, gram + vectors->cols * vectors->cols - 1));
    *factored = *factored && isnormal(last_pivot);
    if (!*factored) {
        return GRAPH_OK;
    }
    const double one = 1;
    TRY(check_blas(context,
                   api->cublasDtrsm_v2(api->blas, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_UPPER,
                                       CUBLAS_OP_T, CUBLAS_DIAG_NON_UNIT, width, (int)vectors->rows,
                                       &one, gram, width, vectors->data, width)));
    return launch_check(context, "trsm", cudaSuccess);
}

static graph_status householder_qr(scope *scratch, double *vectors, int64_t length, int64_t count) {
    const algebra_state *api = scratch->context->gpu->algebra;
    int rows = (int)length;
    int cols = (int)count;
    workspace room = {0};
    double *scales = NULL;
    bool succeeded = false; /* only a wrong argument fails these, and that is an error already */
    TRY(ready_solver(scratch->context));
    TRY(NEW(scratch, &scales, count));
#define ARGUMENTS api->solver, rows, cols, vectors, rows
    TRY(new_workspace(scratch, api->cusolverDnDgeqrf_bufferSize(ARGUMENTS, &room.count), &room));
    cusolverStatus_t status =
        api->cusolverDnDgeqrf(ARGUMENTS, scales, room.work, room.count, room.info);
#undef ARGUMENTS
    TRY(finish_solver(scratch, "geqrf", status, &room, &succeeded));
#define ARGUMENTS api->solver, rows, cols, cols, vectors, rows, scales
    TRY(new_workspace(scratch, api->cusolverDnDorgqr_bufferSize(ARGUMENTS, &room.count), &room));
    status = api->cusolverDnDorgqr(ARGUMENTS, room.work, room.count, room.info);
#undef ARGUMENTS
    return finish_solver(scratch, "orgqr", status, &room, &succeeded);
}

PCA_STEPS(CUDA_STEP)

const pca_ops cuda_pca_ops = {.panel_elements = 1 << 25,
                              .low_precision_type = GRAPH_FLOAT16,
                              .low_precision_error = 2e-4,
                              .load_libraries = load_libraries,
                              .begin = begin,
                              .sum_sparse_column = sum_sparse_column,
                              .multiply = multiply,
                              .multiply_sparse = multiply_sparse,
                              .sparse_gram = sparse_gram,
                              .diagonalize = diagonalize,
                              .cholesky_qr = cholesky_qr,
                              .householder_qr = householder_qr,
                              PCA_STEPS(STEP_ENTRY)};

const kernel *const pca_kernels[] = {PCA_KERNELS(KERNEL_ENTRY) PCA_STEPS(STEP_KERNEL_ENTRY) NULL};
