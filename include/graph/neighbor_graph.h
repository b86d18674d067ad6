/* Turns a search's lists into a graph, without leaving the device. docs/neighbors.md says which
 * kind to choose. */
#ifndef GRAPH_NEIGHBOR_GRAPH_H
#define GRAPH_NEIGHBOR_GRAPH_H

#include <graph/lists.h>
#include <graph/matrix.h>

/* Connectivity, similarity and distance are directed: each list becomes a row, and any lists will
 * do. The other three are undirected, and need a self-join of all rows without `upper`. */
typedef enum graph_kind {
    GRAPH_KIND_CONNECTIVITY = 0, /* 1 for each listed pair */
    GRAPH_KIND_MUTUAL = 1,       /* 1 where each row lists the other */
    /* As in Seurat: the Jaccard similarity of two rows' lists, each including its own row, where
     * that is at least 1/15. It has no self-loops. */
    GRAPH_KIND_SNN = 2,
    GRAPH_KIND_UMAP = 3,       /* UMAP's and scanpy's weights, with no self-loops; not for dot */
    GRAPH_KIND_SIMILARITY = 4, /* for a similarity metric; values up to 0 are dropped */
    GRAPH_KIND_DISTANCE = 5    /* zeros are stored; community detection refuses this kind */
} graph_kind;

/* The kind's name, which is static, or NULL if there is no such kind. */
GRAPH_API const char *graph_kind_name(graph_kind kind);

/* Fails as graph_csr_from_lists would if the metric has no such graph, so that a caller can ask
 * before a long search. Opens no device. */
GRAPH_CALL graph_status graph_kind_check(graph_context *context, graph_kind kind,
                                         graph_metric metric);

/* Makes lists of distances that the caller has computed, with a row of `matrix` for each query. The
 * candidates are all the elements of a dense row, or those that a sparse row stores. A list has the
 * nearest `k` of them that are within `radius`, compared in float32. A `k` of 0 is no limit, nor is
 * a radius of INFINITY, with which a row of fewer than `k` candidates is GRAPH_ERROR_DATA. So is a
 * negative distance. Unless `self_join` is 0, the matrix must be square and its diagonal is left
 * out. The lists' metric is euclidean. The caller destroys `out`. Runs on the host, on a copy of
 * the values, and costs up to `k` steps for each. */
GRAPH_CALL graph_status graph_lists_from_distances(graph_context *context,
                                                   const graph_matrix *matrix, int64_t k,
                                                   double radius, int32_t self_join,
                                                   graph_lists **out);

/* Builds the graph of the given kind from a search's lists. Costs a sort of the listed pairs. The
 * kind snn also costs a step each time that two lists have a row in common, but works in batches,
 * so its memory grows only with the result. The caller destroys `out`. */
GRAPH_CALL graph_status graph_csr_from_lists(graph_context *context, const graph_lists *lists,
                                             graph_kind kind, graph_csr **out);

#endif
