/* Lets the direct filter of squares skip the tiles whose rows are far from all of their queries. */
#pragma once

#include "graph/search/segment.h"

static inline bool filter_is_pruned(filter_kind kind) {
    return kind == FILTER_SQUARE || kind == FILTER_WEIGHTED_SQUARE;
}

/* Makes the segment's `direct_order`. Its transform must have been fitted. */
MUST_USE graph_status pruning_arrange_rows(segment *part);

/* Replaces `*members`, which may be NULL for all of the block, by a new order of them in `keep`. */
MUST_USE graph_status pruning_arrange_queries(scope *keep, const segment *part,
                                              const row_block *queries, int64_t count,
                                              int32_t **members);

/* Finds the bounding box of each panel of `positions` packed rows. */
MUST_USE graph_status pruning_bound_panels(scope *keep, packed_rows *packed, int64_t positions);

/* Makes the stage's `near_tiles` in `keep`, once its limits are set. */
MUST_USE graph_status pruning_test_tiles(scope *keep, dense_stage *stage);
