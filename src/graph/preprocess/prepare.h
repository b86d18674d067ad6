/* What the preparations share. A csr_view without offsets holds packed dense rows. */
#pragma once

#include "graph/preprocess/ops.h"
#include "graph/sparse/matrix_state.h"

#include <graph/share.h>

/* The rows that a preparation is fitted on, which the public API calls the corpus. */
typedef struct training_data {
    int64_t rows;
    int64_t cols;
    const graph_matrix *whole; /* NULL if the rows are streamed from `chunks` */
    const graph_pieces *chunks;
} training_data;

static inline training_data training_matrix(const graph_matrix *matrix) {
    return (training_data){matrix->rows, matrix->cols, matrix, NULL};
}

/* Receives consecutive rows in the back end's memory. `scratch` is closed after each visit. */
typedef graph_status training_visitor(scope *scratch, const csr_view *rows, int64_t first_row,
                                      void *state);

/* Visits all rows in order, in one visit or more. */
MUST_USE graph_status training_visit(graph_context *context, const training_data *training,
                                     training_visitor *visit, void *state);

/* Views a whole matrix in the back end's memory. Dense values go in `keep` unless borrowed. */
MUST_USE graph_status prepare_view(scope *keep, const graph_matrix *matrix, bool borrow,
                                   csr_view *view);

/* Views `matrix` as `source`, and allocates `out` as a result of the same form, with dense values
 * of `type`. If no conversion is needed, both are the same copy and the work is done in place. A
 * sparse matrix without values gets an array for them if `needs_values` is set. */
MUST_USE graph_status prepare_copy(call *frame, const graph_matrix *matrix, graph_type type,
                                   bool needs_values, csr_view *source, csr_view *out);

/* The mean and variance of each column, in the back end's memory. */
typedef struct column_moments {
    double *means;
    double *variances;  /* with the divisor n - 1 */
    bool needs_float64; /* some of the measured rows were float64 */
} column_moments;

/* Measures the columns after multiplying each row by its factor. `factors` may be NULL. */
MUST_USE graph_status measure_columns(scope *keep, const training_data *training,
                                      const double *factors, column_moments *moments);

/* Fills the job's `factors`. The median comes from `training`, or with NULL from the matrix. */
MUST_USE graph_status scale_rows(scope *scratch, const training_data *training, counts_job *job);

/* Each makes the call's result, and expects checked arguments. With `stay_sparse`, a sparse matrix
 * is scaled but not centred. */
MUST_USE graph_status prepare_counts(call *frame, const graph_matrix *matrix,
                                     const training_data *training);
MUST_USE graph_status prepare_standardize(call *frame, const graph_matrix *matrix,
                                          const training_data *training, bool stay_sparse);

/* Numbers the `wanted` most variable columns in order in `new_columns`, and gives the others -1.
 * All arrays are on the host, and the moments are those of the scaled counts. */
MUST_USE graph_status choose_variable_columns(scope *scratch, column_moments moments, int64_t cols,
                                              int64_t wanted, int32_t *new_columns,
                                              int64_t *chosen);
