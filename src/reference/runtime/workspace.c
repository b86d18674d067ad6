#include "runtime/workspace.h"

#include <stdlib.h>
#include <string.h>

typedef struct resource {
    struct resource *next;
    handles made;
    void *array;
} resource;

static GrB_Info add_resource(workspace *work) {
    resource *added = calloc(1, sizeof *added);
    if (!added) {
        return GrB_OUT_OF_MEMORY;
    }
    added->next = work->resources;
    work->resources = added;
    return GrB_SUCCESS;
}

GrB_Info new_matrix(workspace *work, int64_t rows, int64_t cols, GrB_Matrix *out) {
    TRY(add_resource(work));
    TRY(GrB_Matrix_new(&work->resources->made.matrix, GrB_FP64, (GrB_Index)rows, (GrB_Index)cols));
    *out = work->resources->made.matrix;
    return GrB_SUCCESS;
}

GrB_Info new_vector(workspace *work, int64_t length, GrB_Vector *out) {
    TRY(add_resource(work));
    TRY(GrB_Vector_new(&work->resources->made.vector, GrB_FP64, (GrB_Index)length));
    *out = work->resources->made.vector;
    return GrB_SUCCESS;
}

GrB_Info new_diagonal(workspace *work, GrB_Vector diagonal, GrB_Matrix *out) {
    TRY(add_resource(work));
    TRY(GrB_Matrix_diag(&work->resources->made.matrix, diagonal, 0));
    *out = work->resources->made.matrix;
    return GrB_SUCCESS;
}

GrB_Info new_scalar(workspace *work, double value, GrB_Scalar *out) {
    TRY(add_resource(work));
    TRY(GrB_Scalar_new(&work->resources->made.scalar, GrB_FP64));
    *out = work->resources->made.scalar;
    return GrB_Scalar_setElement_FP64(*out, value);
}

GrB_Info new_operation(workspace *work, GxB_binary_function function, GrB_BinaryOp *out) {
    TRY(add_resource(work));
    TRY(GrB_BinaryOp_new(&work->resources->made.operation, function, GrB_FP64, GrB_FP64, GrB_FP64));
    *out = work->resources->made.operation;
    return GrB_SUCCESS;
}

GrB_Info new_handles(workspace *work, handles **out) {
    TRY(add_resource(work));
    *out = &work->resources->made;
    return GrB_SUCCESS;
}

GrB_Info new_array(workspace *work, void *pointer, int64_t count, size_t size) {
    TRY(add_resource(work));
    /* GraphBLAS refuses NULL even for an empty array. */
    void *array = calloc((size_t)count + 1, size);
    work->resources->array = array;
    memcpy(pointer, &array, sizeof array);
    return array ? GrB_SUCCESS : GrB_OUT_OF_MEMORY;
}

GrB_Info workspace_finish(workspace *work, GrB_Info info) {
    while (work->resources) {
        resource *first = work->resources;
        work->resources = first->next;
        GrB_Matrix_free(&first->made.matrix);
        GrB_Vector_free(&first->made.vector);
        GrB_Scalar_free(&first->made.scalar);
        GrB_Semiring_free(&first->made.semiring);
        GrB_Monoid_free(&first->made.monoid);
        GrB_UnaryOp_free(&first->made.function);
        GrB_BinaryOp_free(&first->made.operation);
        GrB_Type_free(&first->made.type);
        free(first->array);
        free(first);
    }
    return info;
}
