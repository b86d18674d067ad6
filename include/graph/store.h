/* Immutable sparse matrices, in CSR or COO form, in the memory of a context's device. Messages call
 * either of them a store.
 *
 * A CSR has int64 offsets, int32 indices and float32 values. It is canonical: its rows are sorted
 * and have no duplicates. A COO has int32 rows and columns and float32 values. Either may have no
 * values, and then every entry is 1. Stored zeros are kept, and algorithms ignore them. There may
 * be 2^31 - 1 rows and columns, and any number of entries.
 *
 * Input arrays may have any type and stride, on the host or on the context's GPU, and `values` may
 * be NULL. An offset that decreases, an index out of range, or a value that is not finite in
 * float32 is GRAPH_ERROR_DATA. Values are rounded to float32; duplicates are then summed in float64
 * in ascending order. Without values, a duplicate counts once.
 *
 * Any context on the same device may read a matrix. The caller destroys every `out`. */
#ifndef GRAPH_STORE_H
#define GRAPH_STORE_H

#include <graph/array.h>

#include <stdbool.h>

typedef struct graph_csr graph_csr;
typedef struct graph_coo graph_coo;

/* How the entries (i, j) and (j, i) become one edge. If one of them is absent or zero, the edge has
 * the value of the other, except under MUTUAL. A self-loop stays as it is. */
typedef enum graph_merge {
    GRAPH_MERGE_MAX = 0,
    GRAPH_MERGE_SUM = 1,
    GRAPH_MERGE_MIN = 2,
    GRAPH_MERGE_MEAN = 3,
    GRAPH_MERGE_MUTUAL = 4 /* only pairs that have both directions, at the smaller value */
} graph_merge;

/* Copies and checks a CSR, sorting rows and merging duplicates if need be. Linear time if it is
 * canonical already, and else that of a sort. */
GRAPH_CALL graph_status graph_csr_create(graph_context *context, int64_t rows, int64_t cols,
                                         const graph_array *offsets, const graph_array *indices,
                                         const graph_array *values, graph_csr **out);

/* Checks a CSR and borrows each array that already has the right type, layout and device; the
 * others are copied. Borrowed arrays must stay unchanged until the CSR is destroyed. An unsorted
 * row or a duplicate is GRAPH_ERROR_DATA. Linear time. */
GRAPH_CALL graph_status graph_csr_wrap(graph_context *context, int64_t rows, int64_t cols,
                                       const graph_array *offsets, const graph_array *indices,
                                       const graph_array *values, graph_csr **out);

/* Frees a CSR, or does nothing if it is NULL. */
GRAPH_API void graph_csr_destroy(graph_csr *csr);

/* The shape, and the number of stored entries; 0 for NULL. */
GRAPH_API int64_t graph_csr_rows(const graph_csr *csr);
GRAPH_API int64_t graph_csr_cols(const graph_csr *csr);
GRAPH_API int64_t graph_csr_entries(const graph_csr *csr);

/* Whether the values are marked as distances, as a search by a distance marks them. Community
 * detection refuses such a matrix. Transposing and symmetrising keep the mark. */
GRAPH_API bool graph_csr_holds_distances(const graph_csr *csr);

/* Marks the values of a CSR as distances, or does nothing if it is NULL. Call it before any other
 * thread uses the CSR. */
GRAPH_API void graph_csr_mark_distances(graph_csr *csr);

/* Read-only views that last as long as the CSR. If it has no values, the view of them is empty and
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

/* Frees a COO, or does nothing if it is NULL. */
GRAPH_API void graph_coo_destroy(graph_coo *coo);

/* The shape, the number of entries and views of the arrays, as for a CSR. */
GRAPH_API int64_t graph_coo_rows(const graph_coo *coo);
GRAPH_API int64_t graph_coo_cols(const graph_coo *coo);
GRAPH_API int64_t graph_coo_entries(const graph_coo *coo);
GRAPH_API graph_array graph_coo_row_indices(const graph_coo *coo);
GRAPH_API graph_array graph_coo_col_indices(const graph_coo *coo);
GRAPH_API graph_array graph_coo_values(const graph_coo *coo);

/* Converts a COO to a CSR, summing duplicates. A sum beyond float32 is GRAPH_ERROR_DATA. Costs a
 * sort, with 24 bytes of workspace for each entry on a GPU and about 12 on the CPU. */
GRAPH_CALL graph_status graph_csr_from_coo(graph_context *context, const graph_coo *coo,
                                           graph_csr **out);

/* Converts a CSR to a COO, with the entries in row order. Linear time. */
GRAPH_CALL graph_status graph_coo_from_csr(graph_context *context, const graph_csr *csr,
                                           graph_coo **out);

/* Makes the transpose of a CSR. Costs a sort. */
GRAPH_CALL graph_status graph_csr_transpose(graph_context *context, const graph_csr *csr,
                                            graph_csr **out);

/* Makes the undirected graph of a square matrix, with each edge stored both ways and each self-loop
 * once. A CSR that this call or graph_contract made is known to be undirected, and is copied
 * unchanged whatever `merge` is. A sum beyond float32 is GRAPH_ERROR_DATA. Costs a sort of twice
 * the entries. */
GRAPH_CALL graph_status graph_csr_symmetrize(graph_context *context, const graph_csr *csr,
                                             graph_merge merge, graph_csr **out);

/* Whether the matrix equals its transpose, stored zeros included. Costs about a pass over the
 * entries the first time. The CSR caches the answer, which spares later algorithms the check. */
GRAPH_CALL graph_status graph_csr_is_symmetric(graph_context *context, const graph_csr *csr,
                                               bool *symmetric);

/* Writes each row's number of non-zero entries to `counts` and their sum to `weights`. Both are the
 * caller's vectors, and either may be NULL. In a CSR that is known to be undirected (see
 * graph_csr_symmetrize), a self-loop counts twice, once for each end. Linear time. */
GRAPH_CALL graph_status graph_csr_degrees(graph_context *context, const graph_csr *csr,
                                          const graph_array *counts, const graph_array *weights);

/* Counts the unordered pairs of a square matrix that a non-zero entry joins, self-loops included,
 * and the self-loops alone. Linear time if the matrix is symmetric, and else that of a sort. */
GRAPH_CALL graph_status graph_csr_count_edges(graph_context *context, const graph_csr *csr,
                                              int64_t *edges, int64_t *self_loops);

/* A copy of the entries on and above the diagonal. The caller destroys `out`. Linear time, with a
 * copy of the store on the host. */
GRAPH_CALL graph_status graph_csr_upper_triangle(graph_context *context, const graph_csr *csr,
                                                 graph_csr **out);

#endif
