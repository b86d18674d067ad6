#include "graph/sparse/chunks.h"

#include "graph/sparse/sparse_store.h"

graph_status chunks_import(graph_context *context, const graph_pieces *given,
                           graph_pieces *pieces) {
    *pieces = (graph_pieces){0};
    TRY(sized_struct_read(context, given, pieces, sizeof *pieces));
    REQUIRE(context, pieces->fetch);
    return store_check_shape(context, pieces->rows, pieces->cols);
}

/* The chunk of a matrix with no rows, for a caller who left the struct zeroed. */
static graph_piece no_rows(void) {
    static const int64_t offset = 0;
    return (graph_piece){graph_array_vector(&offset, 1, GRAPH_INT64, GRAPH_HOST),
                         graph_array_vector(NULL, 0, GRAPH_INT32, GRAPH_HOST),
                         graph_array_vector(NULL, 0, GRAPH_FLOAT32, GRAPH_HOST)};
}

static graph_status fetch(graph_context *context, const graph_pieces *pieces, int64_t first,
                          graph_piece *piece, int64_t *rows) {
    TRY(context_poll(context));
    graph_status status = pieces->fetch(pieces->user, first, piece);
    if (status != GRAPH_OK) {
        return FAIL(context, status, "the caller's function gave no piece at row %lld",
                    (long long)first);
    }
    if (pieces->rows == 0 && piece->offsets.rows == 0 && piece->values.rows == 0) {
        *piece = no_rows();
    }
    bool dense = piece->offsets.rows <= 0;
    *rows = dense ? piece->values.rows : piece->offsets.rows - 1;
    if (*rows < min64(1, pieces->rows) || *rows > pieces->rows - first ||
        (dense && piece->values.cols != pieces->cols) || piece->offsets.device != GRAPH_HOST ||
        piece->indices.device != GRAPH_HOST || piece->values.device != GRAPH_HOST) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "the piece at row %lld does not fit; give 1 to %lld rows of %lld columns, on "
                    "the host",
                    (long long)first, (long long)(pieces->rows - first), (long long)pieces->cols);
    }
    return GRAPH_OK;
}

graph_status chunks_visit(graph_context *context, const graph_pieces *pieces, chunk_visitor *visit,
                          void *state) {
    int64_t first = 0;
    do {
        graph_piece piece = {0};
        int64_t rows = 0;
        TRY(fetch(context, pieces, first, &piece, &rows));
        scope scratch = scope_open(context);
        TRY(scope_finish(&scratch, visit(&scratch, &piece, first, rows, state)));
        first += rows;
    } while (first < pieces->rows);
    return GRAPH_OK;
}
