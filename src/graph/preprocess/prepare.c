/* The public calls that prepare a matrix. TF-IDF, scaling rows to unit length and binarising are
 * done here, in time linear in the entries and columns. counts.c and standardize.c do the rest. */
#include "graph/preprocess/prepare.h"

#include "graph/sparse/chunks.h"

static graph_status count_occurrences(scope *scratch, const csr_view *rows, int64_t first_row,
                                      void *state) {
    (void)first_row;
    prepare_job job = *(const prepare_job *)state;
    job.matrix = *rows;
    return scratch->context->backend->preprocess->count_occurrences(scratch->context, &job);
}

static graph_status check(graph_context *context, const graph_matrix *matrix,
                          graph_preparation preparation, const training_data *training) {
    if ((unsigned)preparation > GRAPH_PREPARE_STANDARDIZE) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "there is no preparation %d; give a graph_preparation", (int)preparation);
    }
    if (preparation != GRAPH_PREPARE_BINARY) {
        TRY(matrix_check_scale(context, matrix));
    }
    if (training->cols != matrix->cols) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "the matrix has %lld columns and the corpus has %lld; give both the same",
                    (long long)matrix->cols, (long long)training->cols);
    }
    return GRAPH_OK;
}

static graph_status prepare(call *frame, const graph_matrix *matrix, graph_preparation preparation,
                            const training_data *training) {
    graph_context *context = frame->context;
    const preprocess_ops *steps = context->backend->preprocess;
    TRY(check(context, matrix, preparation, training));
    if (preparation == GRAPH_PREPARE_COUNTS) {
        return prepare_counts(frame, matrix, training);
    }
    if (preparation == GRAPH_PREPARE_STANDARDIZE) {
        return prepare_standardize(frame, matrix, training, false);
    }
    bool normalizes = preparation == GRAPH_PREPARE_TFIDF || preparation == GRAPH_PREPARE_L2;
    graph_matrix *result = NULL;
    TRY(matrix_new(frame, matrix->rows, matrix->cols, &result));
    prepare_job job = {.training_rows = training->rows};
    /* float32 holds ones exactly, and TF-IDF is a weighting that needs no more digits. */
    bool rounds = preparation == GRAPH_PREPARE_BINARY || preparation == GRAPH_PREPARE_TFIDF;
    TRY(prepare_copy(frame, matrix, rounds ? GRAPH_FLOAT32 : matrix_value_type(matrix), normalizes,
                     &job.matrix, &job.out));
    matrix_fill(result, job.out);
    if (preparation == GRAPH_PREPARE_TFIDF) {
        TRY(NEW_ZEROED(&frame->scratch, &job.occurrences, matrix->cols));
        TRY(NEW(&frame->scratch, &job.weights, matrix->cols));
        /* A dense matrix that is its own training data is counted in its copy on the device. */
        bool is_copied = training->whole == matrix && !matrix->csr && !matrix->needs_float64;
        training_data counted = is_copied ? training_matrix(result) : *training;
        TRY(training_visit(context, &counted, count_occurrences, &job));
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
    training_data training = training_matrix(whole);
    return prepare(frame, matrix, preparation, &training);
}

graph_status graph_matrix_prepare(graph_context *context, const graph_matrix *matrix,
                                  graph_preparation preparation, const graph_matrix *corpus,
                                  graph_matrix **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame,
                    prepare_by_matrix(&frame, matrix, preparation, corpus ? corpus : matrix));
}

static graph_status prepare_by_chunks(call *frame, const graph_matrix *matrix,
                                      graph_preparation preparation, const graph_pieces *corpus) {
    graph_pieces chunks;
    TRY(matrix_check(frame->context, matrix, "matrix"));
    REQUIRE(frame->context, corpus);
    TRY(chunks_import(frame->context, corpus, &chunks));
    return prepare(frame, matrix, preparation,
                   &(training_data){chunks.rows, chunks.cols, NULL, &chunks});
}

graph_status graph_pieces_prepare(graph_context *context, const graph_matrix *matrix,
                                  graph_preparation preparation, const graph_pieces *corpus,
                                  graph_matrix **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, prepare_by_chunks(&frame, matrix, preparation, corpus));
}
