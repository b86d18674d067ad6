/* The network of a text, spelled out so that a test can compare it. */
#pragma once

#include "io/files.h"

/* Reads a file as a graph, with `prefer_lengths` for GRAPH_LENGTHS. The caller destroys it. */
graph_table *graph_table_at(graph_context *context, const char *path, graph_weighting weighting);

typedef struct spelled_network {
    char text[1024];
} spelled_network;

/* Gives each edge once, as "A>B" or for an undirected one "A-B", with "=WEIGHT" if any weight is
 * not 1, and with spaces between. If the table is refused, gives the message. */
spelled_network spell_network(graph_context *context, const graph_table *table,
                              graph_direction direction, graph_weighting weighting);
