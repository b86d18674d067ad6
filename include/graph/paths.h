/* What can be reached in a network, and how far it is. Paths follow the direction of the edges.
 *
 * Results go to the caller's vectors, which may have any type that holds them, on the host or the
 * context's GPU. A vertex that the network lacks is GRAPH_ERROR_ARGUMENT. */
#ifndef GRAPH_PATHS_H
#define GRAPH_PATHS_H

#include <graph/network.h>
#include <graph/partition.h>

/* Finds the number of edges on a shortest path from `source` to each vertex, whatever the weights,
 * by breadth-first search. A vertex's parent is the least of those that come just before it on such
 * a path. A vertex that is not reached has -1 in both vectors, and the source has the parent -1.
 * `reached` counts the source too. Any of the three results may be NULL. Linear time, in 25 bytes a
 * vertex. */
GRAPH_CALL graph_status graph_breadth_first(graph_context *context, const graph_network *network,
                                            int64_t source, const graph_array *hops,
                                            const graph_array *parents, int64_t *reached);

/* Finds the length of a shortest path from `source` to each vertex, with the bits that Dijkstra's
 * algorithm gives in float64, or infinity. An unweighted edge has the length 1, and a network of
 * strengths is GRAPH_ERROR_ARGUMENT. A vertex's parent is the least of those that come just before
 * it on the shortest paths with the fewest edges, or -1. Any of the three results may be NULL.
 * Nearly linear time in practice, in 40 bytes a vertex. */
GRAPH_CALL graph_status graph_shortest_paths(graph_context *context, const graph_network *network,
                                             int64_t source, const graph_array *distances,
                                             const graph_array *parents, int64_t *reached);

/* Follows the `parents` of a search from `source`, and writes the path to `target` to the start of
 * `vertices`, source first. That vector is as long as `parents`. `count` gets the number of
 * vertices on the path, which is 0 if there is none. Parents that are not a tree are
 * GRAPH_ERROR_DATA. Linear time, on the host. */
GRAPH_CALL graph_status graph_trace_path(graph_context *context, const graph_array *parents,
                                         int64_t source, int64_t target,
                                         const graph_array *vertices, int64_t *count);

/* Writes the vertices that are at most `hops` edges from `center`, in ascending order, to the start
 * of `vertices`, which has an element for each vertex of the network. `count` gets their number.
 * Linear time. */
GRAPH_CALL graph_status graph_neighborhood(graph_context *context, const graph_network *network,
                                           int64_t center, int64_t hops,
                                           const graph_array *vertices, int64_t *count);

/* The strongly connected components, numbered as graph_components numbers the weak ones. The caller
 * destroys `out`. Linear time, with a sort of the components. */
GRAPH_CALL graph_status graph_strong_components(graph_context *context,
                                                const graph_network *network,
                                                graph_partition **out);

#endif
