/* What the preparations share, and those that have files of their own. A view without offsets is of
 * packed dense rows. */
#ifndef GRAPH_SRC_PREPROCESS_PREPARE_H
#define GRAPH_SRC_PREPROCESS_PREPARE_H

#include "graph/preprocess/corpus.h"
#include "graph/preprocess/ops.h"

/* Views a whole matrix in the back end's memory. Dense values go in `keep` unless borrowed. */
MUST_USE graph_status prepare_view(scope *keep, const graph_matrix *matrix, bool borrow,
                                   csr_view *view);

/* Views `matrix` as `source`, and makes `out`, the arrays of a result of the same form. Dense
 * values get `type`. Where that is the matrix's own, `out` is a copy and `source` is that copy too.
 * A sparse matrix without values gets room for some if it `needs_values`. */
MUST_USE graph_status prepare_copy(call *frame, const graph_matrix *matrix, graph_type type,
                                   bool needs_values, csr_view *source, csr_view *out);

/* In the back end's memory. */
typedef struct column_moments {
    double *means;
    double *variances;  /* over n - 1 */
    bool needs_float64; /* as some of the measured rows did */
} column_moments;

/* Of the rows times their `factors`, which may be NULL. */
MUST_USE graph_status measure_columns(scope *keep, const corpus_source *source,
                                      const double *factors, column_moments *moments);

/* Each makes the call's result of checked matrices. With `stay_sparse`, a sparse matrix is scaled
 * and not centred. */
MUST_USE graph_status prepare_counts(call *frame, const graph_matrix *matrix,
                                     const corpus_source *source);
MUST_USE graph_status prepare_standardize(call *frame, const graph_matrix *matrix,
                                          const corpus_source *source, bool stay_sparse);

/* From the moments of scaled counts, on the host, gives each of the `wanted` most variable columns
 * its place among them and each other column -1. */
MUST_USE graph_status choose_variable_columns(scope *scratch, column_moments moments, int64_t cols,
                                              int64_t wanted, int32_t *places, int64_t *chosen);

#endif
