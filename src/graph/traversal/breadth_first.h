/* Breadth-first search, for the algorithms that build on it. */
#pragma once

#include "graph/network/network_state.h"
#include "graph/traversal/rules/breadth_first.h"

/* Writes the links of a search along `out`, whose transpose is `in`, for at most `levels` levels.
 * `finished` says whether nothing lies beyond them, and may be NULL. */
MUST_USE graph_status breadth_first_search(graph_context *context, const csr_view *out,
                                           const csr_view *in, const tree_job *tree, int64_t levels,
                                           bool *finished);

/* Checks a caller's source and vectors, and sets up a tree whose results go to them. */
MUST_USE graph_status tree_open(scope *scratch, const graph_network *network, int64_t source,
                                const graph_array *hops, const graph_array *parents, tree_job *out);

/* Turns the links into hops and parents, and gives the caller those that were asked for. */
MUST_USE graph_status tree_deliver(graph_context *context, const tree_job *tree,
                                   const graph_array *hops, const graph_array *parents,
                                   int64_t *reached);
