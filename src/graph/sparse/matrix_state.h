/* The fields of a graph_matrix, and helpers for dense rows. */
#pragma once

#include "graph/runtime/team.h"
#include "graph/sparse/rules/precision.h"
#include "graph/sparse/sparse_store.h"

#include <graph/matrix.h>

/* How the rows of a matrix are divided among the ranks of a team. */
typedef struct row_division {
    graph_team team;
    int64_t *starts; /* by rank: its first row, with one more for the end */
} row_division;

struct graph_matrix {
    scope memory;
    int64_t rows;
    int64_t cols;
    int32_t device;
    const graph_csr *csr;         /* NULL if dense, and else a borrowed CSR or `own` */
    graph_csr own;                /* its arrays are in `memory` */
    graph_array dense;            /* finite, of any type and layout, and perhaps on the host */
    bool needs_float64;           /* it is dense, and float32 would round some of its values */
    bool is_tiny;                 /* it needs float64, and every value is below FLT_MIN */
    const row_division *division; /* NULL unless these rows are one rank's shard */
};

static inline const graph_team *matrix_team(const graph_matrix *matrix) {
    return matrix->division ? &matrix->division->team : &SOLO;
}

/* The place of a shard's first row in the whole matrix. */
static inline int64_t matrix_first_row(const graph_matrix *matrix) {
    return matrix->division ? matrix->division->starts[matrix_team(matrix)->rank] : 0;
}

/* The rows of all shards together. */
static inline int64_t matrix_all_rows(const graph_matrix *matrix) {
    return matrix->division ? matrix->division->starts[matrix_team(matrix)->ranks] : matrix->rows;
}

/* The type in which a dense matrix's values are read. */
static inline graph_type matrix_value_type(const graph_matrix *matrix) {
    return matrix->needs_float64 ? GRAPH_FLOAT64 : GRAPH_FLOAT32;
}

/* Makes the call's result, whose contents are still to be filled. */
MUST_USE graph_status matrix_new(call *frame, int64_t rows, int64_t cols, graph_matrix **out);

/* Fails unless `matrix`, the argument called `name`, is there and on the context's device. */
MUST_USE graph_status matrix_check(graph_context *context, const graph_matrix *matrix,
                                   const char *name);

/* Finds the precision that a checked array needs, without copying it. `has_normal` is reliable only
 * if `needs_float64` is set. */
MUST_USE graph_status matrix_survey(scope *scratch, const graph_array *array,
                                    precision_survey *survey);

/* Fails unless a checked array's values are within float32's range and exact in float64. The
 * message counts rows from `first_row`. */
MUST_USE graph_status matrix_check_values(scope *scratch, const graph_array *array,
                                          int64_t first_row, precision_survey *survey);

/* Fails if the matrix `is_tiny`, since float32 results on that scale would underflow. */
MUST_USE graph_status matrix_check_scale(graph_context *context, const graph_matrix *matrix);

/* Views an array as packed float32 or float64 in the back end's memory. That is the array itself if
 * `borrow` is set and it has that form already, and else a copy in `keep`. */
MUST_USE graph_status dense_import(scope *keep, const graph_array *array, graph_type type,
                                   bool borrow, csr_view *out);

/* Like dense_import, for `count` rows of a matrix from `first`, in the matrix's value type. */
MUST_USE graph_status matrix_import_rows(scope *keep, const graph_matrix *matrix, int64_t first,
                                         int64_t count, csr_view *out);

/* Allocates uninitialised packed rows of float32 or float64 in the back end's memory. */
MUST_USE graph_status dense_new(scope *keep, int64_t rows, int64_t cols, graph_type type,
                                csr_view *out);

/* Releases the values of a dense view, unless they were borrowed. */
void dense_free(scope *owner, const csr_view *view);

/* Makes a view's arrays, sparse or dense, the contents of a matrix of the same shape. */
void matrix_fill(graph_matrix *matrix, csr_view view);
