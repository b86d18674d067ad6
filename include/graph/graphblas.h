/* Moves matrices between GraphBLAS and libgraph.
 *
 * This header is optional. Its functions are inline, so only a program that includes it needs
 * GraphBLAS, and graph.h does not include it. The program calls GrB_init first, and links GraphBLAS
 * itself. Only calls of the GraphBLAS C API 2.0 are used.
 *
 * Every function copies the entries through the host, in up to 24 bytes for each, and a stored zero
 * stays stored. If GraphBLAS or malloc fails, the status is GRAPH_ERROR_MEMORY for want of memory
 * and otherwise GRAPH_ERROR_ARGUMENT, as for a matrix that is NULL, of a user-defined type, or not
 * square where it must be. */
#ifndef GRAPH_GRAPHBLAS_H
#define GRAPH_GRAPHBLAS_H

#include <graph/failure.h>
#include <graph/network.h>

#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif
#include <GraphBLAS.h>
#ifdef __cplusplus
}
#endif

/* The names that begin with graph_grb_ are private to this header. */

/* Three arrays on the host: the tuples of a matrix, or a CSR with its offsets in `rows`. */
typedef struct graph_grb_arrays {
    graph_array rows;
    graph_array cols;
    graph_array values;
} graph_grb_arrays;

static inline graph_status graph_grb_status(graph_context *context, GrB_Info info) {
    if (info == GrB_SUCCESS) {
        return GRAPH_OK;
    }
    if (info == GrB_OUT_OF_MEMORY) {
        return graph_context_fail(context, GRAPH_ERROR_MEMORY,
                                  "out of host memory for a copy of the entries; free some");
    }
    return graph_context_fail(
        context, GRAPH_ERROR_ARGUMENT,
        info == GrB_NULL_POINTER ? "the matrix or `out` is NULL; pass a valid pointer"
        : info == GrB_DOMAIN_MISMATCH
            ? "the matrix has a user-defined type; give one of a built-in real type"
            : "GraphBLAS refused the matrix; call GrB_init first, and give a valid matrix");
}

/* GraphBLAS refuses NULL even for an empty array, so there is a spare element. */
static inline graph_array graph_grb_vector(int64_t count, graph_type type) {
    graph_array vector = graph_array_vector(NULL, count, type, GRAPH_HOST);
    vector.data = calloc((size_t)count + 1, graph_type_size(type));
    return vector;
}

static inline graph_status graph_grb_allocate(graph_context *context, int64_t rows, int64_t entries,
                                              graph_type type, graph_grb_arrays *out) {
    out->rows = graph_grb_vector(rows, GRAPH_UINT64);
    out->cols = graph_grb_vector(entries, GRAPH_UINT64);
    out->values = graph_grb_vector(entries, type);
    return graph_grb_status(context, out->rows.data && out->cols.data && out->values.data
                                         ? GrB_SUCCESS
                                         : GrB_OUT_OF_MEMORY);
}

static inline void graph_grb_free(const graph_grb_arrays *arrays) {
    free(arrays->rows.data);
    free(arrays->cols.data);
    free(arrays->values.data);
}

/* Lists the tuples with float64 values. The caller frees them, whatever the status. */
static inline graph_status graph_grb_extract(graph_context *context, GrB_Matrix matrix,
                                             GrB_Index shape[2], graph_grb_arrays *out) {
    GrB_Index count = 0;
    out->rows.data = out->cols.data = out->values.data = NULL;
    graph_status status = graph_context_open(context);
    status = status ? status : graph_grb_status(context, GrB_Matrix_nrows(&shape[0], matrix));
    status = status ? status : graph_grb_status(context, GrB_Matrix_ncols(&shape[1], matrix));
    status = status ? status : graph_grb_status(context, GrB_Matrix_nvals(&count, matrix));
    status = status
                 ? status
                 : graph_grb_allocate(context, (int64_t)count, (int64_t)count, GRAPH_FLOAT64, out);
    return status ? status
                  : graph_grb_status(context,
                                     GrB_Matrix_extractTuples_FP64(
                                         (GrB_Index *)out->rows.data, (GrB_Index *)out->cols.data,
                                         (double *)out->values.data, &count, matrix));
}

/* Makes a CSR from a matrix of any built-in real type, whose values are rounded to float32 as
 * store.h describes. The caller destroys `out`. Costs a sort. */
static inline graph_status graph_csr_from_graphblas(graph_context *context, GrB_Matrix matrix,
                                                    graph_csr **out) {
    GrB_Index shape[2] = {0, 0};
    graph_grb_arrays tuples;
    graph_coo *coo = NULL;
    if (out) {
        *out = NULL;
    }
    graph_status status = graph_grb_extract(context, matrix, shape, &tuples);
    if (status == GRAPH_OK) {
        status = graph_coo_wrap(context, (int64_t)shape[0], (int64_t)shape[1], &tuples.rows,
                                &tuples.cols, &tuples.values, &coo);
    }
    status = status ? status : graph_csr_from_coo(context, coo, out);
    graph_coo_destroy(coo);
    graph_grb_free(&tuples);
    return status;
}

/* Makes a network from a square matrix of any built-in real type, whose entry (i, j) is an edge
 * from i to j. The weights keep all the digits of a float64. `options` may be NULL, and as for a
 * CSR, the default direction is GRAPH_AS_LISTED. The caller destroys `out`. Costs two sorts. */
static inline graph_status graph_network_from_graphblas(graph_context *context, GrB_Matrix matrix,
                                                        const graph_network_options *options,
                                                        graph_network **out) {
    GrB_Index shape[2] = {0, 0};
    graph_grb_arrays tuples;
    graph_network_options chosen;
    graph_network_options_init(&chosen, sizeof chosen);
    if (options) {
        chosen = *options;
    }
    if (chosen.direction == GRAPH_DIRECTION_AUTO) {
        chosen.direction = GRAPH_AS_LISTED;
    }
    if (out) {
        *out = NULL;
    }
    graph_status status = graph_grb_extract(context, matrix, shape, &tuples);
    if (status == GRAPH_OK) {
        status =
            shape[0] != shape[1]
                ? graph_context_fail(
                      context, GRAPH_ERROR_ARGUMENT,
                      "the matrix is not square; give one with a row and a column for each vertex")
                : graph_network_create(context, (int64_t)shape[0], &tuples.rows, &tuples.cols,
                                       &tuples.values, &chosen, out);
    }
    graph_grb_free(&tuples);
    return status;
}

/* Makes a GrB_FP32 matrix from a CSR. If that has no values, every entry is 1. The caller frees
 * `out` with GrB_Matrix_free. Linear time. */
static inline graph_status graph_csr_to_graphblas(graph_context *context, const graph_csr *csr,
                                                  GrB_Matrix *out) {
    graph_status status = graph_context_open(context);
    if (out) {
        *out = NULL;
    }
    if (status != GRAPH_OK || !csr || !out) {
        return status ? status : graph_grb_status(context, GrB_NULL_POINTER);
    }
    const float one = 1;
    graph_array offsets = graph_csr_offsets(csr);
    graph_array indices = graph_csr_indices(csr);
    graph_array values = graph_csr_values(csr);
    if (!values.data) {
        values = graph_array_vector(&one, indices.rows, GRAPH_FLOAT32, GRAPH_HOST);
        values.row_stride = 0;
    }
    graph_grb_arrays copy;
    status = graph_grb_allocate(context, offsets.rows, indices.rows, GRAPH_FLOAT32, &copy);
    status = status ? status : graph_array_copy(context, &offsets, &copy.rows);
    status = status ? status : graph_array_copy(context, &indices, &copy.cols);
    status = status ? status : graph_array_copy(context, &values, &copy.values);
    if (status == GRAPH_OK) {
        status = graph_grb_status(
            context,
            GrB_Matrix_import_FP32(
                out, GrB_FP32, (GrB_Index)graph_csr_rows(csr), (GrB_Index)graph_csr_cols(csr),
                (const GrB_Index *)copy.rows.data, (const GrB_Index *)copy.cols.data,
                (const float *)copy.values.data, (GrB_Index)offsets.rows, (GrB_Index)indices.rows,
                (GrB_Index)indices.rows, GrB_CSR_FORMAT));
    }
    graph_grb_free(&copy);
    return status;
}

#endif
