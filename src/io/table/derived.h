/* A table that a call derives from another, as by cleaning it. It starts as a view of the original
 * (table_entries.h), which steps change in the call's scratch memory. */
#pragma once

#include "io/table/table_entries.h"

/* Makes the call's result, as a view of `original`. */
MUST_USE graph_status derived_begin(call *frame, const graph_table *original, graph_table **view);

/* Keeps the ids, labels and attributes at `count` rising positions. The caller renumbers the
 * entries. */
MUST_USE graph_status table_keep_vertices(scope *owner, graph_table *view, const int32_t *positions,
                                          int64_t count);

/* Clears the reader's doubts about the values, once those have been dropped. */
void table_forget_ambiguity(graph_table *view);

/* Gives the view arrays of its own. Its labels may have come from `labelled`. */
MUST_USE graph_status derived_finish(call *frame, const graph_table *original,
                                     const graph_table *labelled, graph_table *view);
