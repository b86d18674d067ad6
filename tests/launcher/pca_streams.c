/* PCA of 90,000 x 5,000 uniform values, which the caller writes on each kind of stream. */
#include "support/full_size.h"

#include <cuda_runtime_api.h>
#include <math.h>
#include <unistd.h>

enum {
    ROWS = 90000,
    COLS = 5000,
    COMPONENTS = 100
};

static const size_t BYTES = sizeof(float) * ROWS * COLS;

static void *upload_uniform_rows(void) {
    float *cells = malloc(BYTES);
    cr_assert_not_null(cells);
    uint64_t state = 1;
    for (int64_t cell = 0; cell < (int64_t)ROWS * COLS; cell++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        cells[cell] = (float)(state >> 40) * 0x1p-24F;
    }
    void *copy = NULL;
    cr_assert_eq(cudaMalloc(&copy, BYTES), cudaSuccess);
    cr_assert_eq(cudaMemcpy(copy, cells, BYTES, cudaMemcpyHostToDevice), cudaSuccess);
    free(cells);
    return copy;
}

/* By the Marchenko-Pastur law, the first variance is 1.527 times that of a value, and the 100th is
 * 1.463 times. A sample of this size strays from both by about 0.1%. */
static void check_fit(const double *variances, const float *scores) {
    cr_assert_float_eq(12 * variances[0], 1.527, 0.006);
    cr_assert_float_eq(12 * variances[COMPONENTS - 1], 1.463, 0.003);
    double squares[COMPONENTS] = {0};
    for (int64_t cell = 0; cell < (int64_t)ROWS * COMPONENTS; cell++) {
        squares[cell % COMPONENTS] += (double)scores[cell] * scores[cell];
    }
    for (int axis = 0; axis < COMPONENTS; axis++) {
        cr_assert_float_eq(squares[axis] / (ROWS - 1) / variances[axis], 1, 1e-6, "axis %d", axis);
    }
}

static void hold_stream(void *unused) {
    (void)unused;
    usleep(50000);
}

/* The rows are NaN until the stream gets to their copy. The caller frees the scores. */
static float *fit_on(graph_context *context, cudaStream_t stream, const void *values, void *rows) {
    cr_assert_eq(cudaMemsetAsync(rows, 0xff, BYTES, stream), cudaSuccess);
    cr_assert_eq(cudaLaunchHostFunc(stream, hold_stream, NULL), cudaSuccess);
    cr_assert_eq(cudaMemcpyAsync(rows, values, BYTES, cudaMemcpyDeviceToDevice, stream),
                 cudaSuccess);
    ASSERT_OK(context, graph_context_set_stream(context, stream));
    graph_array array = graph_array_matrix(rows, ROWS, COLS, GRAPH_FLOAT32, GRAPH_CUDA(0));
    graph_matrix *matrix = NULL;
    graph_pca *model = NULL;
    graph_matrix *scores = NULL;
    ASSERT_OK(context, graph_matrix_wrap_array(context, &array, &matrix));
    ASSERT_OK(context, graph_pca_fit(context, matrix, COMPONENTS, NULL, &model));
    ASSERT_OK(context, graph_pca_transform(context, model, matrix, &scores));
    float *cells = calloc((size_t)ROWS * COMPONENTS, sizeof *cells);
    graph_array from = graph_matrix_array(scores);
    graph_array to = graph_array_matrix(cells, ROWS, COMPONENTS, GRAPH_FLOAT32, GRAPH_HOST);
    ASSERT_OK(context, graph_array_copy(context, &from, &to));
    check_fit(graph_pca_variances(model).data, cells);
    graph_matrix_destroy(scores);
    graph_pca_destroy(model);
    graph_matrix_destroy(matrix);
    return cells;
}

static void fit_on_each_stream(graph_context *context) {
    void *values = upload_uniform_rows();
    void *rows = NULL;
    cudaStream_t own = NULL;
    cr_assert_eq(cudaMalloc(&rows, BYTES), cudaSuccess);
    cr_assert_eq(cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking), cudaSuccess);
    float *first = fit_on(context, NULL, values, rows);
    cudaStream_t others[] = {cudaStreamPerThread, own};
    for (int at = 0; at < 2; at++) {
        float *scores = fit_on(context, others[at], values, rows);
        cr_assert_arr_eq(scores, first, sizeof *scores * ROWS * COMPONENTS);
        free(scores);
    }
    free(first);
    cudaStreamDestroy(own);
    cudaFree(rows);
    cudaFree(values);
}

FULL_SIZE_TEST(cuda, large_pca_streams, default_per_thread_and_the_callers, fit_on_each_stream)
