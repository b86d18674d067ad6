/* What the CPU's files of this topic share. graph/pca/ops.h says what each operation does. */
#pragma once

#include "cpu/runtime/loops.h"
#include "graph/pca/ops.h"

/* A row of a thin block, as one SIMD value. */
typedef double thin_row __attribute__((vector_size(THIN_WIDTH * sizeof(double)), aligned(8)));

/* The threads for `tasks` calls of OpenBLAS, which have this many multiplications in all. */
int cpu_blas_threads(const graph_context *context, int64_t tasks, double terms);

/* Computes one task of a product, between blas_enter and blas_leave. The transpose flags and
 * strides come from `whole`, as the layout of a thin slice is ambiguous. */
void cpu_call_blas(const matrix_product *whole, const matrix_product *task);

graph_status cpu_multiply_centred(scope *scratch, const centred_rows *rows, graph_array block,
                                  graph_array out);
graph_status cpu_add_gram_parts(scope *scratch, const centred_rows *rows, graph_array parts);
graph_status cpu_project_out(scope *scratch, const graph_array *basis, double *block,
                             double *overlaps);
graph_status cpu_sum_column_part(graph_context *context, const moments_job *job, int64_t items);
graph_status cpu_multiply_thin(scope *scratch, const thin_product *product);
graph_status cpu_multiply_sparse(graph_context *context, const shifted_csr *matrix,
                                 const double *dense, int64_t width, double *out);
