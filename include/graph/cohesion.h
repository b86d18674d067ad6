/* How tightly knit a network is around each vertex. These calls ignore direction, weights and
 * self-loops. A directed network costs a sort more than an undirected one.
 *
 * Results go to the caller's vectors, which have an element for each vertex and any type that holds
 * the results, on the host or the context's GPU. Any result may be NULL. */
#ifndef GRAPH_COHESION_H
#define GRAPH_COHESION_H

#include <graph/network.h>

/* Finds each vertex's core number: the largest k for which it lies in a subgraph whose degrees are
 * all at least k. Linear time, in 20 bytes a vertex. */
GRAPH_CALL graph_status graph_cores(graph_context *context, const graph_network *network,
                                    const graph_array *cores, int64_t *max_core);

/* Set `size` to sizeof(graph_triangle_totals) before a call. The call overwrites the rest. */
typedef struct graph_triangle_totals {
    uint64_t size;
    int64_t triangles;
    double transitivity;    /* the share of the paths of two edges that are closed, or 0 */
    double mean_clustering; /* over all vertices, or 0 if there are none */
} graph_triangle_totals;

/* Counts the triangles at each vertex, and finds its local clustering coefficient: the share of the
 * pairs of its neighbours that are joined, or 0 if it has fewer than two. For m edges it takes time
 * m^1.5 at worst, in 4 bytes an edge, 32 a vertex, and 4 more a vertex for each CPU thread. */
GRAPH_CALL graph_status graph_triangles(graph_context *context, const graph_network *network,
                                        const graph_array *counts, const graph_array *clustering,
                                        graph_triangle_totals *totals);

#endif
