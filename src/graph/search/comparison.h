/* Checks what a caller asks to compare, and loads rows for it. */
#ifndef GRAPH_SRC_SEARCH_COMPARISON_H
#define GRAPH_SRC_SEARCH_COMPARISON_H

#include "graph/search/ops.h"
#include "graph/sparse/matrix_state.h"

/* Sets up distances by a metric for rows of `cols` columns. `weights` may be NULL, and their copy
 * goes in `keep`. A minkowski that is another metric becomes that one. */
MUST_USE graph_status comparison_begin(scope *keep, graph_metric metric, double p,
                                       const graph_array *weights, int64_t cols, comparison *out);

/* Fits it to two checked matrices, or with `b` NULL to a self-join. Fails if their columns differ,
 * or their values are too small to compare. */
MUST_USE graph_status comparison_fit(graph_context *context, comparison *how, const graph_matrix *a,
                                     const graph_matrix *b);

/* Fails if the metric takes distributions, and a row of the matrix called `name` is none. */
MUST_USE graph_status comparison_check_rows(graph_context *context, const comparison *how,
                                            const graph_matrix *matrix, const char *name);

/* What block_load allocates for each row, at most. */
int64_t block_row_bytes(const graph_context *context, const graph_matrix *matrix);

/* The entries of `count` rows from `first`. */
MUST_USE graph_status block_count_entries(graph_context *context, const graph_matrix *matrix,
                                          int64_t first, int64_t count, int64_t *entries);

/* Those rows with their stats, borrowed if they are in the back end's memory as they must be. */
MUST_USE graph_status block_load(scope *keep, const comparison *how, const graph_matrix *matrix,
                                 int64_t first, int64_t count, row_block *out);

/* Runs the pair function on `count` pairs of loaded rows. */
MUST_USE graph_status block_compare_pairs(graph_context *context, const pairs_job *pairs,
                                          int64_t count);

#endif
