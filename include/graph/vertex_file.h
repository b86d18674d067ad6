/* The vertices of a table by their ids: finding one, reading a list of them, and writing results
 * beside them. A vertex is the position of its row in the table. */
#ifndef GRAPH_VERTEX_FILE_H
#define GRAPH_VERTEX_FILE_H

#include <graph/table.h>

/* Finds the vertex that has this id, or else an equivalent one, as 7 is to 7.0. An unknown id is
 * GRAPH_ERROR_DATA. Opens no device. Linear time. */
GRAPH_CALL graph_status graph_table_find_id(graph_context *context, const graph_table *table,
                                            const char *id, int64_t *vertex);

/* A column is given by its name in the header, its number from 1, or as "last". Every default is 0
 * or NULL. */
typedef struct graph_vertices_options {
    uint64_t size;         /* set by graph_vertices_options_init */
    const char *id_column; /* for a file in which several columns could hold the ids */
    /* A column, or "none". By default it is the column that is named as weights, or without a
     * header, the one column of numbers beside the ids. */
    const char *weights;
} graph_vertices_options;

/* Sets the defaults. Call it as graph_vertices_options_init(&options, sizeof options). */
GRAPH_API void graph_vertices_options_init(graph_vertices_options *options, size_t size);

/* Reads a text that lists ids of `table`, with or without a header, and perhaps with weights.
 * graph_table_row_indices of `out` gives the vertices in the file's order, and graph_table_values
 * their weights, or an empty view. An unknown id, a negative weight and a file with no ids are
 * GRAPH_ERROR_DATA. `options` may be NULL. Opens no device. The caller destroys `out`. Linear
 * time. */
GRAPH_CALL graph_status graph_vertices_read(graph_context *context, const char *path,
                                            const graph_table *table,
                                            const graph_vertices_options *options,
                                            graph_table **out);

/* Every default is 0 or NULL. */
typedef struct graph_results_options {
    uint64_t size;            /* set by graph_results_options_init */
    const char *format;       /* "tsv", "csv" or "npy"; by default the extension decides */
    const char *const *names; /* the header of each column; may be NULL for one, "value" */
    /* The number, from 1, of a column that holds vertices, such as parents. Text has their ids, and
     * an empty field for -1. An .npy has them as they are. */
    int64_t vertex_column;
    /* The vertices to write, in this order; by default all. An .npy, which has no ids, refuses
     * this with GRAPH_ERROR_UNSUPPORTED. */
    const graph_array *rows;
} graph_results_options;

/* Sets the defaults. Call it as graph_results_options_init(&options, sizeof options). */
GRAPH_API void graph_results_options_init(graph_results_options *options, size_t size);

/* Writes `count` vectors with an element for each vertex, as graph_labels_write does, except that
 * they may hold reals. In text, a real has the fewest digits that read back as the same value of
 * its type, a whole one has no point or exponent, and infinity is "inf". An .npy is float32 if all
 * columns are, and else float64 if any is real. `table` and `options` may be NULL. Linear time. */
GRAPH_CALL graph_status graph_results_write(graph_context *context, const char *path,
                                            const graph_table *table, const graph_array *columns,
                                            int32_t count, const graph_results_options *options);

/* Checks in advance that graph_results_write accepts the name and has permission to write there. Of
 * the option `rows`, it matters only whether it is NULL. Creates nothing. */
GRAPH_CALL graph_status graph_results_check_path(graph_context *context, const char *path,
                                                 const graph_results_options *options);

#endif
