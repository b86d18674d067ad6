/* Copies a matrix with TF-IDF weights, unit rows or ones, and hands on the other preparations.
 * Linear in the entries and the columns. */
#include "graph/prepare.h"

#include "graph/array_transfer.h"

enum {
    /* The dense values that are counted at a time, which bounds the copy that they may need. */
    COUNTED_AT_ONCE = 1 << 22
};

static csr_view dense_view(int64_t rows, int64_t cols) {
    return (csr_view){.rows = rows, .cols = cols, .entries = rows * cols};
}

graph_status prepare_view(scope *keep, const graph_matrix *matrix, bool borrow, csr_view *view) {
    if (matrix->csr) {
        *view = matrix->csr->view;
        return GRAPH_OK;
    }
    *view = dense_view(matrix->rows, matrix->cols);
    return array_import(keep, &matrix->dense, GRAPH_FLOAT32, borrow, "matrix", &view->values);
}

void prepare_fill(graph_matrix *result, csr_view view) {
    if (view.offsets) {
        result->csr = &result->own;
        result->own.device = result->device;
        result->own.view = view;
    } else {
        result->dense =
            graph_array_matrix(view.values, view.rows, view.cols, GRAPH_FLOAT32, result->device);
    }
}

static graph_status count_occurrences(scope *scratch, const graph_matrix *corpus, prepare_job job) {
    graph_context *context = scratch->context;
    const step_ops *steps = context->backend->steps;
    if (corpus->csr) {
        job.matrix = corpus->csr->view;
        return steps->count_occurrences(context, &job);
    }
    int64_t step = divide_up(COUNTED_AT_ONCE, max64(corpus->cols, 1));
    for (int64_t row = 0; row < corpus->rows; row += step) {
        TRY(context_poll(context));
        job.matrix = dense_view(min64(step, corpus->rows - row), corpus->cols);
        TRY(matrix_import_rows(scratch, corpus, row, job.matrix.rows, &job.matrix.values));
        TRY(steps->count_occurrences(context, &job));
        scope_free(scratch, job.matrix.values);
    }
    return GRAPH_OK;
}

graph_status prepare_copy(scope *keep, const graph_matrix *matrix, bool needs_values,
                          graph_matrix *result, csr_view *source, float **out) {
    TRY(prepare_view(keep, matrix, false, source));
    TRY(matrix->csr ? csr_copy(keep, source) : GRAPH_OK);
    csr_view copy = *source;
    if (needs_values && !copy.values) {
        TRY(NEW(keep, &copy.values, copy.entries));
    }
    prepare_fill(result, copy);
    *out = copy.values;
    return GRAPH_OK;
}

static graph_status check(graph_context *context, const graph_matrix *matrix,
                          graph_preparation preparation, const graph_matrix *corpus) {
    TRY(matrix_check(context, matrix, "matrix"));
    TRY(matrix_check(context, corpus, "corpus"));
    if ((unsigned)preparation > GRAPH_PREPARE_STANDARDIZE) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "there is no preparation %d; give a graph_preparation", (int)preparation);
    }
    if (corpus->cols != matrix->cols) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "the matrix has %lld columns and the corpus has %lld; give both the same",
                    (long long)matrix->cols, (long long)corpus->cols);
    }
    return GRAPH_OK;
}

static graph_status prepare(call *frame, const graph_matrix *matrix, graph_preparation preparation,
                            const graph_matrix *corpus) {
    graph_context *context = frame->context;
    const step_ops *steps = context->backend->steps;
    TRY(check(context, matrix, preparation, corpus));
    if (preparation == GRAPH_PREPARE_COUNTS) {
        return prepare_counts(frame, matrix, corpus);
    }
    if (preparation == GRAPH_PREPARE_STANDARDIZE) {
        return prepare_standardize(frame, matrix, corpus, false);
    }
    bool normalizes = preparation == GRAPH_PREPARE_TFIDF || preparation == GRAPH_PREPARE_L2;
    graph_matrix *result = NULL;
    TRY(matrix_new(frame, matrix->rows, matrix->cols, &result));
    prepare_job job = {.corpus_rows = corpus->rows};
    TRY(prepare_copy(&frame->result, matrix, normalizes, result, &job.matrix, &job.out));
    if (preparation == GRAPH_PREPARE_TFIDF) {
        TRY(NEW_ZEROED(&frame->scratch, &job.occurrences, matrix->cols));
        TRY(NEW(&frame->scratch, &job.weights, matrix->cols));
        TRY(count_occurrences(&frame->scratch, corpus == matrix && !matrix->csr ? result : corpus,
                              job));
        TRY(steps->weigh_column(context, &job, matrix->cols));
    }
    if (preparation == GRAPH_PREPARE_BINARY && job.out) {
        return steps->binarize_entry(context, &job, job.matrix.entries);
    }
    return normalizes ? steps->normalize_row(context, &job, matrix->rows) : GRAPH_OK;
}

graph_status graph_matrix_prepare(graph_context *context, const graph_matrix *matrix,
                                  graph_preparation preparation, const graph_matrix *corpus,
                                  graph_matrix **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, prepare(&frame, matrix, preparation, corpus ? corpus : matrix));
}
