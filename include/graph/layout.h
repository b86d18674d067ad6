/* Positions for a graph's vertices in two or three dimensions, by UMAP's method (McInnes, Healy and
 * Melville, 2018). For rows of features, lay out the `umap` graph of their neighbours. */
#ifndef GRAPH_LAYOUT_H
#define GRAPH_LAYOUT_H

#include <graph/store.h>

/* The largest spread, and the inverse of the smallest. */
#define GRAPH_LAYOUT_MOST_SPREAD 1e6

typedef struct graph_layout_options {
    uint64_t size;        /* set by graph_layout_options_init */
    uint64_t initialized; /* likewise */
    /* How close neighbours may lie, from 0 to `spread`. Less gives tighter clumps. Default 0.5. */
    double min_dist;
    double spread; /* the scale of the distances between neighbours; default 1 */
    /* The default, 0, is 500 for up to 10,000 vertices, and otherwise 200. */
    int64_t epochs;
    uint64_t seed; /* default 0 */
} graph_layout_options;

/* Sets the defaults. Call it as graph_layout_options_init(&options, sizeof options). */
GRAPH_API void graph_layout_options_init(graph_layout_options *options, size_t size);

/* Fills `positions`, a float32 or float64 matrix on the host or the context's GPU, with a row for
 * each vertex and 2 or 3 columns. The result depends only on the graph and the options, which may
 * be NULL. The boxes around connected components do not overlap in the first two columns.
 *
 * The graph is taken as undirected, as in community.h, and self-loops are ignored. A negative
 * weight is GRAPH_ERROR_DATA, and a graph of distances is GRAPH_ERROR_ARGUMENT. Costs about ten
 * sorts of the entries, and then the same time for each vertex and epoch, whatever its degree.
 * Takes up to about 80 bytes an entry. */
GRAPH_CALL graph_status graph_layout(graph_context *context, const graph_csr *graph,
                                     const graph_layout_options *options,
                                     const graph_array *positions);

/* Places new points in a layout, which does not change. Each has a row of `neighbors`, which are
 * rows of `positions`, and a row of its `distances` from them, as graph_knn finds them. Its row of
 * `out` gets the geometric median of their positions, weighted by the inverse squares of those
 * distances. A point at distance 0 from a neighbour gets that neighbour's position.
 *
 * A neighbour out of range or a negative distance is GRAPH_ERROR_DATA. Linear time, on the host. */
GRAPH_CALL graph_status graph_layout_place(graph_context *context, const graph_array *positions,
                                           const graph_array *neighbors,
                                           const graph_array *distances, const graph_array *out);

#endif
