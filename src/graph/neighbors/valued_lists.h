/* Shows a search's lists to the rules that weigh them. */
#ifndef GRAPH_SRC_NEIGHBORS_VALUED_LISTS_H
#define GRAPH_SRC_NEIGHBORS_VALUED_LISTS_H

#include "graph/neighbors/rules/neighbor_graph.h"
#include "graph/search/lists_state.h"

static inline valued_lists lists_valued(const graph_lists *lists) {
    return (valued_lists){lists->view, lists->similarities, lists->metric == GRAPH_METRIC_DOT};
}

#endif
