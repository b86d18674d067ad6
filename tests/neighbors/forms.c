#include "neighbors/forms.h"

held_matrix hold(graph_context *context, graph_array cells, form how) {
    held_matrix held = {0};
    if (how == DENSE) {
        ASSERT_OK(context, graph_matrix_wrap_array(context, &cells, &held.matrix));
        return held;
    }
    edge_list entries = edges_new(cells.rows, true);
    entries.cols = cells.cols;
    for (int64_t at = 0; at < cells.rows * cells.cols; at++) {
        float value = (float)((const double *)cells.data)[at];
        if (value != 0 || how == WITH_STORED_ZEROS) {
            edges_add(&entries, at / cells.cols, at % cells.cols, value);
        }
    }
    held.store = edges_consume(context, entries);
    ASSERT_OK(context, graph_matrix_wrap_csr(context, held.store, &held.matrix));
    return held;
}

void release(held_matrix held) {
    graph_matrix_destroy(held.matrix);
    graph_csr_destroy(held.store);
}

double *matrix_cells(graph_context *context, const graph_matrix *matrix) {
    graph_array dense = graph_matrix_array(matrix);
    graph_array flat =
        graph_array_vector(dense.data, dense.rows * dense.cols, dense.type, dense.device);
    return graph_matrix_csr(matrix) ? csr_cells(context, graph_matrix_csr(matrix))
                                    : host_copy(context, flat, GRAPH_FLOAT64);
}
