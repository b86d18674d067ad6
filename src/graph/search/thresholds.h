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
    /* The stages of a dense search speculate on their bounds from this many rows. */              \
    X(search_speculation_rows, 4096)                                                               \
    /* A sparse_stage's `skipped_share` and `spared_terms`, in hundredths. */                      \
    X(postings_skipped_percent, 90)                                                                \
    X(postings_spared_percent, 100)                                                                \
    /* On a GPU, the most postings of a light visit for each hundred rows of its tile. */          \
    X(postings_light_percent, 50)                                                                  \
    /* Sets get bitmaps if those take fewer bits than this for each member. Postings cost about    \
     * the same there, and take more memory. */                                                    \
    X(bitmap_bits_per_member, 128)                                                                 \
    /* The most visits in a span of the GPU's bitmap filter, which repay loading its tile. */      \
    X(bitmap_span, 8192)                                                                           \
    /* Listed pairs are grouped by owner this many at a time, unless both rows are so short. */    \
    X(partner_batch, 1 << 25)                                                                      \
    X(partner_short_row, 8)                                                                        \
    /* On a GPU, the longest owner that one warp takes, and the fewest slots for a column. */      \
    X(partner_warp_row, 128)                                                                       \
    X(partner_table_share, 4)                                                                      \
    /* With fewer queries or rows, packing them for a dense matrix costs more than it saves. */    \
    X(pairwise_least_side, 32)                                                                     \
    /* With more queries than this for each lane of a row, dense rows are surveyed for zeros. */   \
    X(survey_least_queries, 64)                                                                    \
    /* From this many queries, making a dense copy of well-filled sparse rows repays its cost. */  \
    X(spread_least_queries, 1024)                                                                  \
    /* From this many values, a CPU weighs packing the rows against computing every pair. */       \
    X(unpacked_values, 1 << 18)                                                                    \
    /* How many of a metric's filters to skip, starting with the fastest. Any skips the tree. */   \
    X(search_skipped_filters, 0)                                                                   \
    /* Caps on the columns of rows that get a spatial tree, and on the queries of one walk. */     \
    X(tree_width, INT32_MAX)                                                                       \
    X(tree_batch, INT32_MAX)                                                                       \
    /* If not 0, a tree is used even where the exhaustive search is cheaper. */                    \
    X(tree_at_any_cost, 0)                                                                         \
    /* From this width, an IVF search computes exact values only after its last stage. */          \
    X(ivf_deferred_width, 129)                                                                     \
    /* A cap on the rows that a block of a GPU holds for such a search; at least 32. */            \
    X(ivf_tile_rows, INT32_MAX)                                                                    \
    /* The growth that sizes its buffers if the queries are few. Large ones save it a stage. */    \
    X(ivf_few_growth, 160)                                                                         \
    /* The rank of probe at which such a search begins its last stage. */                          \
    X(ivf_last_stage, 8)                                                                           \
    /* An index looks queries up one by one while at most this many probe the average list. */     \
    X(ivf_lookup_visitors, 4)                                                                      \
    /* If not 0, an approximate search uses IVF even where the exact search is cheaper. Unlike     \
     * the other thresholds, this changes the result. */                                           \
    X(recall_at_any_cost, 0)

enum {
    SEARCH_THRESHOLDS(THRESHOLD_DEFAULT)
};
