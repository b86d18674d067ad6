/* Writes a store or lists, from wherever they lie, through a view of them as a table. */
#include "io/host_arrays.h"
#include "io/writing.h"

/* What a store and lists have in common. */
typedef struct compressed_rows {
    int64_t cols;
    graph_array offsets;
    graph_array indices;
    graph_array values; /* may be empty */
    const char *value_name;
    bool undirected;
} compressed_rows;

static graph_status view_rows(scope *scratch, const compressed_rows *rows, graph_table *view) {
    graph_array offsets;
    graph_array indices;
    TRY(array_fetch(scratch, &rows->offsets, GRAPH_INT64, "offsets", &offsets));
    TRY(array_fetch(scratch, &rows->indices, GRAPH_INT32, "indices", &indices));
    if (rows->values.data) {
        TRY(array_fetch(scratch, &rows->values, GRAPH_FLOAT32, "values", &view->values));
    }
    view->rows = view->ids.count = offsets.rows - 1;
    view->cols = rows->cols;
    view->entries = indices.rows;
    view->col_indices = indices.data;
    view->distinct = true;
    TRY(NEW_HOST(scratch, &view->row_indices, view->entries));
    const int64_t *starts = offsets.data;
    for (int32_t row = 0; row < view->rows; row++) {
        for (int64_t entry = starts[row]; entry < starts[row + 1]; entry++) {
            view->row_indices[entry] = row;
        }
    }
    return GRAPH_OK;
}

static graph_status write_rows(call *frame, const char *path, const compressed_rows *rows,
                               const graph_write_options *options) {
    writing job = {.scratch = &frame->scratch,
                   .table = {.name = "the result"},
                   .is_result = true,
                   .is_undirected = rows->undirected,
                   .value_name = rows->value_name};
    TRY(view_rows(&frame->scratch, rows, &job.table));
    return writing_run(&job, path, options);
}

static graph_status write_lists(call *frame, const char *path, const graph_lists *lists,
                                const graph_write_options *options) {
    REQUIRE(frame->context, lists);
    compressed_rows rows = {graph_lists_cols(lists),
                            graph_lists_offsets(lists),
                            graph_lists_indices(lists),
                            graph_lists_values(lists),
                            graph_lists_hold_similarities(lists) ? "similarity" : "distance",
                            false};
    return write_rows(frame, path, &rows, options);
}

graph_status graph_lists_write(graph_context *context, const char *path, const graph_lists *lists,
                               const graph_write_options *options) {
    call frame;
    TRY(call_begin(context, &frame));
    return call_end(&frame, write_lists(&frame, path, lists, options));
}

static graph_status write_csr(call *frame, const char *path, const graph_csr *csr,
                              const graph_write_options *options) {
    TRY(csr_check(frame->context, csr));
    compressed_rows rows = {graph_csr_cols(csr),
                            graph_csr_offsets(csr),
                            graph_csr_indices(csr),
                            graph_csr_values(csr),
                            NULL,
                            csr->undirected};
    return write_rows(frame, path, &rows, options);
}

graph_status graph_csr_write(graph_context *context, const char *path, const graph_csr *csr,
                             const graph_write_options *options) {
    call frame;
    TRY(call_begin(context, &frame));
    return call_end(&frame, write_csr(&frame, path, csr, options));
}
