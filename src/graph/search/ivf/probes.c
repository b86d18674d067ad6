/* Searches an IVF index with uncompressed rows, known as IVF-Flat. Each query gets exactly the best
 * rows of the lists that it probes, so its result depends on the index alone.
 *
 * Stages grow as in batch.c: first through the query's nearest list, and then through more and
 * more of the others. Within a stage, the queries that probe a list are multiplied with its rows a
 * panel at a time. The cost is the total size of each query's probes.
 *
 * For wide rows, the exact values of each stage would cost more than the products. So their stages
 * pass on estimates instead, as rules/ivf/estimates.h explains. */
#include "graph/search/ivf/ivf.h"

#include "graph/search/thresholds.h"

enum {
    /* The first stage is a multiple of this, the number of pairs that a warp refines together. */
    FIRST_ROWS = 32,
    /* This many lists give a limit that keeps the estimates of all the others within a buffer. */
    ROOMY_LISTS = 3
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

static graph_status fill_table(graph_context *context, const ivf_index *ivf,
                               const row_block *queries, int64_t top, const probe_table *probes) {
    TRY(ivf_find_nearest(context, ivf, queries, nearest_for_probes(probes)));
    spare_job job = {*probes, ivf->sizes, ivf->largest, top};
    return context->backend->search->choose_spare(context, &job, queries->rows);
}

graph_status probes_choose(scope *keep, const ivf_index *ivf, const row_block *queries, int64_t top,
                           probe_table *probes) {
    TRY(NEW(keep, &probes->ivf_lists, queries->rows * (probes->count + 1)));
    return fill_table(keep->context, ivf, queries, top, probes);
}

static graph_status choose_for_chunk(scope *scratch, const ivf_index *ivf,
                                     const graph_matrix *queries, int64_t first, int64_t count,
                                     int64_t top, const probe_table *all) {
    row_block block;
    probe_table chunk = *all;
    chunk.ivf_lists = probes_of(all, first);
    TRY(block_load(scratch, &ivf->how, queries, first, count, &block));
    return fill_table(scratch->context, ivf, &block, top, &chunk);
}

graph_status probes_choose_all(scope *keep, const ivf_index *ivf, const graph_matrix *queries,
                               int64_t top, probe_table *probes) {
    graph_context *context = keep->context;
    TRY(NEW(keep, &probes->ivf_lists, queries->rows * (probes->count + 1)));
    int64_t step = items_at_once(context, queries->rows, block_row_bytes(context, queries));
    for (int64_t first = 0; first < queries->rows; first += step) {
        int64_t count = min64(step, queries->rows - first);
        scope scratch = scope_open(context);
        TRY(scope_finish(&scratch,
                         choose_for_chunk(&scratch, ivf, queries, first, count, top, probes)));
    }
    return GRAPH_OK;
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
static graph_status group_visitors(scope *keep, const ivf_index *ivf, int64_t first, int64_t end,
                                   probe_stage *stage) {
    const candidates *held = &stage->dense.held;
    stage->visitors = (ivf_grouping){.names = stage->probes.ivf_lists + first,
                                     .pitch = stage->probes.count + 1,
                                     .span = end - first,
                                     .owners = held->buffers,
                                     .table_rows = held->members};
    return ivf_group(keep, ivf, &stage->visitors);
}

static graph_status plan_visits(scope *keep, const ivf_index *ivf, int64_t first, int64_t end,
                                probe_stage *stage) {
    graph_context *context = keep->context;
    TRY(group_visitors(keep, ivf, first, end, stage));
    stage->most_visits = count_visits(&stage->visitors, ivf->count);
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
    /* The first rows need a filter only if earlier shards have given a bound. */
    bool bounded = dense->held.wanted.bounded;
    if (!bounded) {
        TRY(context->backend->search->emit_nearest_list_row(context, &stage,
                                                            dense->held.buffers * dense->end));
        TRY(context->backend->search->refine(context, &dense->held));
    }
    TRY(plan_visits(scratch, ivf, 0, 1, &stage));
    TRY(bounded ? run_stage(context, &stage) : GRAPH_OK);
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

static graph_status begin_stages(scope *scratch, const segment *part, const candidates *held,
                                 const probe_table *probes, probe_stage *stage) {
    *stage = (probe_stage){.dense = {*held, .kind = FILTER_PRODUCT},
                           .probes = *probes,
                           .starts = part->starts,
                           .order = part->order};
    return segment_stage(scratch, part, &stage->dense);
}

graph_status probes_run_stages(scope *scratch, const ivf_index *ivf, const segment *part,
                               const candidates *held, const probe_table *probes, int64_t growth) {
    probe_stage stage;
    TRY(begin_stages(scratch, part, held, probes, &stage));
    TRY(visit_nearest_lists(scratch, ivf, stage, growth));
    /* The last stage also takes the spare probe, and any remainder too small for its own stage. */
    for (int64_t first = 1, end = 0; first <= probes->count; first = end) {
        end = 2 * growth * first > probes->count ? probes->count + 1 : growth * first;
        scope visits = scope_open(scratch->context);
        TRY(scope_finish(&visits, visit_others(&visits, ivf, stage, first, end)));
    }
    return GRAPH_OK;
}

/* Estimates the probes of rank `first` up to `end`, and guesses new limits. */
static graph_status estimate_ranks(scope *scratch, const ivf_index *ivf, probe_stage stage,
                                   int64_t first, int64_t end, bool discards) {
    const ivf_ops *steps = scratch->context->backend->search->ivf;
    TRY(group_visitors(scratch, ivf, first, end, &stage));
    TRY(steps->estimate_visits(scratch, &stage, &(ivf_extent){ivf->count, ivf->largest_size}));
    return steps->keep_estimates(scratch->context, &(keeping_job){stage.dense, discards});
}

/* The first stage takes as much of the nearest list as a buffer holds, and only gives a limit.
 * It is left out if a buffer holds several whole lists, since every stage reads most of the rows.
 */
graph_status probes_run_deferred(scope *scratch, const ivf_index *ivf, const segment *part,
                                 const candidates *held, const probe_table *probes) {
    graph_context *context = scratch->context;
    const search_ops *steps = context->backend->search;
    probe_stage stage;
    TRY(begin_stages(scratch, part, held, probes, &stage));
    TRY(held->wanted.bounded ? steps->set_limit(context, &stage.dense, held->buffers)
                             : steps->ivf->open_limit(context, &stage.dense, held->buffers));
    int64_t middle = min64(THRESHOLD(context, ivf_last_stage), probes->count + 1);
    bool roomy = held->capacity >= ROOMY_LISTS * ivf->largest_size;
    middle = roomy ? min64(middle, held->capacity / ivf->largest_size) : middle;
    const int64_t ranks[][2] = {{0, !roomy}, {0, middle}, {middle, probes->count + 1}};
    for (size_t at = 0; at < sizeof ranks / sizeof *ranks; at++) {
        stage.dense.end = at == 0 ? held->capacity : ivf->largest_size;
        if (ranks[at][0] < ranks[at][1]) {
            scope visits = scope_open(context);
            TRY(scope_finish(
                &visits, estimate_ranks(&visits, ivf, stage, ranks[at][0], ranks[at][1], at == 0)));
        }
    }
    TRY(steps->ivf->emit_estimated_rows(context, &stage, held->buffers));
    TRY(steps->refine(context, held));
    return steps->ivf->check_guess(context, &stage.dense, held->buffers);
}
