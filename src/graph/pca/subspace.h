/* The leading eigenvectors of S' S, for a centred matrix S. */
#ifndef GRAPH_SRC_PCA_SUBSPACE_H
#define GRAPH_SRC_PCA_SUBSPACE_H

#include "graph/pca/centred.h"

/* Below this share of the largest eigenvalue, float64 sums have only their rounding to show. */
#define EIGENVALUE_FLOOR 5e-13

/* The operator: a Gram matrix, or where that has no data, two products with the matrix itself. */
typedef struct covariance {
    const centred *matrix;
    graph_array gram;
} covariance;

typedef struct subspace {
    int64_t wanted;      /* the first so many must converge */
    graph_array vectors; /* packed, orthonormal columns */
    double *values;      /* on the host, falling, one a vector */
    bool converged;
} subspace;

/* Room for `width` vectors of `order` values, at least `wanted` of them. */
MUST_USE graph_status subspace_new(scope *keep, int64_t order, int64_t width, int64_t wanted,
                                   subspace *out);

/* Makes packed columns orthonormal, each against those before it, whatever their rank. */
MUST_USE graph_status orthonormalize(graph_context *context, graph_array vectors);

/* Solves a Gram matrix outright, which destroys it. Cubic in the order. */
MUST_USE graph_status subspace_solve(graph_context *context, graph_array gram, subspace *space);

/* Starts from random vectors. */
MUST_USE graph_status subspace_draw(graph_context *context, subspace *space);

/* Improves the vectors for up to `rounds`, until each wanted one has a residual within `tolerance`
 * of its value. With no rounds, it only finds the best vectors in their span, and judges those. */
MUST_USE graph_status subspace_iterate(graph_context *context, const covariance *source,
                                       double tolerance, int64_t rounds, subspace *space);

#endif
