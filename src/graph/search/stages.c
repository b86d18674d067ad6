#include "graph/search/stages.h"

#include "graph/search/thresholds.h"

#include "graph/search/pruning.h"

graph_status buffers_open(scope *keep, candidates *held) {
    TRY(NEW(keep, &held->keys, held->buffers * held->capacity));
    TRY(NEW(keep, &held->kept, held->buffers));
    TRY(NEW(keep, &held->filled, held->buffers));
    TRY(NEW(keep, &held->bounds, held->buffers));
    return keep->context->backend->search->open_buffer(keep->context, held, held->buffers);
}

graph_status stages_run_sparse(scope *scratch, const segment *part, const candidates *held) {
    graph_context *context = scratch->context;
    sparse_stage stage = {*held, .index = part->index};
    stage.skipped_share = (float)min64(THRESHOLD(context, postings_skipped_percent), 95) / 100;
    stage.tiles_at_once = (int32_t)THRESHOLD(context, postings_tiles_at_once);
    TRY(NEW(scratch, &stage.queries, held->buffers));
    TRY(context->backend->search->describe_query(context, &stage, held->buffers));
    int64_t tiles = part->index.tiles;
    /* The stages only double, because each tighter bound lets the next skip more buckets. */
    for (stage.end = held->wanted.top > 0 ? 1 : tiles; stage.begin < tiles;
         stage.begin = stage.end, stage.end = min64(tiles, 2 * stage.end)) {
        TRY(context->backend->search->filter_sparse(scratch, &stage));
        TRY(context->backend->search->refine(context, held));
    }
    return GRAPH_OK;
}

static graph_status filter_dense(scope *scratch, dense_stage stage, bool is_first) {
    graph_context *context = scratch->context;
    const search_ops *steps = context->backend->search;
    const candidates *held = &stage.held;
    if (is_first && !held->wanted.bounded && key_score(held->wanted.bound) == INFINITY) {
        return steps->emit_unfiltered(context, &stage, held->buffers * (stage.end - stage.begin));
    }
    if (stage.limits) {
        TRY(steps->set_limit(context, &stage, round_up(held->buffers, PANEL_ROWS)));
    }
    TRY(stage.rows.boxes ? pruning_test_tiles(scratch, &stage) : GRAPH_OK);
    TRY(steps->filter_dense(scratch, &stage));
    scope_free(scratch, stage.near_tiles);
    return GRAPH_OK;
}

graph_status stages_run_dense(scope *scratch, dense_stage stage, int64_t begin, int64_t end,
                              int64_t growth) {
    graph_context *context = scratch->context;
    int64_t top = stage.held.wanted.top;
    int64_t seen = top > 0 ? round_up(2 * top + 1, PANEL_ROWS) : end - begin;
    for (stage.begin = begin; stage.begin < end; stage.begin = stage.end) {
        stage.end = min64(end, begin + seen);
        TRY(filter_dense(scratch, stage, stage.begin == begin));
        TRY(context->backend->search->refine(context, &stage.held));
        seen = growth * (stage.end - begin);
    }
    return GRAPH_OK;
}
