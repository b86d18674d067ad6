/* The inside of a search's lists. */
#ifndef GRAPH_SRC_SEARCH_LISTS_STATE_H
#define GRAPH_SRC_SEARCH_LISTS_STATE_H

#include "graph/runtime/call.h"
#include "graph/sparse/rules/sparse.h"

#include <graph/lists.h>

struct graph_lists {
    scope memory;
    csr_view view; /* rows are best first, and not sorted by index */
    int32_t device;
    graph_metric metric;
    double p; /* these two as in the comparison */
    double total_weight;
    bool similarities;
    bool self_join;    /* list i is that of row first_row + i of the rows that were searched */
    bool include_self; /* and begins with that row */
    bool upper;        /* each pair is listed once, under its smaller row */
    int64_t first_row;
    int64_t top; /* as in the search */
    double threshold;
    int64_t k;     /* the length of every list after a search for neighbours, and else 0 */
    double missed; /* 1 less the measured recall */
};

#endif
