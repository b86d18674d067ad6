/* Writes a matrix of either kind to a file, by the rules of graph/write.h. */
#ifndef GRAPH_MATRIX_FILE_H
#define GRAPH_MATRIX_FILE_H

#include <graph/matrix.h>
#include <graph/write.h>

/* Writes a sparse matrix as graph_csr_write does, and a dense one as a dense writer does, but in
 * float64 if float32 would round any of its values. Linear time, with a copy on the host unless the
 * values lie there packed and in that type. */
GRAPH_CALL graph_status graph_matrix_write(graph_context *context, const char *path,
                                           const graph_matrix *matrix,
                                           const graph_write_options *options);

#endif
