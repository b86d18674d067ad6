/* Tables whose rows and columns are two different sets of things, such as users and movies. */
#ifndef GRAPH_SRC_IO_READ_SIDES_H
#define GRAPH_SRC_IO_READ_SIDES_H

#include "io/read/reading.h"

/* Such a table's `cols_apart`. */
extern const char TWO_SIDES[];

/* Gives the rows and the columns of an edge list that has one set of ids each the ids that they
 * use. */
MUST_USE graph_status table_split_sides(scope *keep, graph_table *table);

/* Makes a table with two sides the bipartite graph of them, and leaves any other as it is. If the
 * sides share an id, every id gets its side's name before it, as in "userId:1". */
MUST_USE graph_status table_join_sides(reading *job);

#endif
