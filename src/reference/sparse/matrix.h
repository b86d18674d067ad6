/* Moves data between plain arrays and GraphBLAS, and reads rows off a matrix. */
#pragma once

#include "reference.h"
#include "runtime/workspace.h"

/* Duplicates are summed in ascending order, or count once if there are no values. */
GrB_Info matrix_import(workspace *work, const reference_matrix *given, GrB_Matrix *out);

/* Multiplies the diagonal of a square matrix by `factor`. */
GrB_Info matrix_scale_diagonal(workspace *work, GrB_Matrix matrix, int64_t rows, double factor);

/* The sum over each row of `term` of its entries, in a new array. */
GrB_Info matrix_sum_rows(workspace *work, GrB_Matrix matrix, int64_t rows, GrB_UnaryOp term,
                         double **sums);

/* The array 0, 1, ..., count - 1. */
GrB_Info new_sequence(workspace *work, int64_t count, GrB_Index **out);

/* A vector that has every element, zeros too. */
GrB_Info vector_import(workspace *work, const double *values, int64_t length, GrB_Vector *out);
GrB_Info vector_import_integers(workspace *work, const int64_t *values, int64_t length,
                                GrB_Vector *out);

/* The elements of a vector in a new array, with 0 for those that are absent. */
GrB_Info vector_export(workspace *work, GrB_Vector vector, int64_t length, double **out);
