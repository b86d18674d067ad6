/* Takes a batch of candidate buffers through a segment's rows, in stages of growing size. Each
 * stage filters some rows and refines the candidates, which tightens the bounds for the next. */
#pragma once

#include "graph/search/segment.h"

/* Allocates the arrays of `held`, whose other fields are set, and empties its buffers. */
MUST_USE graph_status buffers_open(scope *keep, candidates *held);

/* Runs new buffers through the postings. `overflowed` says that an earlier attempt at them did. */
MUST_USE graph_status stages_run_sparse(scope *scratch, const segment *part, const candidates *held,
                                        bool overflowed);

/* How the stages of a dense search grow, and whether they speculate.
 *
 * The rows seen so far are a fair sample, so the `top`th best of all is almost surely better than
 * the jth best of a small sample, for a j far below `top`. Stages that speculate take that as the
 * bound, which saves most of the exact values. Every row within the bound is still found, so a
 * buffer that ends with `top` keys is right, and any other is searched again. */
typedef struct stage_plan {
    int64_t growth;
    int64_t all_rows; /* that a buffer will see, or 0 not to speculate */
} stage_plan;

/* How many keys to keep when `seen` rows have been searched. */
int64_t stages_top(stage_plan plan, int64_t top, int64_t seen);

/* How many rows have been searched after the stage that follows `seen`, unless they run out. */
int64_t stages_next(stage_plan plan, int64_t top, int64_t seen);

/* Refines buffers that have seen this many rows. If that is all, those whose speculation failed are
 * marked as overflowed. */
MUST_USE graph_status stages_refine(graph_context *context, stage_plan plan, candidates held,
                                    int64_t seen);

/* Runs new buffers through the positions from `begin`, which starts a panel, to `end`. The stage
 * must have come from segment_stage. */
MUST_USE graph_status stages_run_dense(scope *scratch, dense_stage stage, int64_t begin,
                                       int64_t end, stage_plan plan);
