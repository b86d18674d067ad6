/* Induced subgraphs: some vertices, and the edges among them. graph_neighborhood in paths.h lists
 * the vertices around one. */
#ifndef GRAPH_SUBGRAPH_H
#define GRAPH_SUBGRAPH_H

#include <graph/store.h>
#include <graph/table.h>

/* Makes the subgraph of a square CSR on `vertices`, with its values. The list may be in any order
 * and have repeats; vertex i of the result is the ith smallest of them. A vertex out of range is
 * GRAPH_ERROR_DATA. The caller destroys `out`. Linear time. */
GRAPH_CALL graph_status graph_csr_subgraph(graph_context *context, const graph_csr *graph,
                                           const graph_array *vertices, graph_csr **out);

/* Makes the subgraph of a square table in the same way, on the host. It is sparse, and keeps the
 * ids, the labels, the values in their own type, repeated entries and isolated vertices. A column
 * that may not be the weights at all is left out, with a warning. With GRAPH_DIRECTION_AUTO it
 * keeps the table's direction, and otherwise it declares that one. The caller destroys `out`. Costs
 * at most two sorts. */
GRAPH_CALL graph_status graph_table_subgraph(graph_context *context, const graph_table *table,
                                             const graph_array *vertices, graph_direction direction,
                                             graph_table **out);

#endif
