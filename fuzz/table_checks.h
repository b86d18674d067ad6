/* What must hold for every table that a reader gives. A fault aborts, for libFuzzer to see. */
#pragma once

#include <graph/graph.h>

void require(bool holds, graph_context *context, const char *what);

/* A failure must be the input's fault, and say what to do. Running out of memory is neither. */
void check_refusal(graph_context *context, graph_status status);

/* Its indices and names can be read, and it can be described. A small one is also cleaned and
 * written, in a way that `choice` picks, and Matrix Market gives it back. */
void check_table(graph_context *context, const graph_table *table, unsigned choice);

/* A file in memory, which holds `bytes` until the next call for the same `slot`, 0 or 1. */
const char *memory_file(int slot, const void *bytes, size_t size);
