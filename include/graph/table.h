/* A table is what a file holds, on the host: a sparse or dense matrix in the file's own value
 * type, with the ids of its rows and what the reader noticed. It is immutable, and any context may
 * use it. docs/formats.md has each format's rules and limits.
 *
 * Views and strings last as long as the table. Accessors accept NULL, and give 0, "" or an empty
 * view for what a table lacks. */
#ifndef GRAPH_TABLE_H
#define GRAPH_TABLE_H

#include <graph/network.h>
#include <graph/store.h>

typedef struct graph_table graph_table;

/* Whether the first row of a text table names its columns. */
typedef enum graph_header {
    GRAPH_HEADER_AUTO = 0,
    GRAPH_HEADER_YES = 1,
    GRAPH_HEADER_NO = 2
} graph_header;

/* Whether the lines of a text table that start with # or % are comments. By default they are,
 * unless they fit the data. */
typedef enum graph_comments {
    GRAPH_COMMENTS_AUTO = 0,
    GRAPH_COMMENTS_YES = 1,
    GRAPH_COMMENTS_NO = 2
} graph_comments;

/* Unless it is general, a sparse table lists only the diagonal and what lies below. */
typedef enum graph_symmetry {
    GRAPH_GENERAL = 0,
    GRAPH_SYMMETRIC = 1,
    GRAPH_SKEW_SYMMETRIC = 2,
    GRAPH_HERMITIAN = 3
} graph_symmetry;

/* How a column of a text table was understood. */
typedef enum graph_column_role {
    GRAPH_COLUMN_UNUSED = 0,
    GRAPH_COLUMN_SOURCE = 1,
    GRAPH_COLUMN_TARGET = 2,
    GRAPH_COLUMN_WEIGHT = 3,
    GRAPH_COLUMN_FEATURE = 4,
    GRAPH_COLUMN_ID = 5,
    GRAPH_COLUMN_LABEL = 6
} graph_column_role;

/* What the caller expects the file to hold. It decides between an edge list and a feature table
 * where the text could be either, and has no effect on other formats. */
typedef enum graph_expectation {
    GRAPH_EXPECT_ANY = 0,
    GRAPH_EXPECT_GRAPH = 1,
    GRAPH_EXPECT_FEATURES = 2
} graph_expectation;

/* A column is given by its name in the header or its number from 1. Every default is 0 or NULL. */
typedef struct graph_read_options {
    uint64_t size;      /* set by graph_read_options_init */
    const char *format; /* a graph_read_format_name; by default, contents and name decide */
    /* "none", "abs", or a column of an edge list. Unless a column has that name, "count" makes the
     * number of an edge's lines its weight. */
    const char *weights;
    int64_t header;           /* a graph_header */
    int64_t expect;           /* a graph_expectation */
    const char *label_column; /* of a feature table: a column, "last" or "none" */
    const char *id_column;    /* likewise */
    const char *ids;          /* a file with an id on a line for each row, such as OUT.ids */
    const char *column_ids;   /* likewise for the columns */
    /* The table that these rows will be compared with. The columns are brought into line with its
     * own, as graph/columns.h describes. An svmlight file counts its columns from the same base,
     * and a feature table may lack the labels. */
    const graph_table *like;
    int64_t transpose; /* not 0: the file's columns are the table's rows */
    /* With `shares` above 1, the rows are split into that many equal shards, and the table has only
     * number `share`, from 0. Only that shard of an .npy is loaded; other formats are read
     * whole. */
    int64_t share;
    int64_t shares;
    /* Two columns of an edge list, as "SOURCE,TARGET", whose ids name one set of vertices. */
    const char *ends;
    /* Two or three columns, as "ROW,COLUMN[,VALUE]", that list the entries of a sparse matrix. Its
     * rows and its columns each have ids of their own, as users and movies do. */
    const char *triplets;
    const char *columns;      /* of a feature table: the only features to keep, as "A,B,C" */
    const char *drop_columns; /* likewise, the columns to leave out */
    const char *decimal;      /* "point" or "comma"; the other mark may then group thousands */
    /* Of 10x data or an .h5ad: the types of feature to keep, with commas between them, or "all".
     * The default is "Gene Expression", or the only type that there is. */
    const char *feature_types;
    int64_t comments; /* a graph_comments */
    /* Not 0: an edge list's column of distances is read even where a graph is expected, and a
     * column such as "length" or "km" is marked as distances even if `weights` chose it. */
    int64_t keep_distances;
    /* Not 0: the graph is read for shortest paths. This implies `keep_distances`, and a column with
     * a name such as "distance" or "length" is read in preference to one of weights. */
    int64_t prefer_lengths;
    /* Not 0: the rows are places, for haversine. The table has only the two columns of
     * graph_columns_find_places, latitude first, which need not be named as those of `like` are.
     * `columns` chooses them as "LAT,LON" where their names do not show them. */
    int64_t places;
    /* Of an .h5ad: "X", "raw", the name of a layer, or a path such as "obsm/X_pca" or
     * "obsp/distances". The default is X, or where a graph is expected, "obsp/connectivities", or
     * with `prefer_lengths`, "obsp/distances". */
    const char *layer;
    const char *genome; /* of a 10x .h5: the only genome whose features to keep */
} graph_read_options;

/* Sets the defaults. Call it as graph_read_options_init(&options, sizeof options). */
GRAPH_API void graph_read_options_init(graph_read_options *options, size_t size);

/* The name of each format that can be read, from index 0, and then NULL. The strings are static. */
GRAPH_API const char *graph_read_format_name(int32_t index);

/* Reads a file, which may be compressed or in an archive, or a 10x folder; "-" is standard input.
 * Opens no device. `options` may be NULL. Fails with GRAPH_ERROR_IO, GRAPH_ERROR_UNSUPPORTED, or
 * GRAPH_ERROR_DATA and "FILE:LINE: ..." for the first bad line. The caller destroys `out`. Parses
 * on the context's threads in linear time, in about 28 bytes an entry, and sorts ids that are
 * names. */
GRAPH_CALL graph_status graph_table_read(graph_context *context, const char *path,
                                         const graph_read_options *options, graph_table **out);

/* Frees the table. Does nothing if it is NULL. */
GRAPH_API void graph_table_destroy(graph_table *table);

/* Makes the undirected CSR graph of a square table. Duplicates of a weighted entry are summed, and
 * then `merge` combines the two directions of each pair, unless the table is symmetric. It is
 * GRAPH_ERROR_DATA if the table is not square, or if graph_table_ambiguity is not "". The caller
 * destroys `out`. Costs two sorts. */
GRAPH_CALL graph_status graph_table_to_graph(graph_context *context, const graph_table *table,
                                             graph_merge merge, graph_csr **out);

/* The rule that suits a table's two directions: GRAPH_MERGE_SUM if its weights count lines, and
 * otherwise GRAPH_MERGE_MAX. An undirected network of the table is made by this rule. */
GRAPH_API graph_merge graph_table_merge_rule(const graph_table *table);

/* Makes the CSR matrix of any table: both halves of a symmetric one, or the non-zeros of a dense
 * one, with duplicates merged. Complex values are GRAPH_ERROR_DATA. The caller destroys `out`.
 * Costs a sort. */
GRAPH_CALL graph_status graph_table_to_csr(graph_context *context, const graph_table *table,
                                           graph_csr **out);

/* Makes the network of a square table, with its values in float64. `options` may be NULL.
 *
 * With GRAPH_DIRECTION_AUTO, the direction is that of graph_table_direction. A symmetric table has
 * each edge both ways, even with GRAPH_DIRECTED. A dense table's edges are its non-zeros.
 *
 * Ambiguous or negative values are GRAPH_ERROR_DATA, unless the weighting is GRAPH_UNWEIGHTED.
 * Distances are not strengths: an edge list of them gives an unweighted network, and another format
 * GRAPH_ERROR_DATA. For GRAPH_LENGTHS, read the file with `prefer_lengths`, since a column of
 * lengths that was not read is GRAPH_ERROR_DATA too. The caller destroys `out`. Costs two sorts. */
GRAPH_CALL graph_status graph_table_to_network(graph_context *context, const graph_table *table,
                                               const graph_network_options *options,
                                               graph_network **out);

/* The name of the format that was read. */
GRAPH_API const char *graph_table_format(const graph_table *table);

/* The shape, and the number of entries listed, repeats included; rows * cols if dense. */
GRAPH_API int64_t graph_table_rows(const graph_table *table);
GRAPH_API int64_t graph_table_cols(const graph_table *table);
GRAPH_API int64_t graph_table_entries(const graph_table *table);
GRAPH_API bool graph_table_is_dense(const graph_table *table);
GRAPH_API graph_symmetry graph_table_symmetry(const graph_table *table);

/* What the file says of its edges: GRAPH_UNDIRECTED; GRAPH_AS_LISTED if it says that they are
 * directed, or is a dense, SciPy or svmlight matrix; and GRAPH_DIRECTION_AUTO if it says nothing.
 */
GRAPH_API graph_direction graph_table_direction(const graph_table *table);

/* For a shard, these give its first row's position in the file, and a table that has only the ids
 * of all the file's rows, which is not to be destroyed. Any other table gives 0 and itself. */
GRAPH_API int64_t graph_table_first_row(const graph_table *table);
GRAPH_API const graph_table *graph_table_whole(const graph_table *table);

/* Whether it is square, and its rows and columns are not different things, as users and movies. */
GRAPH_API bool graph_table_is_graph(const graph_table *table);

/* Whether the file says that its values are distances, which community detection refuses. A CSR
 * made from the table is marked likewise, except that the graph of an edge list is unweighted
 * instead. Reading with `weights` set to "none" drops the distances. */
GRAPH_API bool graph_table_holds_distances(const graph_table *table);

/* A sparse table's int32 indices, from 0, in the file's order. */
GRAPH_API graph_array graph_table_row_indices(const graph_table *table);
GRAPH_API graph_array graph_table_col_indices(const graph_table *table);

/* The values, all finite: a vector if the table is sparse, and else a matrix, which may be stored
 * by columns. Text gives int64 or float64, and a binary file its own type. Complex values have
 * their imaginary parts in a second array of the same type and layout. */
GRAPH_API graph_array graph_table_values(const graph_table *table);
GRAPH_API graph_array graph_table_imaginary(const graph_table *table);

/* Writes a row's id as the file has it. Like snprintf, writes at most `size` bytes, with a NUL, and
 * returns the whole length; -1 if there is no such row. An edge list's rows are in ascending order
 * of id, and other tables keep the file's order. */
GRAPH_API int64_t graph_table_row_id(const graph_table *table, int64_t row, char *text,
                                     size_t size);

/* The same for a column of the matrix: a feature's name, a vertex's id, or a number. */
GRAPH_API int64_t graph_table_col_id(const graph_table *table, int64_t col, char *text,
                                     size_t size);

/* The same for a column's display name, which need not be unique: the gene's symbol in a 10x table
 * as it was read, and otherwise the column's id. */
GRAPH_API int64_t graph_table_col_symbol(const graph_table *table, int64_t col, char *text,
                                         size_t size);

/* Whether the ids are names, or numbers with gaps, so that a row's position does not give them. */
GRAPH_API bool graph_table_has_ids(const graph_table *table);

/* The columns of a text table, with the names that its header gives them. */
GRAPH_API int64_t graph_table_column_count(const graph_table *table);
GRAPH_API const char *graph_table_column_name(const graph_table *table, int64_t index);
GRAPH_API graph_column_role graph_table_column_role(const graph_table *table, int64_t index);

/* Each row's class as an int32, and the classes' names in ascending order, written as ids are. */
GRAPH_API graph_array graph_table_labels(const graph_table *table);
GRAPH_API int64_t graph_table_class_count(const graph_table *table);
GRAPH_API int64_t graph_table_class_name(const graph_table *table, int64_t index, char *text,
                                         size_t size);

/* Which values were taken as weights, in a few words, such as "none" or "column 3 (weight)". */
GRAPH_API const char *graph_table_weights(const graph_table *table);

/* Why the values cannot serve as a graph's weights until the caller chooses `weights`, or "". */
GRAPH_API const char *graph_table_ambiguity(const graph_table *table);

/* What the reader assumed that a user should know, each as "FILE:LINE: ..." or "FILE: ...". */
GRAPH_API int32_t graph_table_warning_count(const graph_table *table);
GRAPH_API const char *graph_table_warning(const graph_table *table, int32_t index);

#endif
