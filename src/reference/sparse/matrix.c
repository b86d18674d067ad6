#include "sparse/matrix.h"

#include <stdlib.h>

static int compare_values(const void *a, const void *b) {
    float left = **(const float *const *)a;
    float right = **(const float *const *)b;
    return (left > right) - (left < right);
}

typedef struct tuples {
    GrB_Index *rows;
    GrB_Index *cols;
    double *values;
} tuples;

static void list_csr(const reference_matrix *given, const tuples *list) {
    for (int64_t row = 0; row < given->rows; row++) {
        for (int64_t entry = given->offsets[row]; entry < given->offsets[row + 1]; entry++) {
            list->rows[entry] = (GrB_Index)row;
            list->cols[entry] = (GrB_Index)given->col_indices[entry];
            list->values[entry] = given->values ? given->values[entry] : 1;
        }
    }
}

static void list_dense(const reference_matrix *given, const tuples *list) {
    for (int64_t entry = 0; entry < given->entries; entry++) {
        list->rows[entry] = (GrB_Index)(entry / given->cols);
        list->cols[entry] = (GrB_Index)(entry % given->cols);
        list->values[entry] = given->dense[entry];
    }
}

/* GraphBLAS joins duplicates in the order in which they are listed, so list them by value. */
static GrB_Info list_coo(workspace *work, const reference_matrix *given, const tuples *list) {
    const float **order = NULL;
    if (given->values) {
        TRY(NEW_ARRAY(work, &order, given->entries));
        for (int64_t entry = 0; entry < given->entries; entry++) {
            order[entry] = &given->values[entry];
        }
        qsort((void *)order, (size_t)given->entries, sizeof *order, compare_values);
    }
    for (int64_t at = 0; at < given->entries; at++) {
        int64_t entry = order ? order[at] - given->values : at;
        list->rows[at] = (GrB_Index)given->row_indices[entry];
        list->cols[at] = (GrB_Index)given->col_indices[entry];
        list->values[at] = order ? *order[at] : 1;
    }
    return GrB_SUCCESS;
}

static GrB_Info build(workspace *scratch, const reference_matrix *given, GrB_Matrix matrix) {
    tuples list;
    TRY(NEW_ARRAY(scratch, &list.rows, given->entries));
    TRY(NEW_ARRAY(scratch, &list.cols, given->entries));
    TRY(NEW_ARRAY(scratch, &list.values, given->entries));
    if (given->offsets) {
        list_csr(given, &list);
    } else if (given->row_indices) {
        TRY(list_coo(scratch, given, &list));
    } else {
        list_dense(given, &list);
    }
    return GrB_Matrix_build_FP64(matrix, list.rows, list.cols, list.values,
                                 (GrB_Index)given->entries,
                                 given->values ? GrB_PLUS_FP64 : GrB_FIRST_FP64);
}

GrB_Info matrix_import(workspace *work, const reference_matrix *given, GrB_Matrix *out) {
    TRY(new_matrix(work, given->rows, given->cols, out));
    workspace scratch = {0};
    return workspace_finish(&scratch, build(&scratch, given, *out));
}

GrB_Info matrix_scale_diagonal(workspace *work, GrB_Matrix matrix, int64_t rows, double factor) {
    GrB_Matrix diagonal = NULL;
    TRY(new_matrix(work, rows, rows, &diagonal));
    TRY(GrB_Matrix_select_INT64(diagonal, NULL, NULL, GrB_DIAG, matrix, 0, NULL));
    return GrB_Matrix_apply_BinaryOp2nd_FP64(matrix, NULL, GrB_SECOND_FP64, GrB_TIMES_FP64,
                                             diagonal, factor, NULL);
}

GrB_Info matrix_sum_rows(workspace *work, GrB_Matrix matrix, int64_t rows, GrB_UnaryOp term,
                         double **sums) {
    GrB_Index cols = 0;
    GrB_Matrix terms = NULL;
    GrB_Vector totals = NULL;
    TRY(GrB_Matrix_ncols(&cols, matrix));
    TRY(new_matrix(work, rows, (int64_t)cols, &terms));
    TRY(new_vector(work, rows, &totals));
    TRY(GrB_Matrix_apply(terms, NULL, NULL, term, matrix, NULL));
    TRY(GrB_Matrix_reduce_Monoid(totals, NULL, NULL, GrB_PLUS_MONOID_FP64, terms, NULL));
    TRY(GrB_Matrix_clear(terms));
    return vector_export(work, totals, rows, sums);
}

GrB_Info new_sequence(workspace *work, int64_t count, GrB_Index **out) {
    TRY(NEW_ARRAY(work, out, count));
    for (int64_t at = 0; at < count; at++) {
        (*out)[at] = (GrB_Index)at;
    }
    return GrB_SUCCESS;
}

GrB_Info vector_import(workspace *work, const double *values, int64_t length, GrB_Vector *out) {
    GrB_Index *positions = NULL;
    TRY(new_sequence(work, length, &positions));
    TRY(new_vector(work, length, out));
    return GrB_Vector_build_FP64(*out, positions, values, (GrB_Index)length, GrB_FIRST_FP64);
}

GrB_Info vector_import_integers(workspace *work, const int64_t *values, int64_t length,
                                GrB_Vector *out) {
    GrB_Index *positions = NULL;
    TRY(new_sequence(work, length, &positions));
    TRY(new_vector(work, length, out));
    return GrB_Vector_build_INT64(*out, positions, values, (GrB_Index)length, GrB_FIRST_INT64);
}

GrB_Info vector_export(workspace *work, GrB_Vector vector, int64_t length, double **out) {
    GrB_Index present = 0;
    GrB_Index *positions = NULL;
    double *values = NULL;
    TRY(GrB_Vector_nvals(&present, vector));
    TRY(NEW_ARRAY(work, &positions, (int64_t)present));
    TRY(NEW_ARRAY(work, &values, (int64_t)present));
    TRY(NEW_ARRAY(work, out, length));
    TRY(GrB_Vector_extractTuples_FP64(positions, values, &present, vector));
    for (GrB_Index at = 0; at < present; at++) {
        (*out)[positions[at]] = values[at];
    }
    return GrB_SUCCESS;
}
