/* The size thresholds of this topic, as X(name, default). See runtime/thresholds.h. */
#ifndef GRAPH_SRC_SEARCH_THRESHOLDS_H
#define GRAPH_SRC_SEARCH_THRESHOLDS_H

#include "graph/runtime/thresholds.h"

#define SEARCH_THRESHOLDS(X)                                                                       \
    /* Caps on a search: the rows that it takes at a time, the queries, the rows in a tile of      \
     * postings, and the candidates for which a query has room at first. */                        \
    X(search_segment, INT32_MAX)                                                                   \
    X(search_batch, INT32_MAX)                                                                     \
    X(search_tile, INT32_MAX)                                                                      \
    X(search_capacity, INT32_MAX)                                                                  \
    /* How many of a metric's sieves to pass over, from the quickest on. */                        \
    X(search_skipped_filters, 0)                                                                   \
    /* Not 0: a search for a recall takes probes even where the exact one is cheaper. This one     \
     * does change the result. */                                                                  \
    X(recall_at_any_cost, 0)

enum {
    SEARCH_THRESHOLDS(THRESHOLD_DEFAULT)
};

#endif
