/* For rows that no one process holds: searching them a share at a time, and preparing and writing
 * them in pieces. graph_read_options reads a share. The results are those of the whole. */
#ifndef GRAPH_SHARE_H
#define GRAPH_SHARE_H

#include <graph/lists.h>
#include <graph/matrix.h>
#include <graph/write.h>

/* In a search's options, says that the rows searched are a share of more. The lists then count rows
 * among all, and have the best of this share and of `earlier`, so that they are the lists of all
 * rows once the same queries have met every share, in any order. Until then they may be short.
 *
 * If the queries are a share themselves, begin with their self-join. Such a search is exact at any
 * `recall`, and cannot have both `top` and `upper`. The later ones skip what `earlier` beats, and
 * after `upper`, a share that lies before the queries adds nothing. */
typedef struct graph_share {
    uint64_t size;              /* the caller sets it to sizeof the struct */
    int64_t first_row;          /* of this share, among all */
    int64_t all_rows;           /* at most 2^31 - 1 */
    const graph_lists *earlier; /* from the last share, with the same options; NULL at first */
} graph_share;

/* Adjacent rows on the host: a CSR with no repeats whose offsets start at 0, or with empty
 * `offsets`, the matrix in `values`. Any types will do. */
typedef struct graph_piece {
    graph_array offsets;
    graph_array indices;
    graph_array values; /* empty if a CSR has none */
} graph_piece;

/* Fills a zeroed piece with one or more rows from `first_row` on, or with none if there are none at
 * all. They must last until it is called again. It is asked for the rows in order, up to three
 * times over, on the calling thread, and must not use the context. Any status but GRAPH_OK ends the
 * call with that status. */
typedef graph_status graph_piece_function(void *user, int64_t first_row, graph_piece *piece);

/* A matrix that comes in pieces. */
typedef struct graph_pieces {
    uint64_t size; /* the caller sets it to sizeof the struct */
    int64_t rows;
    int64_t cols;
    int64_t entries; /* needed for writing alone */
    int64_t pattern; /* likewise; not 0: the pieces have no values */
    graph_piece_function *fetch;
    void *user;
} graph_pieces;

/* graph_matrix_prepare, for a corpus that comes in pieces. Where the preparation learns nothing of
 * it, none is fetched. Linear time, in memory for a piece, and for counts 16 bytes a row. */
GRAPH_CALL graph_status graph_pieces_prepare(graph_context *context, const graph_matrix *matrix,
                                             graph_preparation preparation,
                                             const graph_pieces *corpus, graph_matrix **out);

/* Writes what graph_lists_write would of sparse pieces, in memory for one piece. METIS, svmlight
 * and GraphML are GRAPH_ERROR_UNSUPPORTED, and the report has no `sum`. Opens no device. */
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
