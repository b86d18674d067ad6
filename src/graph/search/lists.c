/* The accessors and views of graph_lists. */
#include "graph/runtime/array_transfer.h"
#include "graph/runtime/backend.h"
#include "graph/search/lists_state.h"

void graph_lists_destroy(graph_lists *lists) {
    if (lists) {
        scope_close(&lists->memory);
    }
}

int64_t graph_lists_rows(const graph_lists *lists) {
    return lists ? lists->view.rows : 0;
}

int64_t graph_lists_cols(const graph_lists *lists) {
    return lists ? lists->view.cols : 0;
}

int64_t graph_lists_entries(const graph_lists *lists) {
    return lists ? lists->view.entries : 0;
}

graph_array graph_lists_offsets(const graph_lists *lists) {
    return lists ? array_view(lists->view.offsets, lists->view.rows + 1, GRAPH_INT64, lists->device)
                 : (graph_array){0};
}

graph_array graph_lists_indices(const graph_lists *lists) {
    return lists ? array_view(lists->view.indices, lists->view.entries, GRAPH_INT32, lists->device)
                 : (graph_array){0};
}

graph_array graph_lists_values(const graph_lists *lists) {
    return lists ? array_view(lists->view.values, lists->view.entries, GRAPH_FLOAT32, lists->device)
                 : (graph_array){0};
}

graph_array graph_lists_shared(const graph_lists *lists) {
    return lists && lists->supports
               ? array_view(lists->supports, lists->view.entries, GRAPH_INT32, lists->device)
               : (graph_array){0};
}

graph_metric graph_lists_metric(const graph_lists *lists) {
    return lists ? lists->metric : GRAPH_METRIC_COSINE;
}

bool graph_lists_hold_similarities(const graph_lists *lists) {
    return lists && lists->similarities;
}

double graph_lists_recall(const graph_lists *lists) {
    return lists ? 1 - lists->missed : 0;
}

graph_status lists_place_at(scope *keep, const csr_view *lists, int64_t first_row, csr_view *out) {
    *out = *lists;
    if (first_row == 0) {
        return GRAPH_OK;
    }
    out->rows += first_row;
    TRY(NEW_ZEROED(keep, &out->offsets, out->rows + 1));
    return keep->context->backend->device->copy(keep->context, out->offsets + first_row,
                                                lists->offsets,
                                                (size_t)(lists->rows + 1) * sizeof *lists->offsets);
}
