/* Writes a store, lists or pieces, from wherever they lie, through a view of them as a table. */
#include "graph/sparse/sparse_store.h"
#include "io/results/writing.h"
#include "io/table/host_arrays.h"

/* What a store and lists have in common. */
typedef struct compressed_rows {
    int64_t cols;
    graph_piece arrays;
    const char *value_name;
    bool undirected;
} compressed_rows;

static writing begin_result(call *frame, int64_t rows, int64_t cols) {
    return (writing){.scratch = &frame->scratch,
                     .table = {.name = "the result",
                               .rows = rows,
                               .cols = cols,
                               .ids.count = rows,
                               .distinct = true},
                     .is_result = true};
}

static graph_status write_rows(call *frame, const char *path, const compressed_rows *rows,
                               const graph_write_options *options) {
    writing job = begin_result(frame, rows->arrays.offsets.rows - 1, rows->cols);
    job.is_undirected = rows->undirected;
    job.value_name = rows->value_name;
    job.table.holds_distances = rows->value_name && strcmp(rows->value_name, "distance") == 0;
    TRY(piece_view(&frame->scratch, &rows->arrays, rows->arrays.values.data, 0, &job.table));
    return writing_run(&job, path, options);
}

static graph_status write_lists(call *frame, const char *path, const graph_lists *lists,
                                const graph_write_options *options) {
    REQUIRE(frame->context, lists);
    compressed_rows rows = {
        graph_lists_cols(lists),
        {graph_lists_offsets(lists), graph_lists_indices(lists), graph_lists_values(lists)},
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
                            {graph_csr_offsets(csr), graph_csr_indices(csr), graph_csr_values(csr)},
                            csr->holds_distances ? "distance" : NULL,
                            csr->undirected};
    return write_rows(frame, path, &rows, options);
}

graph_status graph_csr_write(graph_context *context, const char *path, const graph_csr *csr,
                             const graph_write_options *options) {
    call frame;
    TRY(call_begin(context, &frame));
    return call_end(&frame, write_csr(&frame, path, csr, options));
}

static graph_status write_pieces(call *frame, const char *path, const graph_pieces *pieces,
                                 const graph_write_options *options) {
    static const float some_value;
    REQUIRE(frame->context, pieces);
    graph_pieces taken;
    TRY(chunks_import(frame->context, pieces, &taken));
    if (taken.entries < 0 || taken.entries > taken.rows * taken.cols) {
        return FAIL(frame->context, GRAPH_ERROR_ARGUMENT,
                    "`entries` is %lld; give those of all the pieces", (long long)taken.entries);
    }
    writing job = begin_result(frame, taken.rows, taken.cols);
    job.pieces = &taken;
    job.table.entries = taken.entries;
    if (!taken.pattern) {
        job.table.values = graph_array_vector(&some_value, 0, GRAPH_FLOAT32, GRAPH_HOST);
    }
    return writing_run(&job, path, options);
}

graph_status graph_pieces_write(graph_context *context, const char *path,
                                const graph_pieces *pieces, const graph_write_options *options) {
    call frame;
    TRY(call_begin_host(context, &frame));
    return call_end(&frame, write_pieces(&frame, path, pieces, options));
}
