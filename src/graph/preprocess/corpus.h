/* The rows from which a preparation learns: one matrix, or pieces. */
#ifndef GRAPH_SRC_PREPROCESS_CORPUS_H
#define GRAPH_SRC_PREPROCESS_CORPUS_H

#include "graph/sparse/matrix_state.h"

#include <graph/share.h>

typedef struct corpus_source {
    int64_t rows;
    int64_t cols;
    const graph_matrix *whole; /* NULL if it comes in pieces */
    const graph_pieces *pieces;
} corpus_source;

static inline corpus_source corpus_of(const graph_matrix *matrix) {
    return (corpus_source){matrix->rows, matrix->cols, matrix, NULL};
}

/* `rows` are in the back end's memory, and packed dense ones if the view has no offsets. `scratch`
 * is closed after each visit. */
typedef graph_status corpus_visitor(scope *scratch, const csr_view *rows, int64_t first_row,
                                    void *state);

/* Visits all rows in order, in one visit or more. */
MUST_USE graph_status corpus_visit(graph_context *context, const corpus_source *source,
                                   corpus_visitor *visit, void *state);

#endif
