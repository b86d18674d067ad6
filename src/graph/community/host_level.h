/* A GPU's small level, copied to a CPU context of its own. Both back ends give the same bytes, so
 * the result does not show where a level was solved. */
#ifndef GRAPH_SRC_COMMUNITY_HOST_LEVEL_H
#define GRAPH_SRC_COMMUNITY_HOST_LEVEL_H

#include "graph/community/level.h"

typedef struct host_level {
    scope memory; /* whose context is the CPU's */
    level graph;
    clustering state;
} host_level;

bool level_suits_host(const graph_context *context, const level *graph);

/* `copy` starts zeroed, and must be closed whatever happens. `state` has no volumes. */
MUST_USE graph_status host_level_fetch(graph_context *context, const level *graph,
                                       const clustering *state, host_level *copy);

/* Gives `state` the copy's labels, in a new array in `keep` if it has none. */
MUST_USE graph_status host_level_return(scope *keep, const host_level *copy, clustering *state);

/* Frees the copy, and hands on `status` and the message of a failure on the CPU. */
MUST_USE graph_status host_level_close(graph_context *context, host_level *copy,
                                       graph_status status);

#endif
