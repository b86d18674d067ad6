/* The fields of a graph_network, and what the analytics share to work on one. */
#pragma once

#include "graph/network/rules/selection.h"
#include "graph/sparse/sparse_store.h"

#include <graph/network.h>

struct graph_network {
    scope memory;
    /* Row v of `out` lists the edges from v, and row v of `in` those to v. Any weights are in
     * `doubles`. If the matrix is symmetric, the two views share their arrays. */
    csr_view out;
    csr_view in;
    int64_t self_loops;
    bool directed; /* as the caller took it; a directed network may yet be symmetric */
    graph_weighting weighting;
    int32_t device;
};

static inline bool network_is_symmetric(const graph_network *network) {
    return network->in.offsets == network->out.offsets;
}

/* Fails unless the network exists and is on the context's device. */
MUST_USE graph_status network_check(graph_context *context, const graph_network *network);

/* Also fails unless the network has `vertex`, which is the argument called `name`. */
MUST_USE graph_status network_check_vertex(graph_context *context, const graph_network *network,
                                           int64_t vertex, const char *name);

/* Gives the edges in both directions: the network's own arrays, or else new ones in `keep`. */
MUST_USE graph_status network_as_undirected(scope *keep, const graph_network *network,
                                            csr_view *out);

/* Copies the entries of a square matrix that pass `test` into `keep`, with their values. The result
 * has `vertices` rows, which are fewer than the matrix's only if the test has `places`. */
MUST_USE graph_status csr_select(scope *keep, const csr_view *matrix, entry_test test,
                                 int64_t vertices, csr_view *out);

/* The subgraph on the vertices v for which places[v + 1] is 1. The other elements must be 0. On
 * return `places` holds their prefix sums, so that places[v] is the new number of a kept vertex. */
MUST_USE graph_status csr_induce(scope *keep, const csr_view *graph, int64_t *places,
                                 csr_view *out);
