/* Nearest neighbours: for each query, the k nearest rows, with ties going to the smaller row.
 *
 * If `queries` is NULL, the rows are their own queries. Each is then left out of its own list, but
 * its duplicates are not. Rows and queries may each be sparse or dense. A k below 1, or above the
 * rows available, is GRAPH_ERROR_ARGUMENT. An exact search looks at every pair, most of them only
 * through a fast filter that cannot change the result. For dense rows of few columns, a spatial
 * tree makes a query's cost about log(rows) + k. The caller destroys every `out`. */
#ifndef GRAPH_KNN_H
#define GRAPH_KNN_H

#include <graph/share.h>

typedef struct graph_index graph_index;

typedef struct graph_knn_options {
    uint64_t size;        /* set by graph_knn_options_init */
    int32_t metric;       /* a graph_metric; default GRAPH_METRIC_EUCLIDEAN */
    int32_t include_self; /* not 0: without queries, each list starts with its row; default 0 */
    double p;             /* minkowski's power, at least 1; default 2 */
    /* A weight for each column, like SciPy's `w`. None may be negative, and not all 0. Dot,
     * overlap, tanimoto, hellinger, jensenshannon and haversine refuse weights. By default, NULL,
     * all are 1. */
    const graph_array *feature_weights;
    /* A value between 0 and 1 allows an approximate search, in which at least this fraction of the
     * listed rows are no farther than the true kth neighbour. The search measures that on a sample
     * of queries, and graph_lists_recall reports it. It stays exact where that is cheaper. 1 and 0,
     * the default, ask for an exact search. */
    double recall;
    uint64_t seed;            /* for the approximate search; default 0 */
    const graph_share *share; /* if the rows are a shard (graph_knn only); default NULL */
    uint64_t initialized;     /* set by graph_knn_options_init */
} graph_knn_options;

/* Sets the defaults. Call it as graph_knn_options_init(&options, sizeof options). */
GRAPH_API void graph_knn_options_init(graph_knn_options *options, size_t size);

/* Lists the k nearest `rows` of each query. `options` may be NULL. */
GRAPH_CALL graph_status graph_knn(graph_context *context, const graph_matrix *rows,
                                  const graph_matrix *queries, int64_t k,
                                  const graph_knn_options *options, graph_lists **out);

/* Lists the `rows` that are at most `radius` from each query, nearest first. A `k` above 0 keeps at
 * most that many, and 0 keeps all. The radius is rounded to float32, as the distances are, so no
 * row on the boundary is lost. Only dot takes a negative one, and it refuses `include_self`. The
 * search is exact whatever the `recall`. Memory grows with the result, by 24 bytes a pair. */
GRAPH_CALL graph_status graph_radius_search(graph_context *context, const graph_matrix *rows,
                                            const graph_matrix *queries, double radius, int64_t k,
                                            const graph_knn_options *options, graph_lists **out);

/* Prepares `rows`, which must outlive the index, for many searches. Rows that do not fit the device
 * or the memory limit stay where they are, and each search streams them. An index is immutable, and
 * any context on its device may search it. Linear time, or rows x log(rows) with a tree. With a
 * `recall` below 1, it also builds and calibrates IVF lists, in rows^1.5 time. */
GRAPH_CALL graph_status graph_index_create(graph_context *context, const graph_matrix *rows,
                                           const graph_knn_options *options, graph_index **out);

/* Frees an index. Does nothing if it is NULL. */
GRAPH_API void graph_index_destroy(graph_index *index);

/* Gives the same result as graph_knn with the index's rows and options. With a `recall` below 1,
 * queries that are too few to repay a calibration of their own use the index's, where graph_knn
 * would be exact. graph_lists_recall then reports the recall of a sample of the rows. */
GRAPH_CALL graph_status graph_index_search(graph_context *context, const graph_index *index,
                                           const graph_matrix *queries, int64_t k,
                                           graph_lists **out);

/* Gives the same result as graph_radius_search with the index's rows and options. */
GRAPH_CALL graph_status graph_index_radius_search(graph_context *context, const graph_index *index,
                                                  const graph_matrix *queries, double radius,
                                                  int64_t k, graph_lists **out);

#endif
