/* Transposes with cuSPARSE. It is loaded on first use, since linking it would cost every process
 * its start-up time and memory. Where it is absent, the driver sorts instead. */
#include "cuda/sparse/ops.h"
#include "graph/runtime/loading.h"
#include "graph/sparse/thresholds.h"

#include <cusparse.h>
#include <stdlib.h>

#define CUSPARSE_FUNCTIONS(X)                                                                      \
    X(cusparseCreate)                                                                              \
    X(cusparseDestroy)                                                                             \
    X(cusparseSetStream)                                                                           \
    X(cusparseGetErrorString)                                                                      \
    X(cusparseCsr2cscEx2_bufferSize)                                                               \
    X(cusparseCsr2cscEx2)

typedef struct cusparse_state {
    cusparseHandle_t handle;
#define X(name) __typeof__(name) *(name);
    CUSPARSE_FUNCTIONS(X)
#undef X
} cusparse_state;

static void close_cusparse(gpu *device) {
    device->cusparse->cusparseDestroy(device->cusparse->handle);
    free(device->cusparse);
}

/* Leaves `device->cusparse` NULL if cuSPARSE cannot be loaded. The library is never unloaded. */
static void open_cusparse(gpu *device) {
    void *library = dlopen(LIBRARY_FILE("cusparse", CUSPARSE_VER_MAJOR), RTLD_NOW | RTLD_LOCAL);
    cusparse_state *state = library ? calloc(1, sizeof *state) : NULL;
    bool ready = state != NULL;
#define X(name) ready = ready && find_function(library, #name, &state->name);
    CUSPARSE_FUNCTIONS(X)
#undef X
    if (ready && state->cusparseCreate(&state->handle) == CUSPARSE_STATUS_SUCCESS) {
        device->cusparse = state;
        device->close_cusparse = close_cusparse;
    } else {
        free(state);
    }
}

static graph_status check(graph_context *context, cusparseStatus_t status) {
    if (status != CUSPARSE_STATUS_SUCCESS) {
        return FAIL(context, GRAPH_ERROR_DEVICE,
                    "cuSPARSE cannot transpose: %s; the device cpu gives the same result",
                    context->gpu->cusparse->cusparseGetErrorString(status));
    }
    return GRAPH_OK;
}

static graph_status convert_offsets(scope *scratch, const void *from, graph_type from_type,
                                    void *to, graph_type to_type, int64_t rows) {
    graph_array source = graph_array_vector(from, rows + 1, from_type, scratch->context->device);
    graph_array target = graph_array_vector(to, rows + 1, to_type, scratch->context->device);
    int64_t misfit = NOWHERE; /* there is none, as the entries are below 2^31 */
    return cuda_convert(scratch, &source, &target, &misfit);
}

static graph_status run_cusparse(scope *scratch, const csr_view *matrix, const int32_t *offsets,
                                 const csr_view *out, int32_t *out_offsets) {
    graph_context *context = scratch->context;
    const cusparse_state *api = context->gpu->cusparse;
    TRY(check(context, api->cusparseSetStream(api->handle, context->gpu->stream)));
    /* cuSPARSE needs pointers to values even if it is to move none. */
    const void *values = matrix->values ? (void *)matrix->values : (void *)matrix->indices;
    void *out_values = out->values ? (void *)out->values : (void *)out->indices;
    cusparseAction_t action = matrix->values ? CUSPARSE_ACTION_NUMERIC : CUSPARSE_ACTION_SYMBOLIC;
#define ARGUMENTS                                                                                  \
    api->handle, (int)matrix->rows, (int)matrix->cols, (int)matrix->entries, values, offsets,      \
        matrix->indices, out_values, out_offsets, out->indices, CUDA_R_32F, action,                \
        CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_CSR2CSC_ALG1
    size_t bytes = 0;
    TRY(check(context, api->cusparseCsr2cscEx2_bufferSize(ARGUMENTS, &bytes)));
    char *work = NULL;
    TRY(NEW(scratch, &work, (int64_t)bytes));
    TRY(check(context, api->cusparseCsr2cscEx2(ARGUMENTS, work)));
#undef ARGUMENTS
    return launch_check(context, "csr2csc", cudaSuccess);
}

graph_status cuda_transpose(scope *scratch, scope *keep, const csr_view *matrix, csr_view *out) {
    graph_context *context = scratch->context;
    int64_t largest = max64(matrix->entries, max64(matrix->rows, matrix->cols) + 1);
    if (matrix->entries == 0 || largest > THRESHOLD(context, cusparse_entries)) {
        return GRAPH_OK;
    }
    if (!context->gpu->cusparse) {
        open_cusparse(context->gpu);
    }
    if (!context->gpu->cusparse) {
        return GRAPH_OK;
    }
    *out = (csr_view){.rows = matrix->cols, .cols = matrix->rows, .entries = matrix->entries};
    TRY(csr_allocate(keep, out, matrix->values != NULL));
    int32_t *offsets = NULL;
    int32_t *out_offsets = NULL;
    TRY(NEW(scratch, &offsets, matrix->rows + 1));
    TRY(NEW(scratch, &out_offsets, out->rows + 1));
    TRY(convert_offsets(scratch, matrix->offsets, GRAPH_INT64, offsets, GRAPH_INT32, matrix->rows));
    TRY(run_cusparse(scratch, matrix, offsets, out, out_offsets));
    return convert_offsets(scratch, out_offsets, GRAPH_INT32, out->offsets, GRAPH_INT64, out->rows);
}
