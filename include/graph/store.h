/* The store: immutable sparse matrices in the memory of a context's device.
 *
 * A CSR has int64 offsets, int32 indices and float32 values, with sorted rows and no duplicates.
 * A COO has int32 rows and columns and float32 values. Either may have no values, and then every
 * entry is 1. Stored zeros are kept, and algorithms ignore them. There may be 2^31 - 1 rows and
 * columns, and any number of entries.
 *
 * Input arrays may have any type and stride, on the host or on the context's GPU, and `values`
 * may be NULL. An offset that falls, an index out of range, or a value that is not finite in
 * float32 is GRAPH_ERROR_DATA. Values are rounded to float32; duplicates are then summed in
 * float64 in ascending order. Without values, a duplicate counts once.
 *
 * Any context on the same device may read a store. The caller destroys every `out`. */
#ifndef GRAPH_STORE_H
#define GRAPH_STORE_H

#include <graph/array.h>

#include <stdbool.h>

typedef struct graph_csr graph_csr;
typedef struct graph_coo graph_coo;

/* How the two directions of a pair become one edge. A direction that is absent or zero takes no
 * part, and a self-loop stays as it is. */
typedef enum graph_merge {
    GRAPH_MERGE_MAX = 0,
    GRAPH_MERGE_SUM = 1,
    GRAPH_MERGE_MIN = 2,
    GRAPH_MERGE_MEAN = 3,
    GRAPH_MERGE_MUTUAL = 4 /* only pairs that have both directions, at the smaller value */
} graph_merge;

/* Copies and checks a CSR, sorting rows and merging duplicates if need be. Linear time if it is
 * tidy, and else that of a sort. */
GRAPH_CALL graph_status graph_csr_create(graph_context *context, int64_t rows, int64_t cols,
                                         const graph_array *offsets, const graph_array *indices,
                                         const graph_array *values, graph_csr **out);

/* Checks a CSR and borrows each array that already has the store's type, layout and device; the
 * others are copied. Borrowed arrays must stay unchanged until the store is destroyed. An
 * unsorted row or a duplicate is GRAPH_ERROR_DATA. Linear time. */
GRAPH_CALL graph_status graph_csr_wrap(graph_context *context, int64_t rows, int64_t cols,
                                       const graph_array *offsets, const graph_array *indices,
                                       const graph_array *values, graph_csr **out);

/* Takes NULL. */
GRAPH_API void graph_csr_destroy(graph_csr *csr);

/* The shape, and the number of stored entries; 0 for NULL. */
GRAPH_API int64_t graph_csr_rows(const graph_csr *csr);
GRAPH_API int64_t graph_csr_cols(const graph_csr *csr);
GRAPH_API int64_t graph_csr_entries(const graph_csr *csr);

/* Whether a search gave the values as distances, which community detection refuses. A transpose
 * and an undirected graph keep the mark. */
GRAPH_API bool graph_csr_holds_distances(const graph_csr *csr);

/* Gives that mark to a store made of the caller's own distances. Call it before any other thread
 * uses the store. Takes NULL. */
GRAPH_API void graph_csr_mark_distances(graph_csr *csr);

/* Read-only views that last as long as the store. With no values, that view is empty and
 * its data is NULL. */
GRAPH_API graph_array graph_csr_offsets(const graph_csr *csr);
GRAPH_API graph_array graph_csr_indices(const graph_csr *csr);
GRAPH_API graph_array graph_csr_values(const graph_csr *csr);

/* Copies and checks a COO, sorts it by row and column and merges duplicates. Costs a sort. */
GRAPH_CALL graph_status graph_coo_create(graph_context *context, int64_t rows, int64_t cols,
                                         const graph_array *row_indices,
                                         const graph_array *col_indices, const graph_array *values,
                                         graph_coo **out);

/* Checks a COO and borrows its arrays as graph_csr_wrap does. Entries may come in any order and
 * may repeat. Linear time. */
GRAPH_CALL graph_status graph_coo_wrap(graph_context *context, int64_t rows, int64_t cols,
                                       const graph_array *row_indices,
                                       const graph_array *col_indices, const graph_array *values,
                                       graph_coo **out);

/* Takes NULL. */
GRAPH_API void graph_coo_destroy(graph_coo *coo);

/* As for a CSR. */
GRAPH_API int64_t graph_coo_rows(const graph_coo *coo);
GRAPH_API int64_t graph_coo_cols(const graph_coo *coo);
GRAPH_API int64_t graph_coo_entries(const graph_coo *coo);
GRAPH_API graph_array graph_coo_row_indices(const graph_coo *coo);
GRAPH_API graph_array graph_coo_col_indices(const graph_coo *coo);
GRAPH_API graph_array graph_coo_values(const graph_coo *coo);

/* Sorts and merges duplicates. A sum beyond float32 is GRAPH_ERROR_DATA. Costs a sort, with 24
 * bytes of scratch an entry on a GPU and about 12 on the CPU. */
GRAPH_CALL graph_status graph_csr_from_coo(graph_context *context, const graph_coo *coo,
                                           graph_csr **out);

/* The entries in row order. Linear time. */
GRAPH_CALL graph_status graph_coo_from_csr(graph_context *context, const graph_csr *csr,
                                           graph_coo **out);

/* Costs a sort. */
GRAPH_CALL graph_status graph_csr_transpose(graph_context *context, const graph_csr *csr,
                                            graph_csr **out);

/* The undirected graph of a square matrix, with each edge stored both ways and each self-loop
 * once. An undirected store, which is one that this call or graph_contract made, comes back equal
 * under every `merge`. A sum beyond float32 is GRAPH_ERROR_DATA. Costs a sort of twice the entries.
 */
GRAPH_CALL graph_status graph_csr_symmetrize(graph_context *context, const graph_csr *csr,
                                             graph_merge merge, graph_csr **out);

/* Whether the matrix equals its transpose, stored zeros included. Costs about a pass over the
 * entries the first time; the store remembers the answer, and algorithms then need not ask. */
GRAPH_CALL graph_status graph_csr_is_symmetric(graph_context *context, const graph_csr *csr,
                                               bool *symmetric);

/* Writes each row's number of non-zero entries to `counts` and their sum to `weights`: the
 * caller's vectors, of which either may be NULL. In an undirected store a
 * self-loop counts twice, once for each end. Linear time. */
GRAPH_CALL graph_status graph_csr_degrees(graph_context *context, const graph_csr *csr,
                                          const graph_array *counts, const graph_array *weights);

/* Counts the unordered pairs of a square matrix that a non-zero entry joins, self-loops included,
 * and the self-loops alone. Linear time if the matrix is symmetric, and else that of a sort. */
GRAPH_CALL graph_status graph_csr_count_edges(graph_context *context, const graph_csr *csr,
                                              int64_t *edges, int64_t *self_loops);

#endif
