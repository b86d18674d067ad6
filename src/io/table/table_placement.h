/* Puts a sparse table's entries among other, longer lists of ids. */
#ifndef GRAPH_SRC_IO_TABLE_TABLE_PLACEMENT_H
#define GRAPH_SRC_IO_TABLE_TABLE_PLACEMENT_H

#include "io/table/table_state.h"

/* Gives a general table these ids, and moves each entry, in the table's own arrays, to where its
 * two ids are spelled in them. Unless `col_ids` is `given`, the columns are the rows. An id that is
 * missing is GRAPH_ERROR_DATA. Linear in the entries and in the ids that are spelled out. */
MUST_USE graph_status table_place_entries(scope *scratch, graph_table *table, id_list ids,
                                          id_list col_ids);

/* Whether the columns have the ids of the rows, but in another order. */
MUST_USE graph_status table_has_shuffled_columns(scope *scratch, const graph_table *table,
                                                 bool *shuffled);

#endif
