#ifndef GRAPH_SRC_NEIGHBORS_SNN_H
#define GRAPH_SRC_NEIGHBORS_SNN_H

#include "graph/sparse/sparse_store.h"

/* The graph of shared neighbours of square lists, in `keep`. */
MUST_USE graph_status snn_build(scope *scratch, scope *keep, const csr_view *lists, csr_view *out);

#endif
