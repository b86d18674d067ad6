/* Prunes the tiles of the direct filter of squares, by bounding boxes.
 *
 * That filter is the fallback for rows that the product cannot tell apart, which is to say for
 * clusters that are tiny beside the distances between them. Sorting the rows and the queries by a
 * random projection puts each such cluster in panels of its own. A tile, which is a panel of each,
 * is then skipped if the distance between their boxes is beyond every query's limit. It costs two
 * sorts, and for each tile as much as one of its 4,096 pairs. */
#include "graph/search/pruning.h"

#include "graph/primitives/ops.h"

static graph_status sort_by_projection(scope *scratch, projection_job job, int64_t count) {
    graph_context *context = scratch->context;
    TRY(NEW(scratch, &job.keys, count));
    TRY(context->backend->search->key_projection(context, &job, count));
    segmented_keys list = {.keys = job.keys, .count = count, .bits = 64};
    TRY(context->backend->primitives->sort_keys(scratch, &list));
    job.keys = list.keys;
    return context->backend->search->read_projection(context, &job, count);
}

static graph_status arrange(scope *keep, projection_job job, int64_t count, int32_t **order) {
    TRY(NEW(keep, &job.order, count));
    *order = job.order;
    scope scratch = scope_open(keep->context);
    return scope_finish(&scratch, sort_by_projection(&scratch, job, count));
}

graph_status pruning_arrange_rows(segment *part) {
    projection_job job = {part->how, part->space, part->rows, .stride = max64(1, part->stride)};
    return arrange(&part->memory, job, part->rows.rows, &part->direct_order);
}

graph_status pruning_arrange_queries(scope *keep, const segment *part, const row_block *queries,
                                     int64_t count, int32_t **members) {
    projection_job job = {part->how, part->space, *queries, .members = *members};
    TRY(arrange(keep, job, count, members));
    scope_free(keep, job.members);
    return GRAPH_OK;
}

graph_status pruning_bound_panels(scope *keep, packed_rows *packed, int64_t positions) {
    int64_t ranges = positions / PANEL_ROWS * packed->width;
    TRY(NEW(keep, &packed->boxes, ranges));
    return keep->context->backend->search->bound_panel(keep->context, packed, ranges);
}

graph_status pruning_test_tiles(scope *keep, dense_stage *stage) {
    graph_context *context = keep->context;
    int64_t panels = divide_up(stage->held.buffers, PANEL_ROWS);
    int64_t tiles = panels * divide_up(stage->end - stage->begin, PANEL_ROWS);
    TRY(NEW(keep, &stage->near_tiles, tiles));
    tiles_job job = {.stage = *stage};
    TRY(NEW(keep, &job.panel_limits, panels));
    TRY(context->backend->search->find_panel_limit(context, &job, panels));
    TRY(context->backend->search->test_tile(context, &job, tiles));
    scope_free(keep, job.panel_limits);
    return GRAPH_OK;
}
