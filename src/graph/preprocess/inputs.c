/* Brings a preparation's inputs to the back end: the matrix whole, its training data in chunks. */
#include "graph/preprocess/prepare.h"
#include "graph/runtime/array_transfer.h"
#include "graph/sparse/chunks.h"

enum {
    /* How many dense values are visited at a time, if they must be copied. */
    COPIED_AT_ONCE = 1 << 22
};

graph_status prepare_view(scope *keep, const graph_matrix *matrix, bool borrow, csr_view *view) {
    if (matrix->csr) {
        *view = matrix->csr->view;
        return GRAPH_OK;
    }
    return dense_import(keep, &matrix->dense, matrix_value_type(matrix), borrow, view);
}

graph_status prepare_copy(call *frame, const graph_matrix *matrix, graph_type type,
                          bool needs_values, csr_view *source, csr_view *out) {
    scope *keep = &frame->result;
    if (!matrix->csr && type != matrix_value_type(matrix)) {
        TRY(prepare_view(&frame->scratch, matrix, true, source));
        return dense_new(keep, matrix->rows, matrix->cols, type, out);
    }
    TRY(prepare_view(keep, matrix, false, source));
    TRY(matrix->csr ? csr_copy(keep, source) : GRAPH_OK);
    *out = *source;
    bool lacks_values = matrix->csr && needs_values && !out->values;
    return lacks_values ? NEW(keep, &out->values, out->entries) : GRAPH_OK;
}

typedef struct visiting {
    const training_data *training;
    training_visitor *visit;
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

static graph_status visit_chunk(scope *scratch, const graph_piece *chunk, int64_t first_row,
                                int64_t rows, void *state) {
    const visiting *walk = state;
    if (chunk->offsets.rows <= 0) {
        TRY(array_check(scratch->context, &chunk->values, "values"));
        precision_survey survey;
        TRY(matrix_check_values(scratch, &chunk->values, first_row, &survey));
        graph_type type = survey.needs_float64 ? GRAPH_FLOAT64 : GRAPH_FLOAT32;
        return visit_dense(scratch->context, walk, &chunk->values, type, first_row);
    }
    csr_view view = {.rows = rows, .cols = walk->training->cols};
    TRY(csr_import(scratch, scratch, &chunk->offsets, &chunk->indices, &chunk->values, true,
                   &view));
    TRY(csr_canonicalize(scratch, scratch, &view));
    return walk->visit(scratch, &view, first_row, walk->state);
}

graph_status training_visit(graph_context *context, const training_data *training,
                            training_visitor *visit, void *state) {
    visiting walk = {training, visit, state};
    if (!training->whole) {
        return chunks_visit(context, training->chunks, visit_chunk, &walk);
    }
    if (!training->whole->csr) {
        return visit_dense(context, &walk, &training->whole->dense,
                           matrix_value_type(training->whole), 0);
    }
    scope scratch = scope_open(context);
    return scope_finish(&scratch, visit(&scratch, &training->whole->csr->view, 0, state));
}
