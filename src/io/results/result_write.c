/* Writes a CSR, lists or streamed chunks, from the host or a device, by viewing them as a table. */
#include "graph/sparse/sparse_store.h"
#include "io/results/writing.h"

static writing begin_result(call *frame, int64_t rows, int64_t cols) {
    return (writing){.scratch = &frame->scratch,
                     .table = {.name = "the result",
                               .rows = rows,
                               .cols = cols,
                               .ids.count = rows,
                               .distinct = true},
                     .is_result = true};
}

static graph_status write_lists(call *frame, const char *path, const graph_lists *lists,
                                const graph_write_options *options) {
    REQUIRE(frame->context, lists);
    graph_piece rows = {graph_lists_offsets(lists), graph_lists_indices(lists),
                        graph_lists_values(lists)};
    writing job = begin_result(frame, rows.offsets.rows - 1, graph_lists_cols(lists));
    job.table.holds_distances = !graph_lists_hold_similarities(lists);
    job.value_name = job.table.holds_distances ? "distance" : "similarity";
    job.shows_names = true;
    graph_array shared = graph_lists_shared(lists);
    TRY(shared.data ? array_fetch(&frame->scratch, &shared, GRAPH_INT32, "shared", &job.shared)
                    : GRAPH_OK);
    TRY(piece_view(&frame->scratch, &rows, rows.values.data, 0, &job.table));
    return writing_run(&job, path, options);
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
    graph_piece rows = {graph_csr_offsets(csr), graph_csr_indices(csr), graph_csr_values(csr)};
    writing job = begin_result(frame, rows.offsets.rows - 1, graph_csr_cols(csr));
    job.table.holds_distances = csr->holds_distances;
    job.is_undirected = csr->undirected;
    TRY(piece_view(&frame->scratch, &rows, rows.values.data, 0, &job.table));
    return writing_run(&job, path, options);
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
    graph_pieces imported;
    TRY(chunks_import(frame->context, pieces, &imported));
    if (imported.entries < 0 || imported.entries > imported.rows * imported.cols) {
        return FAIL(frame->context, GRAPH_ERROR_ARGUMENT,
                    "`entries` is %lld; give those of all the pieces", (long long)imported.entries);
    }
    writing job = begin_result(frame, imported.rows, imported.cols);
    job.pieces = &imported;
    job.shows_names = imported.shows_names != 0;
    job.table.entries = imported.entries;
    if (!imported.pattern) {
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
