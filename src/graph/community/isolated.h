/* Sets a graph's isolated vertices aside, so that they change neither the communities of the others
 * nor the work of finding them. */
#pragma once

#include "graph/community/level.h"

typedef struct subgraph {
    level graph;
    /* Both maps are NULL if no vertex was dropped. */
    int32_t *originals; /* from a vertex of the subgraph to one of the whole graph */
    int32_t *numbers;   /* the inverse, with 0 for an isolated vertex */
} subgraph;

/* The smallest number of isolated vertices for which copying the graph's indices pays. */
int64_t fewest_worth_dropping(const level *whole);

/* Drops the `isolated` vertices of a finest level and keeps the others in order. If they are too
 * few to be worth dropping, `out` is the whole level. New arrays go in `keep`. */
MUST_USE graph_status drop_isolated(scope *keep, const level *whole, int64_t isolated,
                                    subgraph *out);

/* Turns labels of the whole graph into labels of the subgraph, in a new array if they differ. */
MUST_USE graph_status subgraph_restrict(scope *keep, const subgraph *part, const level *whole,
                                        int32_t **labels);

/* Replaces connected communities of the subgraph, in `keep`, by those of the whole graph, in which
 * each isolated vertex is alone. */
MUST_USE graph_status subgraph_extend(scope *keep, const subgraph *part, const level *whole,
                                      labelling *communities);
