/* The public calls that make and read a COO, and convert it to and from a CSR. */
#include "graph/runtime/array_transfer.h"
#include "graph/sparse/sparse_store.h"

static graph_status coo_new(call *frame, graph_coo **out) {
    TRY(NEW_RESULT(frame, out));
    (*out)->device = frame->context->device;
    return GRAPH_OK;
}

static graph_status make_coo(call *frame, int64_t rows, int64_t cols,
                             const graph_array *row_indices, const graph_array *col_indices,
                             const graph_array *values, bool borrow) {
    graph_coo *coo = NULL;
    TRY(coo_new(frame, &coo));
    scope *owner = borrow ? &frame->result : &frame->scratch;
    coo_view *given = &coo->view;
    TRY(store_check_shape(frame->context, rows, cols));
    TRY(array_check_vector(frame->context, row_indices, -1, "row_indices"));
    TRY(array_check_vector(frame->context, col_indices, row_indices->rows, "col_indices"));
    *given = (coo_view){.rows = rows, .cols = cols, .entries = row_indices->rows};
    TRY(store_import_indices(owner, row_indices, rows, true, "row_indices", &given->row_indices));
    TRY(store_import_indices(owner, col_indices, cols, true, "col_indices", &given->col_indices));
    TRY(store_import_values(owner, values, given->entries, true, &given->values));
    if (borrow) {
        return GRAPH_OK;
    }
    csr_view canonical;
    TRY(csr_assemble(&frame->result, given, (assembly){0}, &canonical));
    scope_move(&frame->result, &frame->scratch, canonical.offsets);
    return csr_as_coo(&frame->result, &canonical, &coo->view);
}

graph_status graph_coo_wrap(graph_context *context, int64_t rows, int64_t cols,
                            const graph_array *row_indices, const graph_array *col_indices,
                            const graph_array *values, graph_coo **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, make_coo(&frame, rows, cols, row_indices, col_indices, values, true));
}

graph_status graph_coo_create(graph_context *context, int64_t rows, int64_t cols,
                              const graph_array *row_indices, const graph_array *col_indices,
                              const graph_array *values, graph_coo **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, make_coo(&frame, rows, cols, row_indices, col_indices, values, false));
}

static graph_status csr_from_coo(call *frame, const graph_coo *coo) {
    REQUIRE(frame->context, coo);
    TRY(store_check_device(frame->context, coo->device));
    graph_csr *csr = NULL;
    TRY(csr_new(frame, &csr));
    return csr_assemble(&frame->result, &coo->view, (assembly){0}, &csr->view);
}

graph_status graph_csr_from_coo(graph_context *context, const graph_coo *coo, graph_csr **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, csr_from_coo(&frame, coo));
}

static graph_status coo_from_csr(call *frame, const graph_csr *csr) {
    TRY(csr_check(frame->context, csr));
    graph_coo *coo = NULL;
    TRY(coo_new(frame, &coo));
    csr_view matrix = csr->view;
    TRY(csr_copy_entries(&frame->result, &matrix));
    return csr_as_coo(&frame->result, &matrix, &coo->view);
}

graph_status graph_coo_from_csr(graph_context *context, const graph_csr *csr, graph_coo **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, coo_from_csr(&frame, csr));
}

void graph_coo_destroy(graph_coo *coo) {
    if (coo) {
        scope_close(&coo->memory);
    }
}

int64_t graph_coo_rows(const graph_coo *coo) {
    return coo ? coo->view.rows : 0;
}

int64_t graph_coo_cols(const graph_coo *coo) {
    return coo ? coo->view.cols : 0;
}

int64_t graph_coo_entries(const graph_coo *coo) {
    return coo ? coo->view.entries : 0;
}

graph_array graph_coo_row_indices(const graph_coo *coo) {
    return coo ? array_view(coo->view.row_indices, coo->view.entries, GRAPH_INT32, coo->device)
               : (graph_array){0};
}

graph_array graph_coo_col_indices(const graph_coo *coo) {
    return coo ? array_view(coo->view.col_indices, coo->view.entries, GRAPH_INT32, coo->device)
               : (graph_array){0};
}

graph_array graph_coo_values(const graph_coo *coo) {
    return coo ? array_view(coo->view.values, coo->view.entries, GRAPH_FLOAT32, coo->device)
               : (graph_array){0};
}
