/* Copies a matrix with TF-IDF weights, unit rows or ones, and hands on the other preparations.
 * Linear in the entries and the columns. */
#include "graph/preprocess/prepare.h"

#include "graph/runtime/array_transfer.h"
#include "graph/sparse/chunks.h"

graph_status prepare_view(scope *keep, const graph_matrix *matrix, bool borrow, csr_view *view) {
    if (matrix->csr) {
        *view = matrix->csr->view;
        return GRAPH_OK;
    }
    return dense_import(keep, &matrix->dense, matrix_value_type(matrix), borrow, view);
}

static graph_status count_occurrences(scope *scratch, const csr_view *rows, int64_t first_row,
                                      void *state) {
    (void)first_row;
    prepare_job job = *(const prepare_job *)state;
    job.matrix = *rows;
    return scratch->context->backend->preprocess->count_occurrences(scratch->context, &job);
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

static graph_status check(graph_context *context, const graph_matrix *matrix,
                          graph_preparation preparation, const corpus_source *source) {
    if ((unsigned)preparation > GRAPH_PREPARE_STANDARDIZE) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "there is no preparation %d; give a graph_preparation", (int)preparation);
    }
    if (preparation != GRAPH_PREPARE_BINARY) {
        TRY(matrix_check_scale(context, matrix));
    }
    if (source->cols != matrix->cols) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "the matrix has %lld columns and the corpus has %lld; give both the same",
                    (long long)matrix->cols, (long long)source->cols);
    }
    return GRAPH_OK;
}

static graph_status prepare(call *frame, const graph_matrix *matrix, graph_preparation preparation,
                            const corpus_source *source) {
    graph_context *context = frame->context;
    const preprocess_ops *steps = context->backend->preprocess;
    TRY(check(context, matrix, preparation, source));
    if (preparation == GRAPH_PREPARE_COUNTS) {
        return prepare_counts(frame, matrix, source);
    }
    if (preparation == GRAPH_PREPARE_STANDARDIZE) {
        return prepare_standardize(frame, matrix, source, false);
    }
    bool normalizes = preparation == GRAPH_PREPARE_TFIDF || preparation == GRAPH_PREPARE_L2;
    graph_matrix *result = NULL;
    TRY(matrix_new(frame, matrix->rows, matrix->cols, &result));
    prepare_job job = {.corpus_rows = source->rows};
    /* Ones need no more than float32. Logarithms stay in it, where the devices agree on them. */
    bool rounds = preparation == GRAPH_PREPARE_BINARY || preparation == GRAPH_PREPARE_TFIDF;
    TRY(prepare_copy(frame, matrix, rounds ? GRAPH_FLOAT32 : matrix_value_type(matrix), normalizes,
                     &job.matrix, &job.out));
    matrix_fill(result, job.out);
    if (preparation == GRAPH_PREPARE_TFIDF) {
        TRY(NEW_ZEROED(&frame->scratch, &job.occurrences, matrix->cols));
        TRY(NEW(&frame->scratch, &job.weights, matrix->cols));
        bool is_copied = source->whole == matrix && !matrix->csr && !matrix->needs_float64;
        corpus_source counted = is_copied ? corpus_of(result) : *source;
        TRY(corpus_visit(context, &counted, count_occurrences, &job));
        TRY(steps->weigh_column(context, &job, matrix->cols));
    }
    if (preparation == GRAPH_PREPARE_BINARY && job.out.values) {
        return steps->binarize_entry(context, &job, job.matrix.entries);
    }
    return normalizes ? steps->normalize_row(context, &job, matrix->rows) : GRAPH_OK;
}

static graph_status prepare_by_matrix(call *frame, const graph_matrix *matrix,
                                      graph_preparation preparation, const graph_matrix *whole) {
    TRY(matrix_check(frame->context, matrix, "matrix"));
    TRY(matrix_check(frame->context, whole, "corpus"));
    corpus_source source = corpus_of(whole);
    return prepare(frame, matrix, preparation, &source);
}

graph_status graph_matrix_prepare(graph_context *context, const graph_matrix *matrix,
                                  graph_preparation preparation, const graph_matrix *corpus,
                                  graph_matrix **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame,
                    prepare_by_matrix(&frame, matrix, preparation, corpus ? corpus : matrix));
}

static graph_status prepare_by_pieces(call *frame, const graph_matrix *matrix,
                                      graph_preparation preparation, const graph_pieces *corpus) {
    graph_pieces pieces;
    TRY(matrix_check(frame->context, matrix, "matrix"));
    REQUIRE(frame->context, corpus);
    TRY(chunks_import(frame->context, corpus, &pieces));
    return prepare(frame, matrix, preparation,
                   &(corpus_source){pieces.rows, pieces.cols, NULL, &pieces});
}

graph_status graph_pieces_prepare(graph_context *context, const graph_matrix *matrix,
                                  graph_preparation preparation, const graph_pieces *corpus,
                                  graph_matrix **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, prepare_by_pieces(&frame, matrix, preparation, corpus));
}
