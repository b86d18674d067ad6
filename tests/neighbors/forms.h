/* One float64 matrix in each form that the library takes. */
#pragma once

#include "neighbors/points.h"

typedef enum form {
    DENSE,
    SPARSE,
    WITH_STORED_ZEROS
} form;

typedef struct held_matrix {
    graph_csr *store;
    graph_matrix *matrix;
} held_matrix;

/* A dense form borrows `cells`. */
held_matrix hold(graph_context *context, graph_array cells, form how);
void release(held_matrix held);

/* Every element of a CSR or of packed dense rows. The caller frees them. */
double *matrix_cells(graph_context *context, const graph_matrix *matrix);
