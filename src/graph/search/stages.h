/* Takes a batch of candidate buffers through a segment's rows, in stages of growing size. Each
 * stage filters some rows and refines the candidates, which tightens the bounds for the next. */
#pragma once

#include "graph/search/segment.h"

/* Allocates the arrays of `held`, whose other fields are set, and empties its buffers. */
MUST_USE graph_status buffers_open(scope *keep, candidates *held);

MUST_USE graph_status stages_run_sparse(scope *scratch, const segment *part,
                                        const candidates *held);

/* Runs new buffers through the positions from `begin`, which starts a panel, to `end`. The stage
 * must have come from segment_stage. */
MUST_USE graph_status stages_run_dense(scope *scratch, dense_stage stage, int64_t begin,
                                       int64_t end, int64_t growth);
