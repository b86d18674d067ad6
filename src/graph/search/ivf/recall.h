/* A search for neighbours that may miss some, up to a recall that it measures. */
#ifndef GRAPH_SRC_SEARCH_IVF_RECALL_H
#define GRAPH_SRC_SEARCH_IVF_RECALL_H

#include "graph/search/search.h"

/* As search_run, for a job with a `top` and every query. A `recall` of 0 or 1 is exact. */
MUST_USE graph_status recall_run(call *frame, const search *job, double recall, uint64_t seed,
                                 graph_lists **out);

#endif
