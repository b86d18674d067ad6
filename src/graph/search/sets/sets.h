/* The methods for rows that are sets: the bitmap filter, and pairs that are grouped by owner. */
#pragma once

#include "graph/search/segment.h"

/* Builds the segment's bitmaps, unless its rows are so sparse that postings are faster. */
MUST_USE graph_status bitmaps_build(segment *part);

/* Takes the buffers through all stages of a segment that has bitmaps. */
MUST_USE graph_status bitmaps_run_stages(scope *scratch, const segment *part,
                                         const candidates *held, int64_t growth);

/* Does what block_compare_pairs does for listed pairs, and groups them by owner where that is
 * faster. `are_entries` says that the pairs are the entries of `pairs->a`, in their order. */
MUST_USE graph_status partners_compare(scope *scratch, const pairs_job *pairs, int64_t count,
                                       bool are_entries);
