/* Checks results against a reference implementation that is written in SuiteSparse:GraphBLAS and
 * shares no code with the rest of the library.
 *
 * Each call takes the inputs of an operation, as that operation's header defines it, and the
 * result to check, as arrays and numbers. A wrong result is not an error: the call returns
 * GRAPH_OK, and the report's `mismatches` is above 0.
 *
 * The reference runs on the host, whatever the context's device, outside the memory limit, and
 * cannot be cancelled midway. It needs about 80 bytes an entry, and costs a few sorts of them. It
 * is a module beside the library, loaded on first use; without it, or without GraphBLAS, a call
 * fails with GRAPH_ERROR_UNSUPPORTED. A program that uses GraphBLAS itself must call GrB_init
 * before the first of these calls, and GrB_finalize only after the last. */
#ifndef GRAPH_VALIDATE_H
#define GRAPH_VALIDATE_H

#include <graph/knn.h>
#include <graph/similarity.h>
#include <graph/store.h>

/* Set `size` to sizeof(graph_validation) before a call. The call overwrites the rest. */
typedef struct graph_validation {
    uint64_t size;
    int64_t checked;          /* the comparisons that were made */
    int64_t mismatches;       /* those that failed */
    double max_error;         /* the largest |given - right| / max(1, |right|) of a real number */
    char first_mismatch[256]; /* in words, or ""; vertices, rows and columns count from 0 */
} graph_validation;

/* Checks that `modularity` is that of `labels`, which are any integers, to 1e-9 of the larger of 1
 * and the resolution. */
GRAPH_CALL graph_status graph_validate_modularity(graph_context *context, const graph_csr *graph,
                                                  const graph_array *labels, double resolution,
                                                  double modularity, graph_validation *report);

/* Checks the modularity too, and that `labels` form `count` connected communities, numbered from
 * the largest as in a graph_partition. */
GRAPH_CALL graph_status graph_validate_communities(graph_context *context, const graph_csr *graph,
                                                   const graph_array *labels, int64_t count,
                                                   double resolution, double modularity,
                                                   graph_validation *report);

/* The same two checks for CPM. Its terms may cancel, so the tolerance is 1e-9 of the weight inside
 * the communities plus the penalty. Each entry may add an error of 2^-60 of the graph's volume. */
GRAPH_CALL graph_status graph_validate_cpm(graph_context *context, const graph_csr *graph,
                                           const graph_array *labels, double resolution, double cpm,
                                           graph_validation *report);
GRAPH_CALL graph_status graph_validate_cpm_communities(graph_context *context,
                                                       const graph_csr *graph,
                                                       const graph_array *labels, int64_t count,
                                                       double resolution, double cpm,
                                                       graph_validation *report);

/* Checks that `labels` are the `count` connected components, numbered as in a graph_partition. */
GRAPH_CALL graph_status graph_validate_components(graph_context *context, const graph_csr *graph,
                                                  const graph_array *labels, int64_t count,
                                                  graph_validation *report);

/* The next four calls check the CSR that graph_contract, graph_csr_from_coo, graph_csr_transpose or
 * graph_csr_symmetrize should give. `values` may be NULL or empty if every entry is 1. Rows must be
 * sorted and values exact, except that a contraction's sums may be off by a float32 rounding. */

GRAPH_CALL graph_status graph_validate_contraction(graph_context *context, const graph_csr *graph,
                                                   const graph_array *labels, int64_t groups,
                                                   const graph_array *offsets,
                                                   const graph_array *indices,
                                                   const graph_array *values,
                                                   graph_validation *report);

GRAPH_CALL graph_status graph_validate_csr_from_coo(graph_context *context, const graph_coo *coo,
                                                    const graph_array *offsets,
                                                    const graph_array *indices,
                                                    const graph_array *values,
                                                    graph_validation *report);

GRAPH_CALL graph_status graph_validate_transpose(graph_context *context, const graph_csr *csr,
                                                 const graph_array *offsets,
                                                 const graph_array *indices,
                                                 const graph_array *values,
                                                 graph_validation *report);

GRAPH_CALL graph_status graph_validate_symmetrize(graph_context *context, const graph_csr *csr,
                                                  graph_merge merge, const graph_array *offsets,
                                                  const graph_array *indices,
                                                  const graph_array *values,
                                                  graph_validation *report);

/* Checks both results of graph_csr_degrees, the weights to the rounding of a float64 sum. */
GRAPH_CALL graph_status graph_validate_degrees(graph_context *context, const graph_csr *csr,
                                               const graph_array *counts,
                                               const graph_array *weights,
                                               graph_validation *report);

/* Checks the results of graph_csr_count_edges. */
GRAPH_CALL graph_status graph_validate_edge_count(graph_context *context, const graph_csr *csr,
                                                  int64_t edges, int64_t self_loops,
                                                  graph_validation *report);

/* Checks a fit of pca.h: the means, that the axes are orthonormal and have the right signs, and
 * that each is an eigenvector to the tolerance of its variance. Then 30 steps of the power method
 * look for a direction orthogonal to the axes that has more variance than the last. Costs two
 * passes over the entries for each axis and each step. */
GRAPH_CALL graph_status graph_validate_pca(graph_context *context, const graph_matrix *matrix,
                                           const graph_array *means, const graph_array *axes,
                                           const graph_array *variances, graph_validation *report);

/* Checks every score of any rows, to its rounding. `variances` is NULL unless they are whitened. */
GRAPH_CALL graph_status graph_validate_pca_scores(graph_context *context,
                                                  const graph_matrix *matrix,
                                                  const graph_array *means, const graph_array *axes,
                                                  const graph_array *variances,
                                                  const graph_array *scores,
                                                  graph_validation *report);

/* The rest check the results of similarity.h and knn.h, at `sample` of their rows: the last, the
 * first, and others that `seed` picks. A `sample` of 0 is every row.
 *
 * A value must be the float32 nearest to the true one. The rounding of a float64 sum can
 * leave several candidates. Any of them passes, and only such values may change places or cross a
 * threshold. A sampled row is compared with every row of the other matrix, so a missing neighbour
 * is found. That costs some tens of nanoseconds for each entry of that matrix, shared among the
 * threads. Distances and correlation cost as much again for each entry of the sampled row and each
 * row of that matrix. Each call needs a copy of both matrices on the host. */

/* Checks lists of nearest neighbours. With a `recall` in the options they may lack neighbours, and
 * a recall below that counts as one mismatch. A sample fails only if lists of the promised recall
 * would give so poor a sample less than once in a million times. */
GRAPH_CALL graph_status graph_validate_knn(graph_context *context, const graph_matrix *rows,
                                           const graph_matrix *queries, int64_t k,
                                           const graph_knn_options *options,
                                           const graph_array *offsets, const graph_array *indices,
                                           const graph_array *values, int64_t sample, uint64_t seed,
                                           graph_validation *report);

/* Checks the lists of graph_radius_search: their values and order, and that none lacks a row. */
GRAPH_CALL graph_status graph_validate_radius_search(
    graph_context *context, const graph_matrix *rows, const graph_matrix *queries, double radius,
    int64_t k, const graph_knn_options *options, const graph_array *offsets,
    const graph_array *indices, const graph_array *values, int64_t sample, uint64_t seed,
    graph_validation *report);

/* Checks the lists of graph_similarity_lists: their values and order, and that none lacks a row. */
GRAPH_CALL graph_status graph_validate_similarity_lists(
    graph_context *context, const graph_matrix *a, const graph_matrix *b,
    const graph_similarity_options *options, const graph_array *offsets, const graph_array *indices,
    const graph_array *values, int64_t sample, uint64_t seed, graph_validation *report);

/* Checks `tile`, which is whole rows of a dense result from its row `first_row` on, or all of it,
 * to the 1e-5 of graph_similarity_dense. Only the sampled rows are read. */
GRAPH_CALL graph_status graph_validate_similarity_dense(
    graph_context *context, const graph_matrix *a, const graph_matrix *b,
    const graph_similarity_options *options, int64_t first_row, const graph_array *tile,
    int64_t sample, uint64_t seed, graph_validation *report);

/* For the next two, `sample` counts pairs or edges, and each costs only its two rows. */

GRAPH_CALL graph_status graph_validate_similarity_pairs(
    graph_context *context, const graph_matrix *a, const graph_matrix *b,
    const graph_similarity_options *options, const graph_array *a_rows, const graph_array *b_rows,
    const graph_array *values, int64_t sample, uint64_t seed, graph_validation *report);

GRAPH_CALL graph_status graph_validate_similarity_edges(
    graph_context *context, const graph_csr *graph, const graph_matrix *features,
    const graph_similarity_options *options, const graph_array *offsets, const graph_array *indices,
    const graph_array *values, int64_t sample, uint64_t seed, graph_validation *report);

#endif
