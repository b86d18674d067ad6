/* Searches a segment of the rows for a batch of the queries. */
#pragma once

#include "graph/search/search.h"

typedef struct search_state {
    graph_context *context;
    const search *job;
    listing wanted;
    filter_chain filters;
    int64_t batch_bytes;
    search_results results;
    segment part;
} search_state;

/* Adds the best rows of the segment `part` to the results, for `count` queries from `first`. */
MUST_USE graph_status batch_search(search_state *state, scope *batch, int64_t first, int64_t count);

/* Does the same for all queries at once, if the search is a self-join whose symmetry pays, and says
 * whether it did. */
MUST_USE graph_status batch_search_by_symmetry(search_state *state, bool *done);
