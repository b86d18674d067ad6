/* Searches an IVF index with uncompressed rows, known as IVF-Flat. Each query gets exactly the best
 * rows of the lists that it probes, so its result depends on the index alone.
 *
 * Stages grow as in search.c: first through the query's nearest list, and then through more and
 * more of the others. Within a stage, the queries that probe a list are multiplied with its rows a
 * panel at a time. The cost is the total size of each query's probes. */
#include "graph/search/ivf/ivf.h"

enum {
    /* The first stage is a multiple of this, the number of pairs that a warp refines together. */
    FIRST_ROWS = 32
};

graph_status probes_arrange_rows(const ivf_index *ivf, segment *part) {
    ivf_grouping rows = {.names = ivf->assignments + part->rows.first,
                         .pitch = 1,
                         .span = 1,
                         .owners = part->rows.rows,
                         .stride = part->stride};
    TRY(ivf_group(&part->memory, ivf, &rows));
    part->starts = rows.starts;
    part->order = rows.listed;
    return GRAPH_OK;
}

graph_status probes_choose(scope *keep, const ivf_index *ivf, const row_block *queries, int64_t top,
                           probe_table *probes) {
    graph_context *context = keep->context;
    int64_t pitch = probes->count + 1;
    TRY(NEW(keep, &probes->ivf_lists, queries->rows * pitch));
    TRY(ivf_find_nearest(context, ivf, queries, probes->count, probes->ivf_lists, pitch));
    spare_job job = {*probes, ivf->sizes, ivf->largest, top};
    return context->backend->search->choose_spare(context, &job, queries->rows);
}

graph_status probes_arrange_queries(scope *keep, const ivf_index *ivf, const probe_table *probes,
                                    int64_t queries, int32_t **members) {
    ivf_grouping job = {
        .names = probes->ivf_lists, .pitch = probes->count + 1, .span = 1, .owners = queries};
    TRY(ivf_group(keep, ivf, &job));
    *members = job.listed;
    return GRAPH_OK;
}

/* Groups the queries by IVF list, for their probes of rank `first` up to `end`. */
static graph_status plan_visits(scope *keep, const ivf_index *ivf, int64_t first, int64_t end,
                                probe_stage *stage) {
    graph_context *context = keep->context;
    const candidates *held = &stage->dense.held;
    stage->visitors = (ivf_grouping){.names = stage->probes.ivf_lists + first,
                                     .pitch = stage->probes.count + 1,
                                     .span = end - first,
                                     .owners = held->buffers,
                                     .table_rows = held->members};
    TRY(ivf_group(keep, ivf, &stage->visitors));
    int64_t pairs = held->buffers * (end - first);
    stage->most_visits = pairs / PANEL_ROWS + min64(pairs, ivf->count);
    TRY(NEW(keep, &stage->visits, stage->most_visits));
    TRY(NEW_ZEROED(keep, &stage->visit_count, 1));
    return context->backend->search->list_visits(context, stage, ivf->count);
}

static graph_status run_stage(graph_context *context, const probe_stage *stage) {
    const candidates *held = &stage->dense.held;
    TRY(context->backend->search->set_limit(context, &stage->dense, held->buffers));
    TRY(context->backend->search->filter_visits(context, stage));
    return context->backend->search->refine(context, held);
}

static graph_status visit_nearest_lists(scope *scratch, const ivf_index *ivf, probe_stage stage,
                                        int64_t growth) {
    graph_context *context = scratch->context;
    dense_stage *dense = &stage.dense;
    dense->end = round_up(2 * dense->held.wanted.top, FIRST_ROWS);
    TRY(context->backend->search->emit_nearest_list_row(context, &stage,
                                                        dense->held.buffers * dense->end));
    TRY(context->backend->search->refine(context, &dense->held));
    TRY(plan_visits(scratch, ivf, 0, 1, &stage));
    while (dense->end < min64(ivf->largest_size, dense->held.rows.rows)) {
        dense->begin = dense->end;
        dense->end *= growth;
        TRY(run_stage(context, &stage));
    }
    return GRAPH_OK;
}

static graph_status visit_others(scope *scratch, const ivf_index *ivf, probe_stage stage,
                                 int64_t first, int64_t end) {
    stage.dense.end = ivf->largest_size;
    TRY(plan_visits(scratch, ivf, first, end, &stage));
    return run_stage(scratch->context, &stage);
}

graph_status probes_run_stages(scope *scratch, const ivf_index *ivf, const segment *part,
                               const candidates *held, const probe_table *probes, int64_t growth) {
    probe_stage stage = {.dense = {*held, .kind = FILTER_PRODUCT},
                         .probes = *probes,
                         .starts = part->starts,
                         .order = part->order};
    TRY(segment_stage(scratch, part, &stage.dense));
    TRY(visit_nearest_lists(scratch, ivf, stage, growth));
    /* The last stage also takes the spare probe, and any remainder too small for its own stage. */
    for (int64_t first = 1, end = 0; first <= probes->count; first = end) {
        end = 2 * growth * first > probes->count ? probes->count + 1 : growth * first;
        scope visits = scope_open(scratch->context);
        TRY(scope_finish(&visits, visit_others(&visits, ivf, stage, first, end)));
    }
    return GRAPH_OK;
}
