/* What the neighbour graphs and the classifier share about a search's lists. */
#pragma once

#include "graph/neighbors/rules/neighbor_graph.h"
#include "graph/search/lists_state.h"
#include "graph/sparse/sparse_store.h"

#include <graph/neighbor_graph.h>

static inline valued_lists lists_valued(const graph_lists *lists) {
    return (valued_lists){lists->view, lists->similarities, lists->metric == GRAPH_METRIC_DOT};
}

/* Fails unless the caller's lists are on the device, and their metric has that kind of graph. */
MUST_USE graph_status lists_check_kind(graph_context *context, const graph_lists *lists,
                                       graph_kind kind);

/* Gives each listed pair its weight, in `scratch`, or leaves `*weights` NULL if all are 1. */
MUST_USE graph_status lists_weigh(scope *scratch, const graph_lists *lists, graph_kind kind,
                                  float **weights);

/* How the weighted pairs become the graph. */
assembly kind_assembly(graph_kind kind);

/* Builds in `keep` the shared nearest neighbour graph of a self-join's lists. */
MUST_USE graph_status snn_build(scope *scratch, scope *keep, const csr_view *lists, csr_view *out);
