/* Community detection.
 *
 * These calls work on the undirected graph of a square matrix. They merge the two directions of a
 * pair by GRAPH_MERGE_MAX; for another rule, call graph_csr_symmetrize first. A negative weight is
 * GRAPH_ERROR_DATA. Labels that the caller gives are a vector of any integers, one per vertex.
 *
 * Modularity is the sum over communities of L/m - resolution * (K/2m)^2, where m is the weight of
 * all edges, L that of the edges inside the community, and K the sum of its weighted degrees. A
 * self-loop adds its weight to m and L, and twice its weight to K. With m = 0 modularity is 0.
 *
 * The constant Potts model, CPM, is the sum of L - resolution * n(n - 1)/2 over communities of n
 * vertices. Its resolution is a density, in the units of the weights. The graph's own density is
 * the weight of its edges, without self-loops, over its number of pairs of vertices. */
#ifndef GRAPH_COMMUNITY_H
#define GRAPH_COMMUNITY_H

#include <graph/partition.h>

typedef enum graph_objective {
    GRAPH_OBJECTIVE_MODULARITY = 0,
    GRAPH_OBJECTIVE_CPM = 1
} graph_objective;

/* Effort is counted in work and never in time, so a result repeats on any machine. The best effort
 * is never worse than the others, nor is the default worse than the fast one on a small graph. */
typedef enum graph_effort {
    GRAPH_EFFORT_DEFAULT = 0,
    GRAPH_EFFORT_FAST = 1, /* one run, of few passes */
    GRAPH_EFFORT_BEST = 2  /* restarts and recombination, at about 50 times the default's work */
} graph_effort;

/* A sentinel for any resolution argument, which selects 1 for modularity and the graph's density
 * for CPM. It is within 1e-13 of 1, so it can also be used as a number for modularity. */
#define GRAPH_RESOLUTION_DEFAULT 1.0000000000000939

typedef struct graph_community_options {
    uint64_t size; /* set by graph_community_options_init */
    /* 0 to 1e12; higher gives smaller communities; default GRAPH_RESOLUTION_DEFAULT */
    double resolution;
    uint64_t seed;              /* default 0 */
    const graph_array *initial; /* labels to start from; the default, NULL, is each vertex alone */
    /* 1 to 63: make a single run of at most this many levels; the default, 0, is no limit */
    int32_t max_levels;
    int32_t keep_levels; /* not 0: the result also has each level's labels; default 0 */
    int32_t objective;   /* a graph_objective; default modularity */
    int32_t effort;      /* a graph_effort */
    /* A vector of one or more resolutions to use in place of `resolution`; default NULL. Each gets
     * the partition that it would get alone: see graph_partition_at_resolution. */
    const graph_array *resolutions;
    uint64_t initialized; /* set by graph_community_options_init */
} graph_community_options;

/* Sets the defaults. Call it as graph_community_options_init(&options, sizeof options). In options
 * that it has not set up, a resolution of 0 is GRAPH_ERROR_ARGUMENT, as it was probably left
 * out. */
GRAPH_API void graph_community_options_init(graph_community_options *options, size_t size);

/* Finds connected communities by the Louvain method. Their quality is never lower than that of
 * `initial`. The result depends only on the graph and the options, which may be NULL. The caller
 * destroys `out`. Visits each entry about ten times, and needs about twice the graph's memory.
 *
 * If the device or the memory limit has no room for that, the edges are streamed from the host, and
 * the device needs 50 to 110 bytes a vertex. `graph` may also be a store on the host whatever the
 * context's device is, which suits a graph that the device cannot hold. The result is the same. */
GRAPH_CALL graph_status graph_louvain(graph_context *context, const graph_csr *graph,
                                      const graph_community_options *options,
                                      graph_partition **out);

/* Like graph_louvain, but by the Leiden method, which contracts connected parts of communities so
 * that whole parts can move. It finds better communities, in two to three times the time and with
 * more memory. */
GRAPH_CALL graph_status graph_leiden(graph_context *context, const graph_csr *graph,
                                     const graph_community_options *options, graph_partition **out);

/* Computes the modularity of any labels. Costs a sort of the labels and a pass over the entries. */
GRAPH_CALL graph_status graph_modularity(graph_context *context, const graph_csr *graph,
                                         const graph_array *labels, double resolution,
                                         double *modularity);

/* Makes the undirected graph of the groups 0 to `groups` - 1. An edge has the weight of all edges
 * between two groups, and a self-loop that of the edges inside one. Sums are rounded to float32. A
 * label out of range, or a sum beyond float32, is GRAPH_ERROR_DATA. The caller destroys `out`.
 * Costs a pass over the entries and a sort of the result. */
GRAPH_CALL graph_status graph_contract(graph_context *context, const graph_csr *graph,
                                       const graph_array *labels, int64_t groups, graph_csr **out);

#endif
