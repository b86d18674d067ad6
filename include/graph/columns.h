/* How the columns of two tables meet when their rows are compared. `like` sets the columns and
 * their order, as training rows or a model do, and `table` is brought into line with it.
 *
 * - If both name their columns, the names decide. If either has no names, or has a header that only
 *   counts (0, 1, 2 or x0, x1, x2) and shares no name with the other, positions decide, and the
 *   numbers of columns must agree.
 * - A column that `table` lacks is an error, and one that `like` lacks is left out with a warning.
 * - A sparse table lists only what is not zero, so a column that it lacks is empty, as is a movie
 *   that nobody in a file of ratings has seen. If `like` is sparse, the other's further columns
 *   therefore follow its own. A 10x table is the exception: a gene that it lacks was not measured.
 * - A repeated name is an error, unless both have the same names in the same order, or its columns
 *   are left out.
 *
 * No call here opens a device. Each takes linear time, and the caller destroys every `out`. */
#ifndef GRAPH_COLUMNS_H
#define GRAPH_COLUMNS_H

#include <graph/pca.h>
#include <graph/table.h>

/* A dense table without rows, which stands for the columns of an array in memory. `names` has
 * `count` strings one after another, each ended by a NUL, or is NULL if the columns have no names.
 * Messages call the table `title`. */
GRAPH_CALL graph_status graph_columns_create(graph_context *context, const char *title,
                                             const char *names, int64_t count, graph_table **out);

/* A table without rows, whose columns meet others as those of `table` do. */
GRAPH_CALL graph_status graph_columns_select(graph_context *context, const graph_table *table,
                                             graph_table **out);

/* The same for the columns that a model was fitted to, with the names that its file gave them. */
GRAPH_CALL graph_status graph_columns_of_pca(graph_context *context, const char *title,
                                             const graph_pca *model, graph_table **out);

/* Whether the columns have names, or a header that counts them. False for NULL. */
GRAPH_API bool graph_columns_have_names(const graph_table *table);

typedef struct graph_column_match {
    uint64_t size;     /* the caller sets it to sizeof the struct */
    int64_t cols;      /* of both once they are in line: those of `like`, and perhaps more */
    char warning[512]; /* what was left out or assumed, or "" */
} graph_column_match;

/* Gives each column of `table` its place among the common columns, or -1 if it is left out.
 * `places` is the caller's, on the host, with an element for each. Columns that cannot meet are
 * GRAPH_ERROR_DATA, and the message names the first. */
GRAPH_CALL graph_status graph_columns_match(graph_context *context, const graph_table *like,
                                            const graph_table *table, int32_t *places,
                                            graph_column_match *match);

/* The rows of `table` with its columns moved to those places, and with only the match's warning.
 * `out` borrows from `table`, which must outlive it. graph_table_read does the same to a file that
 * it reads with the option `like`. */
GRAPH_CALL graph_status graph_columns_align(graph_context *context, const graph_table *like,
                                            const graph_table *table, graph_table **out);

#endif
