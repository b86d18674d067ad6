/* Reorders and drops a table's columns. */
#ifndef GRAPH_SRC_IO_TABLE_COLUMN_MOVE_H
#define GRAPH_SRC_IO_TABLE_COLUMN_MOVE_H

#include "io/table/table_state.h"

/* Moves each column to its place among `cols`, and drops those whose place is DROPPED. In a dense
 * table every place must be taken. It changes the view as the functions of table_entries.h do, and
 * leaves the columns' ids to the caller. Linear time, or a sort if the table is symmetric. */
MUST_USE graph_status table_move_columns(scope *owner, graph_table *view, const int32_t *places,
                                         int64_t cols);

#endif
