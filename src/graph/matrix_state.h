/* The inside of a matrix. */
#ifndef GRAPH_SRC_MATRIX_STATE_H
#define GRAPH_SRC_MATRIX_STATE_H

#include "graph/sparse_store.h"

#include <graph/matrix.h>

struct graph_matrix {
    scope memory;
    int64_t rows;
    int64_t cols;
    int32_t device;
    const graph_csr *csr; /* NULL if dense; a borrowed one, or `own` */
    graph_csr own;        /* its arrays are in `memory` */
    graph_array dense;    /* finite, of any type and layout, and perhaps on the host */
};

/* Makes the call's result, whose contents are still to be filled. */
MUST_USE graph_status matrix_new(call *frame, int64_t rows, int64_t cols, graph_matrix **out);

/* Fails unless `matrix`, the argument called `name`, is there and on the context's device. */
MUST_USE graph_status matrix_check(graph_context *context, const graph_matrix *matrix,
                                   const char *name);

/* Fails unless a checked array is finite in float32. The message counts rows from `first_row`. */
MUST_USE graph_status matrix_check_values(scope *scratch, const graph_array *array,
                                          int64_t first_row);

/* Points `*values` at `count` rows of a dense matrix from `first`, as packed float32 in the back
 * end's memory: the matrix's own if they are that already, and else a copy in `keep`. */
MUST_USE graph_status matrix_import_rows(scope *keep, const graph_matrix *matrix, int64_t first,
                                         int64_t count, float **values);

#endif
