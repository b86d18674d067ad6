/* The names that a table gives its rows, its columns and its classes: how to find them in another
 * table, and how to hand them to a writer. Neither call opens a device, and both take linear time.
 */
#ifndef GRAPH_NAMES_H
#define GRAPH_NAMES_H

#include <graph/table.h>

typedef enum graph_axis {
    GRAPH_AXIS_ROWS = 0,   /* as graph_table_row_id spells them */
    GRAPH_AXIS_COLS = 1,   /* graph_table_col_id */
    GRAPH_AXIS_CLASSES = 2 /* graph_table_class_name */
} graph_axis;

/* A table without columns whose rows' ids are `count` of the names, from `first`. It serves as the
 * `rows` or `cols` of graph_write_options. Rows keep their labels, so it may serve as `labels` too.
 * The caller destroys `out`. */
GRAPH_CALL graph_status graph_names_select(graph_context *context, const graph_table *table,
                                           graph_axis axis, int64_t first, int64_t count,
                                           graph_table **out);

/* Gives each name of `sought` the first position in `within` that is spelled the same, or else
 * the first that is equivalent, as 7.0 is to 7 and a decomposed accent to a composed one, or else
 * -1. `positions` is the caller's, on the host, with an element for each name. */
GRAPH_CALL graph_status graph_names_find(graph_context *context, const graph_table *sought,
                                         graph_axis sought_axis, const graph_table *within,
                                         graph_axis within_axis, int32_t *positions);

#endif
