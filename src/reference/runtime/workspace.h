/* Owns the GraphBLAS objects and the arrays of one check, so that any step may return early. */
#pragma once

#include <GraphBLAS.h>

#define TRY(call)                                                                                  \
    do {                                                                                           \
        GrB_Info tried = (call);                                                                   \
        if (tried != GrB_SUCCESS) {                                                                \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)

typedef struct workspace {
    struct resource *resources;
} workspace;

/* Every matrix and vector is float64, which holds each vertex number and each count exactly. */
GrB_Info new_matrix(workspace *work, int64_t rows, int64_t cols, GrB_Matrix *out);
GrB_Info new_vector(workspace *work, int64_t length, GrB_Vector *out);
GrB_Info new_diagonal(workspace *work, GrB_Vector diagonal, GrB_Matrix *out);
GrB_Info new_scalar(workspace *work, double value, GrB_Scalar *out);
GrB_Info new_operation(workspace *work, GxB_binary_function function, GrB_BinaryOp *out);

/* Empty handles, in which the caller makes objects of other kinds or types. */
typedef struct handles {
    GrB_Matrix matrix;
    GrB_Vector vector;
    GrB_Scalar scalar;
    GrB_Semiring semiring;
    GrB_Monoid monoid;
    GrB_UnaryOp function;
    GrB_BinaryOp operation;
    GrB_Type type;
} handles;

GrB_Info new_handles(workspace *work, handles **out);

/* Points `*pointer` at `count` zeroed elements. */
#define NEW_ARRAY(work, pointer, count) new_array(work, pointer, count, sizeof **(pointer))
GrB_Info new_array(workspace *work, void *pointer, int64_t count, size_t size);

/* Frees all that the workspace owns, and returns `info`. */
GrB_Info workspace_finish(workspace *work, GrB_Info info);
