/* The public calls that make a CSR, from a caller's arrays or from another CSR, and read it. */
#include "graph/runtime/array_transfer.h"
#include "graph/sparse/ops.h"
#include "graph/sparse/sparse_store.h"

graph_status csr_new(call *frame, graph_csr **out) {
    TRY(NEW_RESULT(frame, out));
    (*out)->device = frame->context->device;
    return GRAPH_OK;
}

graph_status csr_check(graph_context *context, const graph_csr *csr) {
    REQUIRE(context, csr);
    return store_check_device(context, csr->device);
}

graph_status csr_check_graph(graph_context *context, const graph_csr *graph) {
    REQUIRE(context, graph);
    TRY(store_check_device(context, graph->device));
    if (graph->view.rows != graph->view.cols) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "the matrix is %lld x %lld; a graph needs a square one",
                    (long long)graph->view.rows, (long long)graph->view.cols);
    }
    return GRAPH_OK;
}

static graph_status import_offsets(scope *keep, scope *scratch, const graph_array *offsets,
                                   bool borrow, csr_view *matrix) {
    graph_context *context = keep->context;
    TRY(array_check_vector(context, offsets, matrix->rows + 1, "offsets"));
    TRY(array_import(keep, offsets, GRAPH_INT64, borrow, "offsets", &matrix->offsets));
    int64_t first = NOWHERE;
    TRY(context->backend->sparse->find_bad_offset(scratch, matrix, &first));
    if (first != NOWHERE) {
        return FAIL(context, GRAPH_ERROR_DATA,
                    "element %lld of `offsets` is wrong; offsets start at 0, never fall, and end "
                    "at the number of indices, %lld",
                    (long long)first, (long long)matrix->entries);
    }
    return GRAPH_OK;
}

static graph_status require_canonical(scope *scratch, const csr_view *matrix) {
    int64_t row = NOWHERE;
    TRY(scratch->context->backend->sparse->find_noncanonical_row(scratch, matrix, &row));
    if (row != NOWHERE) {
        return FAIL(
            scratch->context, GRAPH_ERROR_DATA,
            "row %lld is unsorted or has a duplicate; graph_csr_create tidies such a matrix",
            (long long)row);
    }
    return GRAPH_OK;
}

graph_status csr_canonicalize(scope *keep, scope *scratch, csr_view *matrix) {
    int64_t row = NOWHERE;
    TRY(keep->context->backend->sparse->find_noncanonical_row(scratch, matrix, &row));
    if (row == NOWHERE) {
        return GRAPH_OK;
    }
    csr_view old = *matrix;
    TRY(csr_reassemble(keep, &old, (assembly){0}, matrix));
    scope_free(keep, old.offsets);
    scope_free(keep, old.indices);
    scope_free(keep, old.values);
    return GRAPH_OK;
}

graph_status csr_import(scope *keep, scope *scratch, const graph_array *offsets,
                        const graph_array *indices, const graph_array *values, bool borrow,
                        csr_view *matrix) {
    TRY(array_check_vector(keep->context, indices, -1, "indices"));
    matrix->entries = indices->rows;
    TRY(import_offsets(keep, scratch, offsets, borrow, matrix));
    TRY(store_import_indices(keep, indices, matrix->cols, borrow, "indices", &matrix->indices));
    return store_import_values(keep, values, matrix->entries, borrow, &matrix->values);
}

static graph_status make_csr(call *frame, int64_t rows, int64_t cols, const graph_array *offsets,
                             const graph_array *indices, const graph_array *values, bool borrow) {
    TRY(store_check_shape(frame->context, rows, cols));
    graph_csr *csr = NULL;
    TRY(csr_new(frame, &csr));
    csr->view = (csr_view){.rows = rows, .cols = cols};
    TRY(csr_import(&frame->result, &frame->scratch, offsets, indices, values, borrow, &csr->view));
    return borrow ? require_canonical(&frame->scratch, &csr->view)
                  : csr_canonicalize(&frame->result, &frame->scratch, &csr->view);
}

graph_status graph_csr_create(graph_context *context, int64_t rows, int64_t cols,
                              const graph_array *offsets, const graph_array *indices,
                              const graph_array *values, graph_csr **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, make_csr(&frame, rows, cols, offsets, indices, values, false));
}

graph_status graph_csr_wrap(graph_context *context, int64_t rows, int64_t cols,
                            const graph_array *offsets, const graph_array *indices,
                            const graph_array *values, graph_csr **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, make_csr(&frame, rows, cols, offsets, indices, values, true));
}

static graph_status transpose(call *frame, const graph_csr *csr) {
    TRY(csr_check(frame->context, csr));
    graph_csr *result = NULL;
    TRY(csr_new(frame, &result));
    result->holds_distances = csr->holds_distances;
    return csr_transpose(&frame->result, &csr->view, &result->view);
}

graph_status graph_csr_transpose(graph_context *context, const graph_csr *csr, graph_csr **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, transpose(&frame, csr));
}

graph_status check_merge(graph_context *context, graph_merge merge) {
    if ((unsigned)merge > GRAPH_MERGE_MUTUAL) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "there is no merge %d; give a graph_merge",
                    (int)merge);
    }
    return GRAPH_OK;
}

static graph_status symmetrize(call *frame, const graph_csr *csr, graph_merge merge) {
    REQUIRE(frame->context, csr);
    TRY(csr_check_graph(frame->context, csr));
    TRY(check_merge(frame->context, merge));
    graph_csr *result = NULL;
    TRY(csr_new(frame, &result));
    result->holds_distances = csr->holds_distances;
    result->undirected = true;
    result->symmetry = SYMMETRY_YES;
    csr_view *view = &result->view;
    if (csr->undirected) {
        *view = csr->view;
        return csr_copy(&frame->result, view);
    }
    return csr_reassemble(&frame->result, &csr->view, (assembly){.mirror = true, .merge = merge},
                          view);
}

graph_status graph_csr_symmetrize(graph_context *context, const graph_csr *csr, graph_merge merge,
                                  graph_csr **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, symmetrize(&frame, csr, merge));
}

void graph_csr_destroy(graph_csr *csr) {
    if (csr) {
        scope_close(&csr->memory);
    }
}

int64_t graph_csr_rows(const graph_csr *csr) {
    return csr ? csr->view.rows : 0;
}

int64_t graph_csr_cols(const graph_csr *csr) {
    return csr ? csr->view.cols : 0;
}

int64_t graph_csr_entries(const graph_csr *csr) {
    return csr ? csr->view.entries : 0;
}

bool graph_csr_holds_distances(const graph_csr *csr) {
    return csr && csr->holds_distances;
}

void graph_csr_mark_distances(graph_csr *csr) {
    if (csr) {
        csr->holds_distances = true;
    }
}

graph_array graph_csr_offsets(const graph_csr *csr) {
    return csr ? array_view(csr->view.offsets, csr->view.rows + 1, GRAPH_INT64, csr->device)
               : (graph_array){0};
}

graph_array graph_csr_indices(const graph_csr *csr) {
    return csr ? array_view(csr->view.indices, csr->view.entries, GRAPH_INT32, csr->device)
               : (graph_array){0};
}

graph_array graph_csr_values(const graph_csr *csr) {
    return csr ? array_view(csr->view.values, csr->view.entries, GRAPH_FLOAT32, csr->device)
               : (graph_array){0};
}
