#include "graph/preprocess/corpus.h"

#include "graph/runtime/array_transfer.h"
#include "graph/sparse/chunks.h"

enum {
    /* The dense values of one visit, if they need a copy. */
    COPIED_AT_ONCE = 1 << 22
};

typedef struct visiting {
    const corpus_source *source;
    corpus_visitor *visit;
    void *state;
} visiting;

static graph_status visit_array(scope *scratch, const visiting *walk, graph_array rows,
                                graph_type type, int64_t first_row) {
    csr_view view;
    TRY(dense_import(scratch, &rows, type, true, &view));
    return walk->visit(scratch, &view, first_row, walk->state);
}

static graph_status visit_dense(graph_context *context, const visiting *walk,
                                const graph_array *array, graph_type type, int64_t first_row) {
    bool borrowed = array_is_borrowable(context, array, type);
    int64_t step = borrowed ? array->rows : divide_up(COPIED_AT_ONCE, max64(array->cols, 1));
    int64_t row = 0;
    do {
        TRY(context_poll(context));
        graph_array rows = array_rows(array, row, min64(step, array->rows - row));
        scope scratch = scope_open(context);
        TRY(scope_finish(&scratch, visit_array(&scratch, walk, rows, type, first_row + row)));
        row += step;
    } while (row < array->rows);
    return GRAPH_OK;
}

static graph_status visit_piece(scope *scratch, const graph_piece *piece, int64_t first_row,
                                int64_t rows, void *state) {
    const visiting *walk = state;
    if (piece->offsets.rows <= 0) {
        TRY(array_check(scratch->context, &piece->values, "values"));
        precision_survey survey;
        TRY(matrix_check_values(scratch, &piece->values, first_row, &survey));
        graph_type type = survey.needs_float64 ? GRAPH_FLOAT64 : GRAPH_FLOAT32;
        return visit_dense(scratch->context, walk, &piece->values, type, first_row);
    }
    csr_view view = {.rows = rows, .cols = walk->source->cols};
    TRY(csr_import(scratch, scratch, &piece->offsets, &piece->indices, &piece->values, true,
                   &view));
    TRY(csr_canonicalize(scratch, scratch, &view));
    return walk->visit(scratch, &view, first_row, walk->state);
}

graph_status corpus_visit(graph_context *context, const corpus_source *source,
                          corpus_visitor *visit, void *state) {
    visiting walk = {source, visit, state};
    if (!source->whole) {
        return chunks_visit(context, source->pieces, visit_piece, &walk);
    }
    if (!source->whole->csr) {
        return visit_dense(context, &walk, &source->whole->dense, matrix_value_type(source->whole),
                           0);
    }
    scope scratch = scope_open(context);
    return scope_finish(&scratch, visit(&scratch, &source->whole->csr->view, 0, state));
}
