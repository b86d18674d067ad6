/* Matches the columns of two tables whose rows are to be compared. `like` sets the columns and
 * their order, as training rows or a model do, and the columns of `table` are rearranged to match.
 *
 * - If both name their columns, the names decide. Positions decide if either has no names, or has a
 *   header of mere numbering (0, 1, 2 or x0, x1, x2) that shares no name with the other. The
 *   numbers of columns must then agree.
 * - A column that `table` lacks is an error, and one that `like` lacks is left out with a warning.
 * - A sparse table lists only non-zeros, so a column that it lacks counts as empty, like a movie
 *   that nobody has rated. So if `like` is sparse, the extra columns of `table` are kept, after
 *   those of `like`. A 10x table is the exception: a gene that it lacks was not measured.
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
 * `symbols` has the columns' gene symbols in the same form, or is NULL. Messages call the table
 * `title`. */
GRAPH_CALL graph_status graph_columns_create(graph_context *context, const char *title,
                                             const char *names, const char *symbols, int64_t count,
                                             graph_table **out);

/* Copies only the columns of `table` into a table without rows, which can be passed as `like`. */
GRAPH_CALL graph_status graph_columns_select(graph_context *context, const graph_table *table,
                                             graph_table **out);

/* The same for the columns that a PCA model was fitted to, with the names from its file. */
GRAPH_CALL graph_status graph_columns_of_pca(graph_context *context, const char *title,
                                             const graph_pca *model, graph_table **out);

/* Whether the columns have names, even if only 0, 1, 2 or x0, x1, x2. False for NULL. */
GRAPH_API bool graph_columns_have_names(const graph_table *table);

typedef struct graph_column_match {
    uint64_t size;     /* the caller sets it to sizeof the struct */
    int64_t cols;      /* the common columns: those of `like`, and perhaps more */
    char warning[512]; /* what was left out or assumed, or "" */
} graph_column_match;

/* Gives each column of `table` its place among the common columns, or -1 if it is left out.
 * `places` is the caller's host array, with an element for each. Columns that cannot be matched are
 * GRAPH_ERROR_DATA, and the message names the first. */
GRAPH_CALL graph_status graph_columns_match(graph_context *context, const graph_table *like,
                                            const graph_table *table, int32_t *places,
                                            graph_column_match *match);

/* Makes a table with the rows of `table` and its columns moved to those places. It has the warning
 * of the match, if any, and none of `table`'s. `out` borrows from `table`, which must outlive it.
 * graph_table_read does the same to a file that it reads with the option `like`. */
GRAPH_CALL graph_status graph_columns_align(graph_context *context, const graph_table *like,
                                            const graph_table *table, graph_table **out);

/* Finds the latitude and the longitude, in that order, for the caller's two `columns`. Their names
 * end in lat or latitude, and in lon, long, lng or longitude, in any case and perhaps before a
 * unit. Two columns without names are taken as they stand. Anything else is GRAPH_ERROR_DATA. */
GRAPH_CALL graph_status graph_columns_find_places(graph_context *context, const graph_table *table,
                                                  int32_t *columns);

/* Ranks a column of an AnnData's `var`, by its name, as the source of the genes' symbols. The .h5ad
 * reader takes the first column of the highest rank. The rank is 0 for NULL, and for a column that
 * holds no symbols. */
GRAPH_API int32_t graph_columns_symbol_rank(const char *name);

/* Whether a feature of this type is a gene, which the readers of cells prefer to other features.
 * The type is "Gene Expression" in any case, or it is empty or NULL. */
GRAPH_API bool graph_columns_type_is_gene(const char *type);

/* Puts a file's feature weights in the order of a matrix's columns, as graph_knn takes them.
 * `table` is one row or one column of real numbers. A row's names are its header, and a column's
 * are its ids or else its labels. They are matched to the columns of `like` by the rules
 * above. `weights` is the caller's, on the host, with an element for each column of `like`.
 * Another shape is GRAPH_ERROR_ARGUMENT, and names that do not match are GRAPH_ERROR_DATA. Opens no
 * device. Linear time. */
GRAPH_CALL graph_status graph_feature_weights_arrange(graph_context *context,
                                                      const graph_table *like,
                                                      const graph_table *table, double *weights);

#endif
