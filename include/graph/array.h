/* Views of vectors and matrices in host or device memory. */
#ifndef GRAPH_ARRAY_H
#define GRAPH_ARRAY_H

#include <graph/context.h>

typedef enum graph_type {
    GRAPH_INT8 = 1,
    GRAPH_UINT8 = 2,
    GRAPH_INT16 = 3,
    GRAPH_UINT16 = 4,
    GRAPH_INT32 = 5,
    GRAPH_UINT32 = 6,
    GRAPH_INT64 = 7,
    GRAPH_UINT64 = 8,
    GRAPH_FLOAT16 = 9, /* for inputs only */
    GRAPH_FLOAT32 = 10,
    GRAPH_FLOAT64 = 11
} graph_type;

/* The values of `device`, which says where the memory of an array is. */
#define GRAPH_HOST 0
#define GRAPH_CUDA(index) (1 + (index))

/* A view, which never owns its memory. A vector has one column. Strides count elements. */
typedef struct graph_array {
    void *data;
    int64_t rows;
    int64_t cols;
    int64_t row_stride;
    int64_t col_stride;
    int32_t type;   /* a graph_type */
    int32_t device; /* GRAPH_HOST or GRAPH_CUDA(index) */
} graph_array;

/* The bytes of one element, or 0 if `type` is not a graph_type. */
GRAPH_API size_t graph_type_size(graph_type type);

/* Tells GCC that a function does not read `data`, so that it may be uninitialised. */
#if !defined(__clang__) && !defined(__CUDACC__) && __GNUC__ >= 11
#define GRAPH_VIEWS __attribute__((access(none, 1)))
#else
#define GRAPH_VIEWS
#endif

/* Views `count` adjacent elements. */
GRAPH_API GRAPH_VIEWS graph_array graph_array_vector(const void *data, int64_t count,
                                                     graph_type type, int32_t device);

/* Views a matrix stored row after row. */
GRAPH_API GRAPH_VIEWS graph_array graph_array_matrix(const void *data, int64_t rows, int64_t cols,
                                                     graph_type type, int32_t device);

/* Copies between two arrays of the same shape that do not overlap, converting type and layout and
 * moving between the host and the context's GPU. If both are on the host, no device is opened.
 * GRAPH_ERROR_DATA names the first row with a value that the target's type cannot hold. Linear
 * time. */
GRAPH_CALL graph_status graph_array_copy(graph_context *context, const graph_array *from,
                                         const graph_array *to);

#endif
