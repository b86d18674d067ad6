/* Loads the reference module on first use, and hands it validation requests. */
#include "graph/validate/request.h"

#include "graph/runtime/address_space.h"
#include "graph/runtime/array_transfer.h"
#include "graph/sparse/matrix_state.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

/* Written once. The module stays loaded, since GraphBLAS cannot be started twice in a process. */
static struct {
    const reference_module *module;
    char failure[MESSAGE_BYTES / 2];
} loaded;

static void *open_beside_library(void) {
    Dl_info library = {0};
    const char *slash = dladdr(&loaded, &library) ? strrchr(library.dli_fname, '/') : NULL;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s", slash ? (int)(slash + 1 - library.dli_fname) : 0,
             slash ? library.dli_fname : "", REFERENCE_FILE);
    return dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

/* Under a limit on address space, GraphBLAS gets one thread. It may use up the space, and OpenMP
 * would then end the process when it failed to allocate a thread's stack. */
static void load_module(void) {
    void *handle = open_beside_library();
    const reference_module *module = handle ? dlsym(handle, REFERENCE_SYMBOL) : NULL;
    const char *failure = NULL;
    if (!module) {
        failure = dlerror();
    } else if (module->version != REFERENCE_VERSION) {
        failure = REFERENCE_FILE " is from another version of libgraph";
    } else if (module->start(address_space_is_limited()) != REFERENCE_OK) {
        failure = "GraphBLAS did not start";
    } else {
        loaded.module = module;
    }
    snprintf(loaded.failure, sizeof loaded.failure, "%s", failure ? failure : "");
}

static graph_status require_module(graph_context *context) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_module);
    if (!loaded.module) {
        return FAIL(context, GRAPH_ERROR_UNSUPPORTED,
                    "cannot load the reference (%s); install SuiteSparse:GraphBLAS (the package "
                    "libgraphblas-dev) and build libgraph again",
                    loaded.failure);
    }
    return GRAPH_OK;
}

graph_status request_fetch(scope *scratch, const graph_array *array, int64_t count, graph_type type,
                           const char *name, void *pointer) {
    TRY(array_check_vector(scratch->context, array, count, name));
    return array_export(scratch, array, type, name, pointer);
}

graph_status request_fetch_entries(scope *scratch, const graph_array *indices,
                                   const graph_array *values, reference_matrix *out) {
    TRY(request_fetch(scratch, indices, -1, GRAPH_INT32, "indices", &out->col_indices));
    out->entries = indices->rows;
    if (!values || (!values->data && values->rows == 0)) {
        return GRAPH_OK;
    }
    return request_fetch(scratch, values, out->entries, GRAPH_FLOAT32, "values", &out->values);
}

graph_status request_fetch_csr_arrays(scope *scratch, claimed_csr arrays, reference_matrix *out) {
    TRY(request_fetch(scratch, arrays.offsets, -1, GRAPH_INT64, "offsets", &out->offsets));
    out->rows = arrays.offsets->rows - 1;
    return request_fetch_entries(scratch, arrays.indices, arrays.values, out);
}

graph_status request_fetch_csr(scope *scratch, const graph_csr *csr, reference_matrix *out) {
    TRY(csr_check(scratch->context, csr));
    graph_array offsets = graph_csr_offsets(csr);
    graph_array indices = graph_csr_indices(csr);
    graph_array values = graph_csr_values(csr);
    *out = (reference_matrix){.cols = csr->view.cols, .undirected = csr->undirected};
    return request_fetch_csr_arrays(scratch, (claimed_csr){&offsets, &indices, &values}, out);
}

graph_status request_fetch_rows(scope *scratch, const graph_matrix *matrix, const char *name,
                                reference_matrix *out) {
    TRY(matrix_check(scratch->context, matrix, name));
    if (graph_matrix_csr(matrix)) {
        return request_fetch_csr(scratch, graph_matrix_csr(matrix), out);
    }
    graph_array dense = graph_matrix_array(matrix);
    *out = (reference_matrix){dense.rows, dense.cols, .entries = dense.rows * dense.cols};
    return array_export(scratch, &dense, GRAPH_FLOAT64, name, &out->dense);
}

static graph_status judge(graph_context *context, const reference_request *request,
                          graph_validation *report) {
    TRY(context_progress(context, "validate", 0));
    reference_verdict verdict;
    int info = loaded.module->judge(request, &verdict);
    if (info == REFERENCE_OUT_OF_MEMORY) {
        return FAIL(context, GRAPH_ERROR_MEMORY,
                    "the reference ran out of host memory; free some, or validate a smaller input");
    }
    if (info != REFERENCE_OK) {
        return FAIL(context, GRAPH_ERROR_UNSUPPORTED,
                    "GraphBLAS failed with the code %d; use the GraphBLAS that libgraph was built "
                    "with, and do not call GrB_finalize before validating",
                    info);
    }
    TRY(context_progress(context, "validate", 1));
    graph_validation ours = {.checked = verdict.checked,
                             .mismatches = verdict.mismatches,
                             .max_error = verdict.max_error};
    snprintf(ours.first_mismatch, sizeof ours.first_mismatch, "%s", verdict.first_mismatch);
    return sized_struct_reply(context, report, &ours, sizeof ours);
}

/* The report and the module are checked first, so that neither fails after the costly work. */
static graph_status read_and_judge(scope *scratch, request_reader *read, const void *arguments,
                                   graph_validation *report) {
    graph_context *context = scratch->context;
    REQUIRE(context, report);
    graph_validation empty = {0};
    TRY(sized_struct_reply(context, report, &empty, sizeof empty));
    TRY(require_module(context));
    reference_request request = {0};
    TRY(read(scratch, arguments, &request));
    return judge(context, &request, report);
}

graph_status request_validate(graph_context *context, request_reader *read, const void *arguments,
                              graph_validation *report) {
    call frame;
    TRY(call_begin(context, &frame));
    return call_end(&frame, read_and_judge(&frame.scratch, read, arguments, report));
}
