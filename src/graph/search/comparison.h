/* Checks what a caller asks to compare, and loads rows for it. */
#pragma once

#include "graph/search/ops.h"
#include "graph/sparse/matrix_state.h"

/* Sets up a comparison by distance of rows with `cols` columns. `weights` may be NULL, and is
 * copied into `keep`. Minkowski with p = 1, 2 or infinity becomes the metric that it equals. */
MUST_USE graph_status comparison_begin(scope *keep, graph_metric metric, double p,
                                       const graph_array *weights, int64_t cols, comparison *out);

/* Adapts the comparison to two checked matrices, or to a self-join if `b` is NULL. Fails if their
 * columns differ, or their values are too small to compare. */
MUST_USE graph_status comparison_fit(graph_context *context, comparison *how, const graph_matrix *a,
                                     const graph_matrix *b);

/* Fails if a row of `matrix` is not the distribution, or the place, that the metric compares. */
MUST_USE graph_status comparison_check_rows(graph_context *context, const comparison *how,
                                            const graph_matrix *matrix, const char *name);

/* The columns of the matrix's rows once they are loaded. Places become dense points in space. */
static inline int64_t block_cols(const comparison *how, const graph_matrix *matrix) {
    return measures_arcs(how->metric) ? SPHERE_COLUMNS : matrix->cols;
}

/* The most bytes that block_load allocates for each row. */
int64_t block_row_bytes(const graph_context *context, const graph_matrix *matrix);

/* Counts the entries of `count` rows from `first`. */
MUST_USE graph_status block_count_entries(graph_context *context, const graph_matrix *matrix,
                                          int64_t first, int64_t count, int64_t *entries);

/* Loads those rows and computes their stats. Rows that the back end can read are not copied. */
MUST_USE graph_status block_load(scope *keep, const comparison *how, const graph_matrix *matrix,
                                 int64_t first, int64_t count, row_block *out);

/* Runs the pair function on `count` pairs of loaded rows. */
MUST_USE graph_status block_compare_pairs(graph_context *context, const pairs_job *pairs,
                                          int64_t count);
