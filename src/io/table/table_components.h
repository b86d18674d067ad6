/* A table's connected components, on the host, so that no device is opened and no value rounded. */
#ifndef GRAPH_SRC_IO_TABLE_TABLE_COMPONENTS_H
#define GRAPH_SRC_IO_TABLE_TABLE_COMPONENTS_H

#include "io/table/table_state.h"

/* If a square sparse view claims far more vertices than it has entries, leaves only those that
 * occur, and the first, so that arrays by vertex stay in proportion to the file. `positions`
 * gives where the vertices were. Views are as in table_entries.h. */
MUST_USE graph_status table_drop_unused(scope *owner, graph_table *view, id_list *positions);

typedef struct components {
    int32_t *root; /* of each vertex: the smallest one in its component */
    int64_t count;
    int32_t largest; /* the root of the largest, or of the first of them */
    int64_t largest_size;
} components;

/* For a square sparse table. Entries that are zero join nothing. */
MUST_USE graph_status table_find_components(scope *owner, const graph_table *table,
                                            components *found);

#endif
