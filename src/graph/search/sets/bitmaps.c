/* Builds a segment's bitmaps, and searches them. rules/sets/bitmaps.h explains the filter. */
#include "graph/primitives/ops.h"
#include "graph/search/sets/sets.h"
#include "graph/search/thresholds.h"

enum {
    /* The first stage has no bound, and emits all of its rows. */
    FIRST_STAGE_ROWS = 32
};

static graph_status sort_by_size(scope *scratch, scope *keep, bitmaps_job *job) {
    graph_context *context = scratch->context;
    int64_t rows = job->block.rows;
    TRY(NEW(scratch, &job->index.order, rows));
    TRY(context->backend->search->sets->key_by_size(context, job, rows));
    segmented_keys list = {.keys = job->index.order,
                           .count = rows,
                           .bits = KEY_LEVEL_BITS + MOST_DIGITS + KEY_ROW_BITS};
    TRY(context->backend->primitives->sort_keys(scratch, &list));
    job->index.order = list.keys;
    scope_move(scratch, keep, list.keys);
    return GRAPH_OK;
}

graph_status bitmaps_build(segment *part) {
    scope *keep = &part->memory;
    graph_context *context = keep->context;
    const sets_ops *steps = context->backend->search->sets;
    int64_t rows = part->rows.rows;
    bitmaps_job job = {part->rows,
                       part->stride,
                       context->backend->device->row_lanes,
                       {steps->shape, .cols = part->rows.cols}};
    bitmaps *index = &job.index;
    if (index->cols > MOST_BITMAP_COLUMNS) {
        return GRAPH_OK;
    }
    tally members;
    TRY(steps->count_members(context, &job, rows, &members));
    int64_t bits = round_up(rows, index->shape.tile_rows) * (index->cols + 1);
    if (bits / max64(1, members.sums[0]) >= THRESHOLD(context, bitmap_bits_per_member)) {
        return GRAPH_OK;
    }
    scope scratch = scope_open(context);
    TRY(scope_finish(&scratch, sort_by_size(&scratch, keep, &job)));
    int64_t strips = round_up(rows, index->shape.tile_rows) / index->shape.strip_rows;
    TRY(NEW(keep, &index->words, bits / WORD_ROWS));
    TRY(NEW(keep, &index->strip_sizes, strips));
    TRY(context->backend->device->fill(context, index->words, 0xff, (size_t)(bits / 8)));
    TRY(steps->mark_members(context, &job, rows * job.lanes));
    TRY(steps->describe_strip(context, &job, strips));
    part->bits = *index;
    return GRAPH_OK;
}

static graph_status list_queries(scope *scratch, bitmap_stage *stage) {
    graph_context *context = scratch->context;
    const sets_ops *steps = context->backend->search->sets;
    int64_t buffers = stage->held.buffers;
    int64_t groups = 0;
    TRY(NEW_ZEROED(scratch, &stage->offsets, buffers + 1));
    TRY(steps->count_column_groups(context, stage, buffers));
    TRY(context->backend->primitives->sum_lengths(scratch, stage->offsets, buffers, &groups));
    TRY(NEW(scratch, &stage->groups, groups));
    TRY(NEW(scratch, &stage->queries, buffers));
    return steps->list_column_groups(context, stage, buffers);
}

graph_status bitmaps_run_stages(scope *scratch, const segment *part, const candidates *held,
                                int64_t growth) {
    graph_context *context = scratch->context;
    const sets_ops *steps = context->backend->search->sets;
    bitmap_stage stage = {*held, .index = part->bits};
    TRY(list_queries(scratch, &stage));
    int64_t rows = held->rows.rows;
    int64_t top = held->wanted.top;
    int64_t first = top > 0 ? max64(FIRST_STAGE_ROWS, (int64_t)2 << bits_for(top)) : rows;
    /* A candidate costs as much as many thousands of pairs, so the stages grow more slowly than
     * those of dense rows. */
    growth = max64(2, growth / 2);
    for (stage.end = min64(rows, first); stage.begin < rows;
         stage.begin = stage.end, stage.end = min64(rows, growth * stage.end)) {
        TRY(steps->set_slope(context, &stage, held->buffers));
        TRY(steps->filter_bitmaps(context, &stage));
    }
    return GRAPH_OK;
}
