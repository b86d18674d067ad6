/* The upper triangle of a sparse matrix, which has each edge of an undirected graph once. */
#ifndef GRAPH_UPPER_TRIANGLE_H
#define GRAPH_UPPER_TRIANGLE_H

#include <graph/store.h>

/* A copy of the entries on and above the diagonal. The caller destroys `out`. Linear time, with a
 * copy of the store on the host. */
GRAPH_CALL graph_status graph_csr_upper_triangle(graph_context *context, const graph_csr *csr,
                                                 graph_csr **out);

#endif
