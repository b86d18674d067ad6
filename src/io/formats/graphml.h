/* The parts of the GraphML writer: the document and its edges (graphml.c), and what is written of
 * each vertex (graphml_nodes.c). */
#pragma once

#include "io/results/writing.h"

enum {
    MARKUP_BYTES = 96 /* of one node, edge or value, around its text */
};

/* A value for each vertex, which is one <key> of the file. */
typedef struct node_key {
    char id[NUMBER_BYTES];
    span name;
    const char *type;
    const int32_t *codes; /* if not NULL, each vertex's position in `texts`, or -1 for none */
    escaped_ids texts;
    bool falls_back_to_id; /* a vertex that has no text gets its id */
    graph_array numbers;   /* otherwise; a NaN is left out */
} node_key;

typedef struct graphml_nodes {
    escaped_ids ids;
    node_key *keys;
    int32_t count;
    bool has_layout; /* the results include positions */
} graphml_nodes;

/* Lists the vertices' names, labels, results and attributes, under names that are all different. */
MUST_USE graph_status graphml_nodes_prepare(writing *job, graphml_nodes *nodes);

MUST_USE graph_status graphml_nodes_write(writing *job, const graphml_nodes *nodes);
