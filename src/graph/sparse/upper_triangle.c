/* Keeps the entries on and above the diagonal, by compacting a copy on the host in place. */
#include "graph/runtime/array_transfer.h"
#include "graph/sparse/sparse_store.h"

#include <graph/store.h>

static void compact_upper(csr_view *matrix) {
    int64_t kept = 0;
    for (int64_t row = 0, at = 0; row < matrix->rows; row++) {
        for (; at < matrix->offsets[row + 1]; at++) {
            if (matrix->values) {
                matrix->values[kept] = matrix->values[at];
            }
            matrix->indices[kept] = matrix->indices[at];
            kept += matrix->indices[at] >= row;
        }
        matrix->offsets[row + 1] = kept;
    }
    matrix->entries = kept;
}

static graph_status upload(call *frame, const void *data, int64_t count, graph_type type,
                           void *pointer) {
    graph_array array = graph_array_vector(data, count, type, GRAPH_HOST);
    return array_import(&frame->result, &array, type, false, "csr", pointer);
}

static graph_status upper_triangle(call *frame, const graph_csr *csr) {
    TRY(csr_check(frame->context, csr));
    const csr_view *all = &csr->view;
    csr_view host = *all;
    TRY(NEW_HOST_COPY(&frame->scratch, &host.offsets, all->offsets, all->rows + 1));
    TRY(NEW_HOST_COPY(&frame->scratch, &host.indices, all->indices, all->entries));
    if (all->values) {
        TRY(NEW_HOST_COPY(&frame->scratch, &host.values, all->values, all->entries));
    }
    compact_upper(&host);
    graph_csr *result = NULL;
    TRY(csr_new(frame, &result));
    result->holds_distances = csr->holds_distances;
    result->view = host;
    TRY(upload(frame, host.offsets, host.rows + 1, GRAPH_INT64, &result->view.offsets));
    TRY(upload(frame, host.indices, host.entries, GRAPH_INT32, &result->view.indices));
    return host.values
               ? upload(frame, host.values, host.entries, GRAPH_FLOAT32, &result->view.values)
               : GRAPH_OK;
}

graph_status graph_csr_upper_triangle(graph_context *context, const graph_csr *csr,
                                      graph_csr **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, upper_triangle(&frame, csr));
}
