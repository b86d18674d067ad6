/* The weights between groups of vertices, for a graph whose weights do not all fit the integers of
 * a level. They are summed in float64 on the host, in a fixed order. */
#ifndef GRAPH_SRC_COMMUNITY_FLOAT_CONTRACTION_H
#define GRAPH_SRC_COMMUNITY_FLOAT_CONTRACTION_H

#include "graph/community/level.h"

/* Each pair of groups that an edge joins, once. A group paired with itself has the weight inside
 * it. The arrays are on the host. */
typedef struct group_edges {
    int64_t count;
    int32_t *highs;
    int32_t *lows;
    double *weights;
} group_edges;

/* `graph` is a finest level with float weights, and the labels may have gaps. The result and a copy
 * of the graph go in `scratch`. Costs a pass over the entries on one thread. */
MUST_USE graph_status float_contract(scope *scratch, const level *graph, labelling groups,
                                     group_edges *out);

#endif
