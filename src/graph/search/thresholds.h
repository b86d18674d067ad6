/* The size thresholds of this topic, as X(name, default). See runtime/thresholds.h. */
#pragma once

#include "graph/runtime/thresholds.h"

#define SEARCH_THRESHOLDS(X)                                                                       \
    /* Caps on the rows of a segment, the queries of a batch, the rows of a tile of postings, and  \
     * the first capacity of a candidate buffer. */                                                \
    X(search_segment, INT32_MAX)                                                                   \
    X(search_batch, INT32_MAX)                                                                     \
    X(search_tile, INT32_MAX)                                                                      \
    X(search_capacity, INT32_MAX)                                                                  \
    /* A self-join uses its symmetry from this many times the back end's `mirror_terms`. */        \
    X(search_mirror_work, 1)                                                                       \
    /* From this many queries, a GPU multiplies wide rows in tiles. */                             \
    X(search_tiled_queries, 129)                                                                   \
    /* If not 0, the factor by which the stages grow. */                                           \
    X(search_growth, 0)                                                                            \
    /* How many of a metric's filters to skip, starting with the fastest. */                       \
    X(search_skipped_filters, 0)                                                                   \
    /* If not 0, an approximate search uses IVF even where the exact search is cheaper. Unlike     \
     * the other thresholds, this changes the result. */                                           \
    X(recall_at_any_cost, 0)

enum {
    SEARCH_THRESHOLDS(THRESHOLD_DEFAULT)
};
