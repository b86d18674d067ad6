/* The leading eigenvectors of S' S, for a centred matrix S. */
#pragma once

#include "graph/pca/centred.h"

/* An eigenvalue below this fraction of the largest is lost in the rounding of float64 sums. */
#define EIGENVALUE_FLOOR 5e-13

/* The operator S' S. If `gram` has no data, it is applied as two products with the matrix. */
typedef struct covariance {
    const centred *matrix;
    graph_array gram;
} covariance;

typedef struct subspace {
    int64_t wanted;      /* how many of the leading vectors must converge */
    graph_array vectors; /* packed, orthonormal columns */
    double *values;      /* their eigenvalues, on the host, in descending order */
    bool converged;
} subspace;

/* Allocates `width` vectors of `order` elements. `width` must be at least `wanted`. */
MUST_USE graph_status subspace_new(scope *keep, int64_t order, int64_t width, int64_t wanted,
                                   subspace *out);

/* Makes packed columns orthonormal, each against those before it, whatever their rank. */
MUST_USE graph_status orthonormalize(graph_context *context, graph_array vectors);

/* Finds the eigenvectors directly, and overwrites `gram`. The cost is cubic in the order. */
MUST_USE graph_status subspace_solve(graph_context *context, graph_array gram, subspace *space);

/* Sets the vectors to a pseudo-random orthonormal basis, which is the same on every run. */
MUST_USE graph_status subspace_randomize(graph_context *context, subspace *space);

/* Iterates for up to `rounds`, until each wanted vector's residual is at most `tolerance` times its
 * eigenvalue. With 0 rounds, it only computes the Ritz vectors of the span and tests those. */
MUST_USE graph_status subspace_iterate(graph_context *context, const covariance *source,
                                       double tolerance, int64_t rounds, subspace *space);

/* Finds the eigenvectors by the Lanczos method, for a space with only the wanted ones. It may give
 * up. The order must be at least 3 * wanted + 96. */
MUST_USE graph_status lanczos_iterate(graph_context *context, const centred *matrix,
                                      double tolerance, int64_t rounds, subspace *space);

/* Estimates the root of the sum of the wanted vectors' squared residuals, each relative to its
 * eigenvalue, from THIN_WIDTH random combinations of the vectors. */
MUST_USE graph_status subspace_estimate_residual(graph_context *context, const centred *matrix,
                                                 const subspace *space, double *residual);
