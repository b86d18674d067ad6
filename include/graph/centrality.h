/* Scores of how much each vertex of a network matters. Both follow the direction of the edges.
 *
 * The float64 scores go to the caller's vector, which has an element for each vertex, on the host
 * or the context's GPU. `options` may be NULL. */
#ifndef GRAPH_CENTRALITY_H
#define GRAPH_CENTRALITY_H

#include <graph/network.h>

typedef struct graph_pagerank_options {
    uint64_t size;       /* set by graph_pagerank_options_init */
    int64_t initialized; /* likewise */
    double damping;      /* the chance of following an edge: from 0 to below 1; default 0.85 */
    /* Runs exactly this many iterations from the uniform vector. The default, 0, runs until the
     * scores are within 1e-8 of the true ones in the L1 norm, and needs a damping of at most
     * 0.999999. */
    int64_t iterations;
    /* For personalised PageRank, the vertices to which the walk teleports. The default, NULL, is
     * all of them. A vertex that is listed twice counts once. */
    const graph_array *sources;
    /* A weight for each of `sources`, which adds up if it is listed twice; by default all equal. */
    const graph_array *source_weights;
} graph_pagerank_options;

/* Sets the defaults. Call it as graph_pagerank_options_init(&options, sizeof options). */
GRAPH_API void graph_pagerank_options_init(graph_pagerank_options *options, size_t size);

/* PageRank, whose scores sum to 1. From a vertex with no edge out, the walk teleports. A self-loop
 * is one edge. A network of lengths is GRAPH_ERROR_ARGUMENT. `iterations`, which may be NULL, gets
 * the number that ran. At the default damping that is at most 123 on a directed network, and about
 * 40 on an undirected one. Each is one pass over the edges. Takes up to 40 bytes a vertex, and 8 an
 * entry if there are weights. */
GRAPH_CALL graph_status graph_pagerank(graph_context *context, const graph_network *network,
                                       const graph_pagerank_options *options,
                                       const graph_array *scores, int64_t *iterations);

/* Every default is 0 or NULL, which gives the exact, normalised scores. */
typedef struct graph_betweenness_options {
    uint64_t size; /* set by graph_betweenness_options_init */
    /* Estimates the scores, without bias, from this many distinct sources. A number above that of
     * the vertices takes them all. */
    int64_t samples;
    uint64_t seed;              /* chooses the samples */
    const graph_array *sources; /* the sample itself, in place of `samples`; repeats count once */
    /* Not 0: a score is a number of pairs, unordered if the network is undirected, and not a share
     * of all the pairs of other vertices. */
    int64_t count_pairs;
} graph_betweenness_options;

/* Sets the defaults. Call it as graph_betweenness_options_init(&options, sizeof options). */
GRAPH_API void graph_betweenness_options_init(graph_betweenness_options *options, size_t size);

/* Betweenness: the share of the shortest paths between other vertices that pass through a vertex.
 * Paths count edges, whatever the weights, and there may be any number of them. `sources`, which
 * may be NULL, gets the number of sources that were used. Each costs two or three passes over the
 * edges. Takes 36 bytes a vertex for each CPU thread, or about 20 for each source that a GPU works
 * on at once; either works on fewer if memory is short. */
GRAPH_CALL graph_status graph_betweenness(graph_context *context, const graph_network *network,
                                          const graph_betweenness_options *options,
                                          const graph_array *scores, int64_t *sources);

/* Writes the positions of the highest `scores` to all of `positions`, best first, with ties going
 * to the earlier position. `positions` may have at most as many elements as `scores`. Costs a
 * sort, on the host. */
GRAPH_CALL graph_status graph_top_scores(graph_context *context, const graph_array *scores,
                                         const graph_array *positions);

#endif
