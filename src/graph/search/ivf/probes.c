/* A query gets exactly the best rows of its probes, so its list depends on the regions alone.
 *
 * Stages grow as in any search: first through the query's nearest region, and then through more and
 * more of the others. In each, the slots that visit a region meet its rows a panel at a time. */
#include "graph/search/ivf/probes.h"

#include "graph/search/ops.h"

enum {
    /* The pairs that a GPU values together. */
    FIRST_ROWS = 32
};

graph_status probes_arrange_rows(const region_map *map, segment *part) {
    region_lists rows = {.names = map->homes + part->rows.first,
                         .pitch = 1,
                         .span = 1,
                         .owners = part->rows.rows,
                         .stride = part->stride};
    TRY(regions_group(&part->memory, map, &rows));
    part->starts = rows.starts;
    part->order = rows.listed;
    return GRAPH_OK;
}

graph_status probes_choose(scope *keep, const region_map *map, const row_block *queries,
                           int64_t top, probe_table *probes) {
    graph_context *context = keep->context;
    int64_t pitch = probes->count + 1;
    TRY(NEW(keep, &probes->regions, queries->rows * pitch));
    TRY(regions_find_nearest(context, map, queries, probes->count, probes->regions, pitch));
    spare_job job = {*probes, map->sizes, map->largest, top};
    return context->backend->search->choose_spare(context, &job, queries->rows);
}

graph_status probes_arrange_queries(scope *keep, const region_map *map, const probe_table *probes,
                                    int64_t queries, int32_t **members) {
    region_lists job = {
        .names = probes->regions, .pitch = probes->count + 1, .span = 1, .owners = queries};
    TRY(regions_group(keep, map, &job));
    *members = job.listed;
    return GRAPH_OK;
}

/* Lists the visits of the probes from rank `first` to `end`. */
static graph_status plan_visits(scope *keep, const region_map *map, int64_t first, int64_t end,
                                probe_stage *stage) {
    graph_context *context = keep->context;
    const candidates *held = &stage->dense.held;
    stage->visitors = (region_lists){.names = stage->probes.regions + first,
                                     .pitch = stage->probes.count + 1,
                                     .span = end - first,
                                     .owners = held->slots,
                                     .table_rows = held->members};
    TRY(regions_group(keep, map, &stage->visitors));
    int64_t pairs = held->slots * (end - first);
    stage->most_visits = pairs / PANEL_ROWS + min64(pairs, map->count);
    TRY(NEW(keep, &stage->visits, stage->most_visits));
    TRY(NEW_ZEROED(keep, &stage->visit_count, 1));
    return context->backend->search->list_visits(context, stage, map->count);
}

static graph_status run_stage(graph_context *context, const probe_stage *stage) {
    const candidates *held = &stage->dense.held;
    TRY(context->backend->search->set_limit(context, &stage->dense, held->slots));
    TRY(context->backend->search->sift_visits(context, stage));
    return context->backend->search->refine(context, held);
}

static graph_status visit_homes(scope *scratch, const region_map *map, probe_stage stage,
                                int64_t growth) {
    graph_context *context = scratch->context;
    dense_stage *dense = &stage.dense;
    dense->end = round_up(2 * dense->held.wanted.top, FIRST_ROWS);
    TRY(context->backend->search->offer_home_row(context, &stage, dense->held.slots * dense->end));
    TRY(context->backend->search->refine(context, &dense->held));
    TRY(plan_visits(scratch, map, 0, 1, &stage));
    while (dense->end < min64(map->largest_size, dense->held.rows.rows)) {
        dense->begin = dense->end;
        dense->end *= growth;
        TRY(run_stage(context, &stage));
    }
    return GRAPH_OK;
}

static graph_status visit_others(scope *scratch, const region_map *map, probe_stage stage,
                                 int64_t first, int64_t end) {
    stage.dense.end = map->largest_size;
    TRY(plan_visits(scratch, map, first, end, &stage));
    return run_stage(scratch->context, &stage);
}

graph_status probes_run_stages(scope *scratch, const region_map *map, const segment *part,
                               const candidates *held, const probe_table *probes, int64_t growth) {
    probe_stage stage = {.dense = {*held, .kind = SIEVE_PRODUCT},
                         .probes = *probes,
                         .starts = part->starts,
                         .order = part->order};
    TRY(segment_stage(scratch, part, &stage.dense));
    TRY(visit_homes(scratch, map, stage, growth));
    /* The last stage takes the spare too, and what would be too little for a stage of its own. */
    for (int64_t first = 1, end = 0; first <= probes->count; first = end) {
        end = 2 * growth * first > probes->count ? probes->count + 1 : growth * first;
        scope visits = scope_open(scratch->context);
        TRY(scope_finish(&visits, visit_others(&visits, map, stage, first, end)));
    }
    return GRAPH_OK;
}
