/* A batch goes through a segment in stages of growing size. In each stage a cheap filter emits as
 * candidates the rows that it cannot prove worse than the query's bound. Refining computes their
 * exact values, keeps the best `top` and tightens the bound. A query whose candidates overflow its
 * buffer starts again, with a larger buffer or a more precise filter. */
#include "graph/search/batch.h"

#include "graph/search/mirror.h"
#include "graph/search/pruning.h"
#include "graph/search/sets/sets.h"
#include "graph/search/stages.h"
#include "graph/search/thresholds.h"

enum {
    /* With fewer queries, launches cost more than candidates do, so the stages grow faster. */
    FEW_QUERIES = 4096,
    /* Room for ties and chance, on top of twice the candidates that a stage should emit. */
    SPARE_CAPACITY = 256,
    /* The first capacity under a threshold, which may list few pairs however large `top` is. */
    THRESHOLD_CAPACITY = 1024,
    /* The size of a buffer's counts, bound, limit and other scalars. */
    BUFFER_BYTES = 128,
    /* A deferred IVF search has only three stages, so each may emit as many as with this growth. */
    DEFERRED_GROWTH = 24,
    /* It is tried again with a larger buffer, since most of its failures are overflows. */
    DEFERRALS = 2,
    UNLUCKY_ONE_IN = 256
};

/* The queries of a batch that have no list yet, and the settings with which to try them next. */
typedef struct attempt {
    row_block queries;
    int32_t *members; /* which of `queries` remain, or NULL for all */
    int64_t count;
    int fallback;
    int64_t growth;
    bool speculates; /* see stage_plan */
    int64_t capacity;
    probe_table probes; /* covers all of `queries` */
    int deferrals;      /* how many more attempts of an IVF search take probes_run_deferred */
} attempt;

static stage_plan plan_of(const search_state *state, const attempt *now) {
    return (stage_plan){now->growth, now->speculates ? state->part.rows.rows : 0};
}

static graph_status search_buffers(search_state *state, scope *scratch, const attempt *now,
                                   gather_job *job, int64_t *overflowed) {
    candidates *held = &job->held;
    TRY(buffers_open(scratch, held));
    TRY(shard_bound_buffers(state->context, state->job, held));
    filter_kind kind = state->filters.kinds[now->fallback];
    const segment *part = &state->part;
    if (now->deferrals > 0) {
        TRY(probes_run_deferred(scratch, state->job->ivf, part, held, &now->probes));
    } else if (state->job->ivf) {
        TRY(probes_run_stages(scratch, state->job->ivf, part, held, &now->probes, now->growth));
    } else if (kind == FILTER_POSTINGS) {
        TRY(stages_run_sparse(scratch, part, held, now->fallback > 0));
    } else if (kind == FILTER_SUPPORT) {
        support_stage stage = {*held, part->index, state->job->support};
        TRY(state->context->backend->search->search_by_support(scratch, &stage));
    } else if (kind == FILTER_BITMAPS) {
        TRY(part->bits.words ? bitmaps_run_stages(scratch, part, held, now->growth)
                             : stages_run_sparse(scratch, part, held, now->fallback > 0));
    } else {
        dense_stage stage = {*held, .kind = kind};
        TRY(segment_stage(scratch, part, &stage));
        TRY(stages_run_dense(scratch, stage, 0, held->rows.rows, plan_of(state, now)));
    }
    return results_gather(&state->results, scratch, job, overflowed);
}

/* How many queries to run together: they must fit the memory, and end soon enough to cancel. */
static int64_t buffers_at_once(const search_state *state, const attempt *now) {
    const segment *part = &state->part;
    filter_kind kind = state->filters.kinds[now->fallback];
    double terms = kind == FILTER_EXACT ? part->shape.exact_terms : part->shape.direct_terms;
    terms = kind == FILTER_PRODUCT ? part->shape.product_terms : terms;
    terms *= part->how.sparse && kind != FILTER_EXACT ? 4 : 1; /* only shared columns cost */
    terms *= state->job->ivf ? 2 : 1;
    double quick = fmin(terms / (double)(part->entries + part->rows.rows), INT32_MAX);
    int64_t buffer_bytes = BUFFER_BYTES + now->capacity * (int64_t)sizeof(uint64_t) +
                           now->probes.count * (int64_t)sizeof(int32_t) +
                           part->bits.cols * (int64_t)sizeof(uint16_t) +
                           (part->how.sparse ? 0 : part->space.width * (int64_t)sizeof(float));
    return max64(
        1, min64(round_up((int64_t)quick + 1, PANEL_ROWS), state->batch_bytes / buffer_bytes));
}

/* Searches for the attempt's members. Those that overflow become its new members. */
static graph_status run_attempt(search_state *state, scope *batch, attempt *now) {
    filter_kind kind = state->filters.kinds[now->fallback];
    TRY(segment_prepare(&state->part, kind));
    if (filter_is_pruned(kind)) {
        TRY(pruning_arrange_queries(batch, &state->part, &now->queries, now->count, &now->members));
    }
    int32_t *next = NULL;
    int64_t next_count = 0;
    TRY(NEW(batch, &next, now->count));
    int64_t step = buffers_at_once(state, now);
    for (int64_t first = 0; first < now->count; first += step) {
        gather_job job = {.held = {state->part.how, state->wanted, now->queries, state->part.rows,
                                   .buffers = min64(step, now->count - first),
                                   .members = now->members ? now->members + first : NULL,
                                   .first_member = first, .capacity = now->capacity},
                          .overflowed = next + next_count,
                          .first_query = state->job->first_query};
        int64_t overflowed = 0;
        scope scratch = scope_open(state->context);
        TRY(scope_finish(&scratch, search_buffers(state, &scratch, now, &job, &overflowed)));
        TRY(context_poll(state->context));
        next_count += overflowed;
    }
    scope_free(batch, now->members);
    now->members = next;
    now->count = next_count;
    return GRAPH_OK;
}

/* The capacity that a filter should not exceed. An overflow then shows that it is too coarse. */
static int64_t sufficient_capacity(const search_state *state, const attempt *now) {
    const search_shape *shape = &state->part.shape;
    int64_t top = state->wanted.top;
    if (top == 0) {
        return INT64_MAX;
    }
    bool unbounded = state->part.how.sparse && top > shape->bounded_top;
    /* Sparse chebyshev bounds loosely the rows that share a largest value's column. */
    bool loose = state->part.how.sparse && state->part.how.term == TERM_LARGEST;
    int64_t of_tile = unbounded ? shape->tile_rows : loose ? shape->tile_rows / 8 : 0;
    return 2 * now->growth * top + SPARE_CAPACITY + of_tile;
}

/* Chooses the remedy for an overflow: dropping duplicate rows, the next filter, or more capacity.
 * The capacity grows up to the number of rows, where nothing can overflow, so the retries end. */
static graph_status plan_retry(search_state *state, attempt *now) {
    segment *part = &state->part;
    bool sufficient = now->capacity >= min64(sufficient_capacity(state, now),
                                             THRESHOLD(state->context, search_capacity));
    bool falls_back =
        sufficient && state->wanted.top > 0 && now->fallback + 1 < state->filters.count;
    bool probed = state->job->ivf && now->deferrals == 0;
    now->deferrals -= now->deferrals > 0;
    if ((falls_back || probed) && !part->how.sparse && !part->deduplicated) {
        TRY(segment_drop_duplicates(part, state->wanted.top + 1));
        if (part->redundant) {
            return GRAPH_OK;
        }
    }
    now->fallback += falls_back;
    now->capacity =
        min64(part->rows.rows, now->capacity * (falls_back && !part->how.sparse ? 2 : 8));
    return GRAPH_OK;
}

static void plan_first_attempt(const search_state *state, attempt *now) {
    now->speculates = !state->part.how.sparse && !state->job->ivf && !state->wanted.bounded &&
                      state->part.rows.rows >= THRESHOLD(state->context, search_speculation_rows);
    now->growth = state->part.shape.growth * (now->count < FEW_QUERIES ? 2 : 1);
    if (now->deferrals > 0) {
        bool few = now->count < FEW_QUERIES;
        now->growth = few ? THRESHOLD(state->context, ivf_few_growth) : DEFERRED_GROWTH;
    }
    now->capacity = min64(sufficient_capacity(state, now), state->part.rows.rows);
    now->capacity =
        min64(now->capacity, isnan(state->job->threshold) ? INT64_MAX : THRESHOLD_CAPACITY);
    now->capacity = max64(1, min64(now->capacity, THRESHOLD(state->context, search_capacity)));
}

static graph_status run_attempts(search_state *state, scope *batch, attempt now) {
    int64_t count = now.count;
    TRY(run_attempt(state, batch, &now));
    /* If only a few failed, that was probably the speculation, and not the filter. */
    bool was_unlucky = now.speculates && now.count > 0 && now.count <= 1 + count / UNLUCKY_ONE_IN;
    now.speculates = false;
    TRY(was_unlucky ? run_attempt(state, batch, &now) : GRAPH_OK);
    while (now.count > 0) {
        TRY(plan_retry(state, &now));
        TRY(run_attempt(state, batch, &now));
    }
    return GRAPH_OK;
}

graph_status batch_search(search_state *state, scope *batch, int64_t first, int64_t count) {
    const search *job = state->job;
    attempt now = {.count = count, .probes = job->probes};
    TRY(block_load(batch, &job->how, job->queries, job->first_query + first, count, &now.queries));
    if (job->ivf) {
        /* Every segment chooses the same probes, so only the first one counts them. */
        now.probes.saturated = state->part.rows.first == 0 ? now.probes.saturated : NULL;
        bool wide = false;
        TRY(ivf_is_wide(state->context, state->part.space.width, &wide));
        now.deferrals = wide ? DEFERRALS : 0;
        if (job->probes.ivf_lists) {
            now.probes.ivf_lists = probes_of(&job->probes, first);
        } else {
            TRY(probes_choose(batch, job->ivf, &now.queries, state->wanted.top, &now.probes));
        }
        TRY(probes_arrange_queries(batch, job->ivf, &now.probes, count, &now.members));
    }
    plan_first_attempt(state, &now);
    return run_attempts(state, batch, now);
}

/* Whether the segment's rows are exactly the queries, and a pair's product serves both lists. */
static bool is_symmetric_join(const search_state *state) {
    const search *job = state->job;
    return job->how.self_join && job->query_count == job->rows->rows &&
           job->query_count == state->part.rows.rows && state->wanted.top > 0 && !job->ivf &&
           job->shard.size == 0 && job->how.metric != GRAPH_METRIC_DOT &&
           state->filters.kinds[0] == FILTER_PRODUCT;
}

static graph_status search_by_symmetry(search_state *state, scope *scratch, bool *done) {
    attempt now = {.queries = state->part.rows, .count = state->job->query_count};
    plan_first_attempt(state, &now);
    mirror_job job = {&state->part, state->wanted, now.capacity, plan_of(state, &now),
                      .results = &state->results};
    TRY(mirror_search(scratch, &job, state->job->silent));
    *done = job.left != NULL;
    int64_t step = state->part.shape.batch_queries;
    for (int64_t first = 0; *done && first < job.left_count; first += step) {
        now.members = job.left + first;
        now.count = min64(step, job.left_count - first);
        now.speculates = false;
        scope batch = scope_open(state->context);
        TRY(scope_finish(&batch, run_attempts(state, &batch, now)));
    }
    return GRAPH_OK;
}

graph_status batch_search_by_symmetry(search_state *state, bool *done) {
    *done = false;
    if (!is_symmetric_join(state)) {
        return GRAPH_OK;
    }
    scope scratch = scope_open(state->context);
    return scope_finish(&scratch, search_by_symmetry(state, &scratch, done));
}
