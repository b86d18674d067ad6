/* Brings a table's columns into line with another's, by the rules of graph/columns.h. */
#ifndef GRAPH_SRC_IO_TABLE_COLUMN_MATCH_H
#define GRAPH_SRC_IO_TABLE_COLUMN_MATCH_H

#include "io/table/table_state.h"

/* Matches a view's columns, moves and names them, and adds any warning. It changes the view as the
 * functions of table_entries.h do. With NULL for `like`, it changes nothing. */
MUST_USE graph_status table_align_columns(scope *owner, scope *scratch, graph_table *view,
                                          const graph_table *like);

#endif
