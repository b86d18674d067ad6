/* Shows a search's lists to the rules that weigh them. */
#ifndef GRAPH_SRC_NEIGHBORS_LISTS_H
#define GRAPH_SRC_NEIGHBORS_LISTS_H

#include "graph/neighbors/rules/neighbor_graph.h"
#include "graph/search/lists_state.h"
#include "graph/sparse/sparse_store.h"

static inline valued_lists lists_valued(const graph_lists *lists) {
    return (valued_lists){lists->view, lists->similarities, lists->metric == GRAPH_METRIC_DOT};
}

/* The graph of shared neighbours of square lists, in `keep`. */
MUST_USE graph_status snn_build(scope *scratch, scope *keep, const csr_view *lists, csr_view *out);

#endif
