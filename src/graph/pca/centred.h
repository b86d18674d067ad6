/* A matrix minus its column means, as an operator S that is never formed. If the matrix has more
 * columns than rows, S is its transpose, so that the Gram matrix S' * S is the smaller of the two.
 * A block is a packed, row-major float64 matrix in the back end's memory. */
#pragma once

#include "graph/pca/ops.h"
#include "graph/sparse/matrix_state.h"

typedef struct centred {
    int64_t length; /* the rows of S */
    int64_t order;  /* the columns of S, and so the order of its Gram matrix */
    bool is_wide;   /* S is the transpose of the centred matrix */
    bool is_sparse;
    int64_t panel_elements; /* how many dense elements are centred at a time */
    const double *means;
    const double *squares; /* each column's sum of squared deviations from its mean */
    double total_square;   /* the sum of `squares` */
    double largest_square;

    graph_array dense;
    graph_type value_type; /* the type in which the dense values are read */

    /* For a sparse matrix, S = sparse - left_factor * right_factor'. One of these two vectors is
     * all ones, and the other is the part of the means that the shifts have not removed. */
    shifted_csr sparse;
    shifted_csr transpose;
    graph_array left_factor;
    graph_array right_factor;
} centred;

/* Makes the operator for a fit in `keep`, and writes the column means to `means`. */
MUST_USE graph_status centred_measure(scope *keep, const graph_matrix *matrix, double *means,
                                      centred *out);

/* Makes an operator about given means. It is never transposed, and serves only centred_multiply. */
MUST_USE graph_status centred_about(scope *keep, const graph_matrix *matrix, const double *means,
                                    centred *out);

/* Writes the rows of S * block from `first` on, as many as `out` has. */
MUST_USE graph_status centred_multiply(graph_context *context, const centred *matrix, int64_t first,
                                       graph_array block, graph_array out);

/* out = S' * S * block */
MUST_USE graph_status centred_multiply_twice(graph_context *context, const centred *matrix,
                                             graph_array block, graph_array out);

/* gram = S' * S. With `low_precision`, dense values are first rounded to low_precision_type. */
MUST_USE graph_status centred_gram(graph_context *context, const centred *matrix,
                                   bool low_precision, graph_array gram);
