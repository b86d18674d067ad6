/* Checks the results of paths.h, centrality.h, cohesion.h and subgraph.h against the GraphBLAS
 * reference. What validate.h says of reports, memory and loading holds for these calls too.
 *
 * Each call takes the inputs of an operation, and refuses those that the operation refuses. Every
 * result vector has an element for each vertex, in any type, on the host or the context's GPU.
 * Unless a call says otherwise, it costs a few sorts of the entries, however long the paths are. */
#ifndef GRAPH_VALIDATE_ANALYTICS_H
#define GRAPH_VALIDATE_ANALYTICS_H

#include <graph/centrality.h>
#include <graph/cohesion.h>
#include <graph/validate.h>

/* Checks that `scores` are within 1e-8 in the L1 norm of the true PageRank, or of the result of the
 * options' number of iterations. Costs up to 161 passes over the entries at the default damping. */
GRAPH_CALL graph_status graph_validate_pagerank(graph_context *context,
                                                const graph_network *network,
                                                const graph_pagerank_options *options,
                                                const graph_array *scores,
                                                graph_validation *report);

/* Checks the results of graph_breadth_first exactly. `parents` may be NULL. */
GRAPH_CALL graph_status graph_validate_breadth_first(graph_context *context,
                                                     const graph_network *network, int64_t source,
                                                     const graph_array *hops,
                                                     const graph_array *parents,
                                                     graph_validation *report);

/* Checks the results of graph_shortest_paths, bit for bit. `parents` may be NULL. */
GRAPH_CALL graph_status graph_validate_shortest_paths(graph_context *context,
                                                      const graph_network *network, int64_t source,
                                                      const graph_array *distances,
                                                      const graph_array *parents,
                                                      graph_validation *report);

/* Checks that `labels` are the `count` strong components, numbered as in a graph_partition. */
GRAPH_CALL graph_status graph_validate_strong_components(graph_context *context,
                                                         const graph_network *network,
                                                         const graph_array *labels, int64_t count,
                                                         graph_validation *report);

/* Checks every core number exactly. */
GRAPH_CALL graph_status graph_validate_cores(graph_context *context, const graph_network *network,
                                             const graph_array *cores, graph_validation *report);

/* Checks the results of graph_triangles: counts exactly, and shares to 1e-9 of their size. Any of
 * the three may be NULL, but not all. For each edge it intersects the rows of its two ends. */
GRAPH_CALL graph_status graph_validate_triangles(
    graph_context *context, const graph_network *network, const graph_array *counts,
    const graph_array *clustering, const graph_triangle_totals *totals, graph_validation *report);

/* Checks exact or sampled betweenness. A score may be off by 1e-9 of its size, plus 1e-9 of the
 * score of a vertex that lies on one path from each source. Each source costs two passes over the
 * entries, and each level of a batch of searches some tens of microseconds. */
GRAPH_CALL graph_status graph_validate_betweenness(graph_context *context,
                                                   const graph_network *network,
                                                   const graph_betweenness_options *options,
                                                   const graph_array *scores,
                                                   graph_validation *report);

/* Checks the CSR that graph_csr_subgraph should give. `values` may be NULL or empty if every entry
 * is 1. Rows must be sorted and values exact. */
GRAPH_CALL graph_status graph_validate_subgraph(graph_context *context, const graph_csr *graph,
                                                const graph_array *vertices,
                                                const graph_array *offsets,
                                                const graph_array *indices,
                                                const graph_array *values,
                                                graph_validation *report);

#endif
