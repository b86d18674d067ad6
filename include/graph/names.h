/* Finds the names of a table's rows, columns or classes in another table, and selects them for a
 * writer. Neither call opens a device, and both take linear time. */
#ifndef GRAPH_NAMES_H
#define GRAPH_NAMES_H

#include <graph/table.h>

typedef enum graph_axis {
    GRAPH_AXIS_ROWS = 0,   /* the names that graph_table_row_id gives */
    GRAPH_AXIS_COLS = 1,   /* graph_table_col_id */
    GRAPH_AXIS_CLASSES = 2 /* graph_table_class_name */
} graph_axis;

/* Copies `count` names, from position `first`, into a new table that has only row ids. Pass it as
 * the `rows` or `cols` of graph_write_options, or as `labels`, since rows keep their labels. The
 * caller destroys `out`. */
GRAPH_CALL graph_status graph_names_select(graph_context *context, const graph_table *table,
                                           graph_axis axis, int64_t first, int64_t count,
                                           graph_table **out);

/* Finds each name of `sought` in `within`. Gives the first identical name's position, or else the
 * first equivalent one's, as 7.0 is to 7 and a decomposed accent to a composed one, or else -1.
 * `positions` is the caller's host array, with an element for each name sought. */
GRAPH_CALL graph_status graph_names_find(graph_context *context, const graph_table *sought,
                                         graph_axis sought_axis, const graph_table *within,
                                         graph_axis within_axis, int32_t *positions);

#endif
