/* What PageRank shares with its validation. */
#pragma once

#include "graph/runtime/context_state.h"

#include <graph/centrality.h>

/* Checks the caller's options, which may be NULL, and fills in the defaults. */
MUST_USE graph_status pagerank_read_options(graph_context *context,
                                            const graph_pagerank_options *theirs,
                                            graph_pagerank_options *options);
