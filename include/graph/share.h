/* Calls for a matrix that is too large for one process. A graph_share describes a shard, which is a
 * range of rows that is searched on its own. A graph_piece is a chunk of rows that is streamed for
 * preparing or writing. The results equal those for the whole matrix. To read one shard of a file,
 * see graph_read_options. */
#ifndef GRAPH_SHARE_H
#define GRAPH_SHARE_H

#include <graph/lists.h>
#include <graph/matrix.h>
#include <graph/write.h>

/* Put this in a search's options to say that the rows searched are one shard of a larger matrix.
 * The lists then index rows of the whole matrix, and hold the best pairs of this shard and of
 * `earlier`. They may be short until the same queries have searched every shard, in any order:
 *
 *     graph_lists *lists = NULL;
 *     for (int s = 0; s < shards; s++) {
 *         graph_share share = {sizeof share, first_row[s], all_rows, lists};
 *         graph_lists *earlier = lists;
 *         options.share = &share;
 *         status = graph_knn(context, rows[s], queries, k, &options, &lists);
 *         graph_lists_destroy(earlier);
 *     }
 *
 * If the queries are themselves a shard, search that shard first, as a self-join. If that has
 * `upper`, shards that precede the queries add nothing. Such a search is exact at any `recall`,
 * unlike graph_team_knn. It cannot have both `top` and `upper`; graph_lists_fold gives that result.
 */
typedef struct graph_share {
    uint64_t size;              /* the caller sets it to sizeof the struct */
    int64_t first_row;          /* the shard's first row in the whole matrix */
    int64_t all_rows;           /* the rows of the whole matrix; at most 2^31 - 1 */
    const graph_lists *earlier; /* the previous shard's result, with equal options, or NULL */
} graph_share;

/* Consecutive rows on the host, in arrays of any type. Sparse rows are a CSR without duplicates
 * whose offsets start at 0. For dense rows, `offsets` is empty and `values` is the matrix. */
typedef struct graph_piece {
    graph_array offsets;
    graph_array indices;
    graph_array values; /* empty if a CSR has no values */
} graph_piece;

/* A callback that fills the zeroed `piece` with one or more rows from `first_row` on, or with none
 * if the matrix has no rows. The arrays must stay valid until its next call. The library makes up
 * to three passes over the rows, each in order. The callback runs on the calling thread, and must
 * not use the context. Any status but GRAPH_OK ends the call with that status. */
typedef graph_status graph_piece_function(void *user, int64_t first_row, graph_piece *piece);

/* A matrix whose rows are fetched in chunks. */
typedef struct graph_pieces {
    uint64_t size; /* the caller sets it to sizeof the struct */
    int64_t rows;
    int64_t cols;
    int64_t entries; /* needed only for writing */
    int64_t pattern; /* needed only for writing; not 0 if the pieces have no values */
    graph_piece_function *fetch;
    void *user;
    int64_t shows_names; /* for writing; not 0 to add the names of both ends to an edge list */
} graph_pieces;

/* Like graph_matrix_prepare, but the training data, `corpus`, is fetched in chunks. Nothing is
 * fetched if the preparation needs no training. Takes linear time, and memory for one chunk, plus
 * 16 bytes a row when preparing counts. */
GRAPH_CALL graph_status graph_pieces_prepare(graph_context *context, const graph_matrix *matrix,
                                             graph_preparation preparation,
                                             const graph_pieces *corpus, graph_matrix **out);

/* Writes sparse chunks to a file as graph_lists_write does, with memory for only one chunk. METIS,
 * svmlight and GraphML are GRAPH_ERROR_UNSUPPORTED, and the report has no `sum`. Opens no
 * device. */
GRAPH_CALL graph_status graph_pieces_write(graph_context *context, const char *path,
                                           const graph_pieces *pieces,
                                           const graph_write_options *options);

/* Gives `top` with `upper` for a self-join that was searched in shards with `top` alone. `lists`
 * are the finished lists of one shard's rows, and `piece` holds those of other rows, from
 * `first_row` on. `out` has the rows of `lists`, and lists each pair of either input once, under
 * its smaller row, if it has that row. Pass `out` as `lists` with the next piece, until every row's
 * list has been seen. Lists that are not of a self-join are GRAPH_ERROR_ARGUMENT, and a malformed
 * piece is GRAPH_ERROR_DATA. Costs a pass over the piece and a sort of `out`, which the caller
 * destroys. */
GRAPH_CALL graph_status graph_lists_fold(graph_context *context, const graph_lists *lists,
                                         const graph_piece *piece, int64_t first_row,
                                         graph_lists **out);

#endif
