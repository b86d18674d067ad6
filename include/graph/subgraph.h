/* Induced subgraphs: some vertices, and the edges among them. graph_neighborhood in paths.h lists
 * the vertices around one. */
#ifndef GRAPH_SUBGRAPH_H
#define GRAPH_SUBGRAPH_H

#include <graph/store.h>

/* Makes the subgraph of a square CSR on `vertices`, with its values. The list may be in any order
 * and have repeats; vertex i of the result is the ith smallest of them. A vertex out of range is
 * GRAPH_ERROR_DATA. The caller destroys `out`. Linear time. */
GRAPH_CALL graph_status graph_csr_subgraph(graph_context *context, const graph_csr *graph,
                                           const graph_array *vertices, graph_csr **out);

#endif
