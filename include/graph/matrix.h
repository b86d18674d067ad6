/* A matrix is rows to compare: sparse or dense, checked, and immutable. The caller destroys every
 * `out`. Sparse values are float32. Dense values keep their precision, up to that of float64, and
 * lie within the range of float32: where all are below it, calls that would lose them give
 * GRAPH_ERROR_DATA. */
#ifndef GRAPH_MATRIX_H
#define GRAPH_MATRIX_H

#include <graph/store.h>

typedef struct graph_matrix graph_matrix;

typedef enum graph_preparation {
    GRAPH_PREPARE_NONE = 0,
    GRAPH_PREPARE_TFIDF = 1,  /* times ln((1 + rows) / (1 + rows with the column)) + 1, then L2 */
    GRAPH_PREPARE_L2 = 2,     /* rows of length 1; an empty row stays empty */
    GRAPH_PREPARE_BINARY = 3, /* 1 for every value that is not 0 */
    /* Rows are scaled to the median of the totals that are not 0, and then log1p is taken. That is
     * scanpy's recipe, whose median counts empty rows too if the matrix is sparse. A negative value
     * is GRAPH_ERROR_DATA. */
    GRAPH_PREPARE_COUNTS = 4,
    /* Each column less its mean, over its n - 1 deviation; a constant column becomes 0. The result
     * is dense. */
    GRAPH_PREPARE_STANDARDIZE = 5
} graph_preparation;

/* Borrows a store, which must outlive the matrix. Constant time. */
GRAPH_CALL graph_status graph_matrix_wrap_csr(graph_context *context, const graph_csr *csr,
                                              graph_matrix **out);

/* Borrows an array of any type and layout, on the host or on the context's GPU, which must stay
 * unchanged until the matrix is destroyed. Rows on the host go to the GPU as calls need them.
 * GRAPH_ERROR_DATA names the first row with a value that is not finite in float32, or with an
 * integer that float64 would round. Linear time. */
GRAPH_CALL graph_status graph_matrix_wrap_array(graph_context *context, const graph_array *array,
                                                graph_matrix **out);

/* A new matrix in the device's memory, sparse if `matrix` is and zeros stay zeros. What the
 * preparation learns of the columns, or of the rows' totals, comes from `corpus`, or with NULL from
 * `matrix` itself. Its values are float32, but for dense rows that float32 would round: those are
 * float64 after NONE and L2, and so is any result of STANDARDIZE by such a corpus. Linear time. */
GRAPH_CALL graph_status graph_matrix_prepare(graph_context *context, const graph_matrix *matrix,
                                             graph_preparation preparation,
                                             const graph_matrix *corpus, graph_matrix **out);

/* GRAPH_PREPARE_COUNTS, keeping only the `wanted` most variable columns, in their order. As in
 * scanpy, that is by the logarithm of the scaled counts' variance over their mean, standardised in
 * 20 bins of the mean. Ties go to the earlier column, and one that does not vary is never kept, so
 * there may be fewer. `columns`, unless NULL, is the caller's, on the host, with room for that many
 * or for all, and gets those that were kept. Linear time, and a sort of the rows' totals. */
GRAPH_CALL graph_status graph_matrix_prepare_variable(graph_context *context,
                                                      const graph_matrix *counts, int64_t wanted,
                                                      int32_t *columns, graph_matrix **out);

/* Takes NULL. */
GRAPH_API void graph_matrix_destroy(graph_matrix *matrix);

/* The shape; 0 for NULL. */
GRAPH_API int64_t graph_matrix_rows(const graph_matrix *matrix);
GRAPH_API int64_t graph_matrix_cols(const graph_matrix *matrix);

/* What the matrix holds, for as long as it lasts: a store, or else NULL and an array. */
GRAPH_API const graph_csr *graph_matrix_csr(const graph_matrix *matrix);
GRAPH_API graph_array graph_matrix_array(const graph_matrix *matrix);

#endif
