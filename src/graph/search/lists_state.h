/* The private fields of graph_lists. */
#pragma once

#include "graph/runtime/call.h"
#include "graph/sparse/rules/sparse.h"

#include <graph/lists.h>

struct graph_lists {
    scope memory;
    csr_view view;     /* rows are best first, and not sorted by index */
    int32_t *supports; /* of each pair, after a search by support, and else NULL */
    int32_t device;
    graph_metric metric;
    double p; /* `p` and `total_weight` are those of the search's comparison */
    double total_weight;
    bool similarities;
    bool self_join;    /* list i belongs to row first_row + i of the rows that were searched */
    bool include_self; /* each list begins with its own row */
    bool upper;        /* each pair is listed once, under its smaller row */
    int64_t first_row;
    int64_t top; /* `top` and `threshold` are those of the search */
    double threshold;
    int64_t k;     /* the length of every list after a kNN search, and else 0 */
    double missed; /* 1 minus the measured recall */
};

/* Views a shard's lists at their rows in the whole matrix, after `first_row` empty lists. */
MUST_USE graph_status lists_place_at(scope *keep, const csr_view *lists, int64_t first_row,
                                     csr_view *out);
