/* Sets a graph's isolated vertices aside, so that they change neither the communities of the others
 * nor the work of finding them. */
#ifndef GRAPH_SRC_COMMUNITY_ISOLATED_H
#define GRAPH_SRC_COMMUNITY_ISOLATED_H

#include "graph/community/level.h"

typedef struct subgraph {
    level graph;
    /* These two are NULL if it is the whole graph. */
    int32_t *originals; /* each of its vertices in the whole graph */
    int32_t *numbers;   /* each vertex of the whole graph in it, or 0 for an isolated one */
} subgraph;

/* The fewest isolated vertices that repay a copy of the graph's indices. */
int64_t fewest_worth_dropping(const level *whole);

/* A finest level without its `isolated` vertices, with the others in their order, or the whole
 * level if they are fewer than that. New arrays go in `keep`. */
MUST_USE graph_status drop_isolated(scope *keep, const level *whole, int64_t isolated,
                                    subgraph *out);

/* Turns labels of the whole graph into labels of the subgraph, in a new array if they differ. */
MUST_USE graph_status subgraph_restrict(scope *keep, const subgraph *part, const level *whole,
                                        int32_t **labels);

/* Replaces connected communities of the subgraph, in `keep`, by those of the whole graph, in which
 * each isolated vertex is alone. */
MUST_USE graph_status subgraph_extend(scope *keep, const subgraph *part, const level *whole,
                                      labelling *communities);

#endif
