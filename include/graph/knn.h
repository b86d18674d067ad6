/* Nearest neighbours: for each query, the k rows with the smallest (distance, index).
 *
 * With `queries` NULL the rows are their own queries, and each is left out of its list by index, so
 * that its duplicates stay. Rows and queries may each be sparse or dense. A k that is below 1, or
 * above the rows available, is GRAPH_ERROR_ARGUMENT. An exact search looks at every pair, most of
 * them through a fast filter that cannot change the result. The caller destroys every `out`. */
#ifndef GRAPH_KNN_H
#define GRAPH_KNN_H

#include <graph/share.h>

typedef struct graph_index graph_index;

typedef struct graph_knn_options {
    uint64_t size;        /* set by graph_knn_options_init */
    int32_t metric;       /* a graph_metric; default GRAPH_METRIC_EUCLIDEAN */
    int32_t include_self; /* not 0: without queries, a row is the first of its own k; default 0 */
    double p;             /* minkowski's power, at least 1; default 2 */
    /* SciPy's `w`: a weight for each column, none negative and not all 0. dot, overlap, tanimoto,
     * hellinger and jensenshannon refuse it. The default, NULL, is all 1. */
    const graph_array *feature_weights;
    /* From 0 to 1: the share of the listed neighbours that must be as near as the true kth. The
     * search measures it on rows that it solves exactly, and works until it holds, or searches
     * exactly where that is cheaper. graph_lists_recall reports it. 1 and 0, the default, are
     * exact. */
    double recall;
    uint64_t seed;            /* of a search for a recall; default 0 */
    const graph_share *share; /* of the rows, for graph_knn alone; the default, NULL, is all */
    uint64_t initialized;     /* set by graph_knn_options_init */
} graph_knn_options;

/* Sets the defaults. Call it as graph_knn_options_init(&options, sizeof options). */
GRAPH_API void graph_knn_options_init(graph_knn_options *options, size_t size);

/* One search. `options` may be NULL. */
GRAPH_CALL graph_status graph_knn(graph_context *context, const graph_matrix *rows,
                                  const graph_matrix *queries, int64_t k,
                                  const graph_knn_options *options, graph_lists **out);

/* Prepares `rows`, which must outlive the index, for many searches. Rows that do not fit the device
 * or the memory limit stay where they are, and each search streams them. An index is immutable, and
 * any context on its device may search it. Linear time. */
GRAPH_CALL graph_status graph_index_create(graph_context *context, const graph_matrix *rows,
                                           const graph_knn_options *options, graph_index **out);

/* Takes NULL. */
GRAPH_API void graph_index_destroy(graph_index *index);

/* Gives what graph_knn would with the index's rows and options. */
GRAPH_CALL graph_status graph_index_search(graph_context *context, const graph_index *index,
                                           const graph_matrix *queries, int64_t k,
                                           graph_lists **out);

#endif
