/* Tables whose rows and columns are two different sets of things, such as users and movies. */
#pragma once

#include "io/read/reading.h"

/* The `cols_apart` of such a table. It is recognised by its address. */
extern const char TWO_SIDES[];

/* Splits an edge list's one set of ids into two: its sources' and its targets'. */
MUST_USE graph_status table_split_sides(scope *keep, graph_table *table);

/* Turns a table with two sides into their bipartite graph, and leaves any other as it is. If an id
 * occurs on both sides, every id is prefixed with its side's name, as in "userId:1". */
MUST_USE graph_status table_join_sides(reading *job);
