/* A network is a graph as the analytics need it: its direction is settled, it lists the edges into
 * each vertex as well as those out of it, and its weights are float64. Make it once, and pass it to
 * the calls of centrality.h, paths.h and cohesion.h.
 *
 * A network is immutable, owns its arrays, and lies in the memory of the context's device. Any
 * context on that device may read it. It takes 8 bytes a vertex and 4 an entry, or 12 with weights,
 * and twice that if it is directed. An undirected edge is two entries. */
#ifndef GRAPH_NETWORK_H
#define GRAPH_NETWORK_H

#include <graph/store.h>

typedef struct graph_network graph_network;

typedef enum graph_direction {
    /* Edges are undirected if each is listed both ways with one weight, and directed if only some
     * are. If no pair is listed both ways, they could be friendships or citations, so that is
     * GRAPH_ERROR_DATA. A CSR is a matrix, and is taken as GRAPH_AS_LISTED. */
    GRAPH_DIRECTION_AUTO = 0,
    GRAPH_DIRECTED = 1,
    GRAPH_UNDIRECTED = 2,
    GRAPH_AS_LISTED = 3 /* directed, unless each edge is listed both ways with one weight */
} graph_direction;

/* What the weights mean. One that is negative, or above 1e290, is GRAPH_ERROR_DATA. */
typedef enum graph_weighting {
    /* For PageRank. A weight of 0 is no edge, and repeats add up. An undirected edge has the larger
     * of its two directions' weights. */
    GRAPH_STRENGTHS = 0,
    /* For shortest paths. A length of 0 is an edge, and of repeats and of an undirected edge's two
     * directions, the shortest counts. */
    GRAPH_LENGTHS = 1,
    GRAPH_UNWEIGHTED = 2 /* the weights are not read, and whatever is listed is an edge */
} graph_weighting;

/* Every default is 0. */
typedef struct graph_network_options {
    uint64_t size;     /* set by graph_network_options_init */
    int64_t direction; /* a graph_direction */
    int64_t weighting; /* a graph_weighting */
} graph_network_options;

/* Sets the defaults. Call it as graph_network_options_init(&options, sizeof options). */
GRAPH_API void graph_network_options_init(graph_network_options *options, size_t size);

/* Makes a network from a list of edges between the vertices 0 to `vertices` - 1, in any order. The
 * vectors may have any type, on the host or the context's GPU. `weights` and `options` may be NULL.
 * Without weights, a repeated edge counts once. A vertex out of range is GRAPH_ERROR_DATA. The
 * caller destroys `out`. Costs two sorts. */
GRAPH_CALL graph_status graph_network_create(graph_context *context, int64_t vertices,
                                             const graph_array *sources, const graph_array *targets,
                                             const graph_array *weights,
                                             const graph_network_options *options,
                                             graph_network **out);

/* Makes a network from a square CSR, whose entry (i, j) is an edge from i to j. Unless `weights` is
 * NULL, it has a value for each entry, and takes the place of the CSR's float32 values. Values that
 * are marked as distances cannot be strengths. The caller destroys `out`. Linear time if the matrix
 * is symmetric, and else that of a sort. */
GRAPH_CALL graph_status graph_network_from_csr(graph_context *context, const graph_csr *csr,
                                               const graph_array *weights,
                                               const graph_network_options *options,
                                               graph_network **out);

/* Frees a network, or does nothing if it is NULL. */
GRAPH_API void graph_network_destroy(graph_network *network);

/* The number of vertices, of distinct edges with self-loops, and of self-loops; 0 for NULL. */
GRAPH_API int64_t graph_network_vertices(const graph_network *network);
GRAPH_API int64_t graph_network_edges(const graph_network *network);
GRAPH_API int64_t graph_network_self_loops(const graph_network *network);

/* Whether the network was taken as directed. */
GRAPH_API bool graph_network_is_directed(const graph_network *network);

/* The weighting that was asked for, or GRAPH_UNWEIGHTED if no weights were given. */
GRAPH_API graph_weighting graph_network_weighting(const graph_network *network);

/* Read-only views of the edges out of each vertex, as a canonical CSR with float64 weights. They
 * last as long as the network. If every weight is 1, their view is empty and its data is NULL. */
GRAPH_API graph_array graph_network_offsets(const graph_network *network);
GRAPH_API graph_array graph_network_indices(const graph_network *network);
GRAPH_API graph_array graph_network_weights(const graph_network *network);

#endif
