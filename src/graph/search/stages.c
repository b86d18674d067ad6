#include "graph/search/stages.h"

#include "graph/search/thresholds.h"

#include "graph/search/pruning.h"

/* That a stage's speculation fails for a query. Searching a few again costs little. */
static const double FAILURE_CHANCE = 1e-5;

/* With up to this many tiles, visiting the first one several times is much of a sparse search. */
static const int64_t FEW_TILES = 4;

graph_status buffers_open(scope *keep, candidates *held) {
    TRY(NEW(keep, &held->keys, held->buffers * held->capacity));
    TRY(NEW(keep, &held->kept, held->buffers));
    TRY(NEW(keep, &held->filled, held->buffers));
    TRY(NEW(keep, &held->bounds, held->buffers));
    return keep->context->backend->search->open_buffer(keep->context, held, held->buffers);
}

/* Whether a tile finds a good bound by itself. For that `top` must be small, and the estimates must
 * be close from above as well as from below. Sums of shares are close from above only for rows that
 * share little with the query. So they are relied on only where that saves much, and not for a
 * query that has overflowed. Nor is bound_by_hellinger. */
static bool tile_bounds_itself(const segment *part, int64_t top, bool overflowed) {
    if (sums_shares(&part->how) && (overflowed || part->index.tiles > FEW_TILES)) {
        return false;
    }
    if (part->how.term == TERM_ENTROPY && overflowed) {
        return false;
    }
    return top <= part->shape.bounded_top;
}

/* Whether every row is within the first bound, so that no filter could drop one. */
static bool starts_unbounded(const listing *wanted) {
    return !wanted->bounded && key_score(wanted->bound) == INFINITY;
}

static graph_status filter_prefix(scope *scratch, const sparse_stage *stage) {
    graph_context *context = scratch->context;
    const search_ops *steps = context->backend->search;
    const candidates *held = &stage->held;
    if (stage->first_emitted > 0 || !starts_unbounded(&held->wanted) || held->wanted.shared_only) {
        return steps->filter_sparse(scratch, stage);
    }
    dense_stage first = {*held, .stride = 1, .end = stage->end_emitted};
    return steps->emit_unfiltered(context, &first, held->buffers * first.end);
}

/* Visits the first tile several times, and takes more of its rows each time. Summing it again costs
 * far less than the exact values of all its rows would. */
static graph_status run_prefixes(scope *scratch, const segment *part, sparse_stage *stage) {
    graph_context *context = scratch->context;
    int64_t rows = min64(part->rows.rows, part->index.tile_rows);
    int64_t growth = 2 * part->shape.growth;
    stage->end = 1;
    for (int64_t end = 2 * stage->held.wanted.top; 2 * end <= rows; end *= growth) {
        stage->end_emitted = (int32_t)end;
        TRY(filter_prefix(scratch, stage));
        TRY(context->backend->search->refine(context, &stage->held));
        stage->first_emitted = stage->end_emitted;
    }
    stage->end_emitted = 0;
    return GRAPH_OK;
}

/* Jensenshannon's estimates are close only from below. But hellinger's distance has the same
 * postings and nearly the same order, so the exact values of its best rows in the first tile give a
 * good bound. The buffers are then emptied, since the search will find those rows again. */
static graph_status bound_by_hellinger(scope *scratch, sparse_stage stage) {
    graph_context *context = scratch->context;
    const search_ops *steps = context->backend->search;
    const candidates held = stage.held;
    stage.held.how.metric = GRAPH_METRIC_HELLINGER;
    stage.held.how.term = TERM_ROOTS;
    stage.end = 1;
    TRY(steps->describe_query(context, &stage, held.buffers));
    TRY(steps->filter_sparse(scratch, &stage));
    TRY(steps->refine(context, &held));
    size_t bytes = (size_t)held.buffers * sizeof *held.kept;
    TRY(context->backend->device->fill(context, held.kept, 0, bytes));
    return context->backend->device->fill(context, held.filled, 0, bytes);
}

graph_status stages_run_sparse(scope *scratch, const segment *part, const candidates *held,
                               bool overflowed) {
    graph_context *context = scratch->context;
    sparse_stage stage = {*held, .index = part->index};
    stage.skipped_share = (float)min64(THRESHOLD(context, postings_skipped_percent), 95) / 100;
    stage.spared_terms = (float)THRESHOLD(context, postings_spared_percent) / 100;
    TRY(NEW(scratch, &stage.queries, held->buffers));
    int64_t top = held->wanted.top;
    bool by_prefixes = top > 0 && !tile_bounds_itself(part, top, overflowed);
    if (top > 0 && !by_prefixes && part->how.term == TERM_ENTROPY) {
        TRY(bound_by_hellinger(scratch, stage));
    }
    TRY(context->backend->search->describe_query(context, &stage, held->buffers));
    TRY(by_prefixes ? run_prefixes(scratch, part, &stage) : GRAPH_OK);
    int64_t tiles = part->index.tiles;
    /* The stages only double, because each tighter bound lets the next skip more buckets. */
    for (stage.end = top > 0 ? 1 : tiles; stage.begin < tiles;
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
    if (is_first && starts_unbounded(&held->wanted)) {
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

/* It is the least j for which the chance that j of the best `top` rows are among those seen, which
 * is at most C(top, j) * share^j, is below FAILURE_CHANCE. */
int64_t stages_top(stage_plan plan, int64_t top, int64_t seen) {
    if (seen >= plan.all_rows) {
        return top;
    }
    double share = (double)seen / (double)plan.all_rows;
    double log_chance = 0;
    for (int64_t kept = 1; kept < top; kept++) {
        log_chance += log(share * (double)(top - kept + 1) / (double)kept);
        if (log_chance < log(FAILURE_CHANCE)) {
            return kept;
        }
    }
    return top;
}

int64_t stages_next(stage_plan plan, int64_t top, int64_t seen) {
    if (seen == 0) {
        return round_up(2 * stages_top(plan, top, PANEL_ROWS) + 1, PANEL_ROWS);
    }
    int64_t kept = stages_top(plan, top, seen);
    /* A stage emits about `kept` candidates for each time that it multiplies the rows seen. */
    return seen * max64(plan.growth, kept < top ? (plan.growth - 1) * top / 2 / kept : 0);
}

graph_status stages_refine(graph_context *context, stage_plan plan, candidates held, int64_t seen) {
    const search_ops *steps = context->backend->search;
    held.wanted.top = stages_top(plan, held.wanted.top, seen);
    TRY(steps->refine(context, &held));
    return seen == plan.all_rows ? steps->confirm_bound(context, &held, held.buffers) : GRAPH_OK;
}

graph_status stages_run_dense(scope *scratch, dense_stage stage, int64_t begin, int64_t end,
                              stage_plan plan) {
    int64_t top = stage.held.wanted.top;
    for (stage.begin = begin; stage.begin < end; stage.begin = stage.end) {
        stage.end = top > 0 ? min64(end, begin + stages_next(plan, top, stage.begin - begin)) : end;
        TRY(filter_dense(scratch, stage, stage.begin == begin));
        TRY(stages_refine(scratch->context, plan, stage.held, stage.end - begin));
    }
    return GRAPH_OK;
}
