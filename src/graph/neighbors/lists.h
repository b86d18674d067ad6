/* What the neighbour graphs and the classifier share about a search's lists. */
#pragma once

#include "graph/neighbors/rules/neighbor_graph.h"
#include "graph/search/lists_state.h"
#include "graph/sparse/sparse_store.h"

static inline valued_lists lists_valued(const graph_lists *lists) {
    return (valued_lists){lists->view, lists->similarities, lists->metric == GRAPH_METRIC_DOT};
}

/* Builds in `keep` the shared nearest neighbour graph of a self-join's lists. */
MUST_USE graph_status snn_build(scope *scratch, scope *keep, const csr_view *lists, csr_view *out);
