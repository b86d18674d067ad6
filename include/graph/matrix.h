/* An immutable matrix of features, sparse or dense, with a row for each item. It is the input of
 * searches and of PCA. The caller destroys every `out`.
 *
 * Sparse values are float32. Dense values keep their precision, up to that of float64, but must not
 * exceed the range of float32. If all of them are below 1.2e-38 in size, calls whose float32
 * results would underflow give GRAPH_ERROR_DATA. */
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
    /* Each column has its mean subtracted and is divided by its standard deviation, taken with n -
     * 1. A constant column becomes 0. The result is dense. */
    GRAPH_PREPARE_STANDARDIZE = 5
} graph_preparation;

/* Borrows a CSR, which must outlive the matrix. Constant time. */
GRAPH_CALL graph_status graph_matrix_wrap_csr(graph_context *context, const graph_csr *csr,
                                              graph_matrix **out);

/* Borrows an array of any type and layout, on the host or on the context's GPU, which must stay
 * unchanged until the matrix is destroyed. Rows on the host go to the GPU as calls need them.
 * GRAPH_ERROR_DATA names the first row with a value that is not finite in float32, or with an
 * integer that float64 would round. Linear time. */
GRAPH_CALL graph_status graph_matrix_wrap_array(graph_context *context, const graph_array *array,
                                                graph_matrix **out);

/* Makes a preprocessed copy in the device's memory. It is sparse if `matrix` is and the preparation
 * leaves zeros as zeros. The statistics of the columns, or of the rows' totals, are fitted on the
 * training data `corpus`, or on `matrix` itself if that is NULL. The values are float32, with two
 * exceptions for dense rows that float32 would round: they stay float64 after NONE and L2, and
 * STANDARDIZE gives float64 if it is fitted on them. Linear time. */
GRAPH_CALL graph_status graph_matrix_prepare(graph_context *context, const graph_matrix *matrix,
                                             graph_preparation preparation,
                                             const graph_matrix *corpus, graph_matrix **out);

/* Applies GRAPH_PREPARE_COUNTS and keeps only the `wanted` most variable columns, in their order.
 * As in scanpy, columns are ranked by the logarithm of the scaled counts' variance over their mean,
 * standardised in 20 bins of the mean. Ties go to the earlier column, and a constant column is
 * never kept, so there may be fewer. Unless it is NULL, `columns` receives the indices that were
 * kept; it is a host array with room for `wanted` or for all columns, whichever is fewer. Linear
 * time, and a sort of the rows' totals. */
GRAPH_CALL graph_status graph_matrix_prepare_variable(graph_context *context,
                                                      const graph_matrix *counts, int64_t wanted,
                                                      int32_t *columns, graph_matrix **out);

/* Frees a matrix, or does nothing if it is NULL. */
GRAPH_API void graph_matrix_destroy(graph_matrix *matrix);

/* The shape; 0 for NULL. */
GRAPH_API int64_t graph_matrix_rows(const graph_matrix *matrix);
GRAPH_API int64_t graph_matrix_cols(const graph_matrix *matrix);

/* The contents, valid as long as the matrix: its CSR, which is NULL if it is dense, and its array,
 * which is empty if it is sparse. */
GRAPH_API const graph_csr *graph_matrix_csr(const graph_matrix *matrix);
GRAPH_API graph_array graph_matrix_array(const graph_matrix *matrix);

#endif
