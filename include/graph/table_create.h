/* Makes a table from entries in memory, so that they can be cleaned, given attributes and written
 * as those of a file are. */
#ifndef GRAPH_TABLE_CREATE_H
#define GRAPH_TABLE_CREATE_H

#include <graph/table.h>

/* A list of names has one string after another, each ended by a NUL. Every default is 0 or NULL. */
typedef struct graph_table_options {
    uint64_t size;       /* set by graph_table_options_init */
    const char *title;   /* what messages call the table; by default "the table" */
    const char *row_ids; /* a distinct name for each row; by default they count from 0 */
    /* A name for each column, which says that the columns are other things than the rows. */
    const char *col_ids;
    int64_t direction; /* what graph_table_direction will give, with DIRECTED as AS_LISTED */
    /* Not 0: each entry stands for both of its directions, and may lie in either triangle. */
    int64_t symmetric;
    int64_t distances; /* not 0: the values are lengths, as in a column named "distance" */
    /* Not 0: an entry's value is the number of times that it is listed, and `values` is NULL. */
    int64_t counts_repeats;
    const graph_array *labels; /* each row's class, as an index into `classes` */
    const char *classes;       /* their names, up to that of the highest label */
    /* Not 0: the edges have lengths that are not in `values`, so shortest paths refuse the table
     * and the files that are written from it. */
    int64_t lost_lengths;
} graph_table_options;

/* Sets the defaults. Call it as graph_table_options_init(&options, sizeof options). */
GRAPH_API void graph_table_options_init(graph_table_options *options, size_t size);

/* Copies a list of entries, in any order, into a sparse table that has the format "edges" and
 * follows the rules of an edge list: repeats add up, or count once if `values` is NULL. The vectors
 * may have any type, on the host or the context's GPU. Values become int64 or float64. An index out
 * of range and a value that is not finite are GRAPH_ERROR_DATA. `options` may be NULL. The caller
 * destroys `out`. Linear time, or that of a sort with `counts_repeats`. */
GRAPH_CALL graph_status graph_table_create(graph_context *context, int64_t rows, int64_t cols,
                                           const graph_array *row_indices,
                                           const graph_array *col_indices,
                                           const graph_array *values,
                                           const graph_table_options *options, graph_table **out);

#endif
