/* A matrix less its columns' means, as an operator S that is never formed. S has `length` lines of
 * `order` values: the matrix's rows, or if it is wide, its columns. Blocks are packed float64. */
#ifndef GRAPH_SRC_PCA_CENTRED_H
#define GRAPH_SRC_PCA_CENTRED_H

#include "graph/pca/ops.h"
#include "graph/sparse/matrix_state.h"

typedef struct centred {
    int64_t length;
    int64_t order;
    bool is_wide;
    bool is_sparse;
    int64_t panel_cells;
    const double *means;
    const double *squares; /* of each column, about its mean */
    double total_square;   /* their sum and their largest */
    double largest_square;

    graph_array dense;
    graph_type value_type; /* in which dense values are read */

    /* If sparse, S = lines - along * across', of which one is all ones. */
    shifted_csr lines;
    shifted_csr transpose;
    graph_array along;
    graph_array across;
} centred;

/* Readies the back end's algebra, and measures the columns into `means`. The lines are those of the
 * longer side. The operator lasts as long as `keep`. */
MUST_USE graph_status centred_measure(scope *keep, const graph_matrix *matrix, double *means,
                                      centred *out);

/* The same about given means, with the rows as lines, for centred_multiply alone. */
MUST_USE graph_status centred_about(scope *keep, const graph_matrix *matrix, const double *means,
                                    centred *out);

/* out = S * block, for as many lines from `first` as `out` has rows. */
MUST_USE graph_status centred_multiply(graph_context *context, const centred *matrix, int64_t first,
                                       graph_array block, graph_array out);

/* out = S' * S * block */
MUST_USE graph_status centred_multiply_twice(graph_context *context, const centred *matrix,
                                             graph_array block, graph_array out);

/* gram = S' * S. A draft, which only dense rows have, is of values rounded to the draft type. */
MUST_USE graph_status centred_gram(graph_context *context, const centred *matrix, bool is_draft,
                                   graph_array gram);

#endif
