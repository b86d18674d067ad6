/* Compares the rows of `a` with those of `b`. If `b` is NULL, it compares the rows of `a` with each
 * other, which is called a self-join.
 *
 * Either matrix may be sparse or dense, and both must have the same columns. Values are
 * similarities if the metric is one, and else distances. In a self-join a row's distance to itself
 * is 0, except with the dot metric. `options` may be NULL. Sparse rows cost a step for every two
 * entries in the same column, and a short one for each pair of rows. Dense rows cost a step for
 * each column of each pair. */
#ifndef GRAPH_SIMILARITY_H
#define GRAPH_SIMILARITY_H

#include <graph/share.h>

typedef struct graph_similarity_options {
    uint64_t size;     /* set by graph_similarity_options_init */
    int32_t metric;    /* a graph_metric; default GRAPH_METRIC_COSINE */
    int32_t distance;  /* not 0: convert a similarity to its distance; default 0 */
    double p;          /* minkowski's power, at least 1; default 2 */
    int64_t first_row; /* a range of the rows of `a`, which become the result's rows from 0; */
    int64_t row_count; /* the defaults, 0 and -1, take all. Pairs and edges take no range. */
    /* The rest is for graph_similarity_lists. */
    int64_t top;      /* the most pairs for a row; the default, 0, is no limit */
    double threshold; /* the worst value to list, rounded to float32; the default, NaN, is none */
    int64_t upper;    /* not 0: a self-join lists each pair once, under its smaller row */
    const graph_share *share; /* if the searched rows are a shard; default NULL */
    uint64_t initialized;     /* set by graph_similarity_options_init */
    int64_t
        min_shared; /* the fewest columns that a listed pair shares; the default, 0, is no limit */
    double shrink;  /* multiplies each value by shared / (shared + shrink); default 0 */
} graph_similarity_options;

/* Sets the defaults. Call it as graph_similarity_options_init(&options, sizeof options). */
GRAPH_API void graph_similarity_options_init(graph_similarity_options *options, size_t size);

/* Lists each row's best pairs, by `top`, `threshold` or both. A self-join leaves out a row's pair
 * with itself. With `top`, a similarity lists only rows that share a column. With both `top` and
 * `upper`, a pair is listed if it is in the top of either row, and no range may be given. Memory
 * grows with the result, by 24 bytes a pair. The caller destroys `out`.
 *
 * Two rows share a column if neither has 0 in it. `min_shared` and `shrink` apply before `top` and
 * `threshold`. With either, only rows that share a column are listed, graph_lists_shared gives
 * their number, and both matrices must fit the device. They need a similarity, without `distance`
 * or `share`, and the other calls refuse them. */
GRAPH_CALL graph_status graph_similarity_lists(graph_context *context, const graph_matrix *a,
                                               const graph_matrix *b,
                                               const graph_similarity_options *options,
                                               graph_lists **out);

/* Writes every pair's value to the caller's matrix, on the host or the context's GPU. Packed
 * float32 on the device is written in place, and any other layout through tiles. Values of sparse
 * rows may be off by 1e-5, but are the same on every device. That error is absolute for metrics
 * that are at most 2, relative to the product of the rows' norms for dot, and else relative. */
GRAPH_CALL graph_status graph_similarity_dense(graph_context *context, const graph_matrix *a,
                                               const graph_matrix *b,
                                               const graph_similarity_options *options,
                                               const graph_array *out);

/* A callback that receives whole rows of the result from `first_row` on, as packed float32 on the
 * host. They stay valid until it returns. It runs on the calling thread, and must not use the
 * context. Any status but GRAPH_OK ends the call with that status. */
typedef graph_status graph_tile_function(void *user, int64_t first_row, const graph_array *tile);

/* Passes the values of graph_similarity_dense to `receive`, in order, in tiles that fit memory. */
GRAPH_CALL graph_status graph_similarity_tiles(graph_context *context, const graph_matrix *a,
                                               const graph_matrix *b,
                                               const graph_similarity_options *options,
                                               graph_tile_function *receive, void *user);

/* Writes to the caller's vector `out` the value of each pair (a_rows[i], b_rows[i]). A row out of
 * range is GRAPH_ERROR_DATA. Both matrices must fit the device. A pair costs its rows' entries. */
GRAPH_CALL graph_status graph_similarity_pairs(graph_context *context, const graph_matrix *a,
                                               const graph_matrix *b,
                                               const graph_similarity_options *options,
                                               const graph_array *a_rows, const graph_array *b_rows,
                                               const graph_array *out);

/* Copies a square `graph`, and gives each edge (u, v) the value of rows u and v of `features`. If
 * `features` is NULL the graph's own rows are used, so jaccard compares neighbourhoods. Louvain
 * refuses a result of distances. An edge costs the entries of its two rows, or for a similarity
 * little more than those of the shorter. The caller destroys `out`. */
GRAPH_CALL graph_status graph_similarity_edges(graph_context *context, const graph_csr *graph,
                                               const graph_matrix *features,
                                               const graph_similarity_options *options,
                                               graph_csr **out);

#endif
