/* Finds each query's best rows by exact brute-force search, in the filter-and-refine scheme. Dense
 * rows of few columns go through a spatial tree instead where that is faster: see tree/search.c.
 *
 * Rows are loaded in segments that fit the memory, and queries in batches. batch.c takes a batch
 * through a segment, and this file gathers the results into lists.
 *
 * Invariant: no filter drops a row that belongs in a list, so the result depends on no size or
 * device. The filters cost queries x rows, and a query computes about top x log(rows) exact values.
 * The host does not wait for the device until a batch's last stage is queued. */

#include "graph/search/search.h"

#include "graph/search/batch.h"
#include "graph/search/shortcuts.h"
#include "graph/search/thresholds.h"
#include "graph/search/tree/tree.h"

enum {
    /* IVF batches are this much larger, so that the queries that probe a list fill its panels. */
    PROBED_BATCHES = 4,
    /* The most that a value takes in a segment, with its copies. */
    SELF_JOIN_BYTES = 32
};

static int64_t batch_queries(const search_state *state, const search_shape *shape) {
    int64_t row_bytes = block_row_bytes(state->context, state->job->queries) +
                        state->job->probes.count * (int64_t)sizeof(int32_t);
    int64_t most = shape->batch_queries * (state->job->ivf ? PROBED_BATCHES : 1);
    most = max64(1, min64(most, state->batch_bytes / 4 / row_bytes));
    int64_t queries = max64(1, state->job->query_count);
    return divide_up(queries, divide_up(queries, most));
}

static graph_status report_progress(const search_state *state, double done) {
    return state->job->silent ? context_poll(state->context)
                              : context_progress(state->context, "search", done);
}

static graph_status search_segment(search_state *state, int64_t first, int64_t count) {
    const search *job = state->job;
    if (!job->prepared) {
        TRY(segment_load(state->context, &job->how, job->rows, first, count, &state->part));
    }
    bool searched = false;
    TRY(tree_search(job, &state->wanted, &state->part, &state->results, &searched));
    if (searched) {
        return GRAPH_OK;
    }
    TRY(job->ivf && !job->prepared ? probes_arrange_rows(job->ivf, &state->part) : GRAPH_OK);
    TRY(batch_search_by_symmetry(state, &searched));
    int64_t step = batch_queries(state, &state->part.shape);
    for (int64_t query = 0; !searched && query < job->query_count; query += step) {
        double done = (double)first + (double)count * (double)query / (double)job->query_count;
        TRY(report_progress(state, done / (double)job->rows->rows));
        scope batch = scope_open(state->context);
        TRY(scope_finish(
            &batch, batch_search(state, &batch, query, min64(step, job->query_count - query))));
    }
    return GRAPH_OK;
}

/* Divides the free memory between a segment and a batch, and counts the rows that fit. */
static graph_status plan_segment(search_state *state, int64_t first, int64_t *count) {
    const search *job = state->job;
    int64_t room = memory_room(state->context, 2 * SEGMENT_BYTES);
    state->batch_bytes = room / (room < 2 * SEGMENT_BYTES ? 4 : 7);
    *count = job->rows->rows;
    if (first == 0 && tree_takes_all_rows(state->context, job, &state->wanted)) {
        return GRAPH_OK;
    }
    /* A dense self-join can use its symmetry only within one segment, so that may be larger. */
    if (job->how.self_join && !job->how.sparse && !job->ivf && job->query_count == *count) {
        double whole = (double)*count * (double)(job->rows->cols + 1) * SELF_JOIN_BYTES;
        room = max64(room, memory_room(state->context, (int64_t)fmin(2 * whole, 0x1p62)));
    }
    return job->prepared ? GRAPH_OK
                         : segment_fit(state->context, &job->how, job->rows, first, room / 2,
                                       job->ivf != NULL, count);
}

static graph_status search_segments(search_state *state) {
    const search *job = state->job;
    int64_t rows = job->rows->rows;
    int64_t top = state->wanted.top;
    bool full_lists = isnan(job->threshold) && !job->shared_only;
    for (int64_t first = 0, count = 0; first < rows && job->query_count > 0; first += count) {
        if (first > 0 && top > 0) {
            TRY(results_trim(&state->results, top));
        }
        int64_t expected = full_lists ? job->query_count * min64(top, rows - first) : 0;
        TRY(results_reserve(&state->results, state->results.pairs.count + expected));
        TRY(plan_segment(state, first, &count));
        TRY(scope_finish(&state->part.memory, search_segment(state, first, count)));
    }
    return GRAPH_OK;
}

static graph_status compare_with_selves(scope *scratch, const search *job, int64_t first,
                                        int64_t count, const csr_view *lists) {
    int64_t length = lists->entries / lists->rows;
    pairs_job selves = {job->how, .values = lists->values + first * length, .stride = length};
    TRY(block_load(scratch, &job->how, job->rows, first, count, &selves.a));
    selves.b = selves.a;
    return block_compare_pairs(scratch->context, &selves, count);
}

/* Writes each row's value with itself, which is the first entry of its list, and is 0 already for
 * every metric but dot. All lists have the same length. */
static graph_status add_selves(const search_state *state, const csr_view *lists) {
    graph_context *context = state->context;
    int64_t row_bytes = block_row_bytes(context, state->job->rows);
    int64_t step = max64(1, memory_room(context, SEGMENT_BYTES) / 2 / row_bytes);
    for (int64_t first = 0; first < lists->rows; first += step) {
        scope scratch = scope_open(context);
        TRY(scope_finish(&scratch, compare_with_selves(&scratch, state->job, first,
                                                       min64(step, lists->rows - first), lists)));
    }
    return GRAPH_OK;
}

static graph_status make_lists(search_state *state, scope *keep, csr_view *lists) {
    const search *job = state->job;
    int64_t top = state->wanted.top;
    int64_t lead = search_lead(job);
    if ((top > 0 || job->top == 0) && !shard_is_below_diagonal(job)) {
        TRY(search_segments(state));
    }
    TRY(shard_join_earlier(job, &state->results));
    bool folds = job->upper && top > 0;
    TRY(folds ? results_fold(&state->results, top) : GRAPH_OK);
    trim_job trim = {.top = job->top > 0 && !folds ? job->top - lead : INT64_MAX,
                     .lists = {.rows = job->query_count, .cols = search_all_rows(job)},
                     .similarities = job->how.similarities,
                     .lead = lead,
                     .first_row = job->shard.first_row};
    if (job->shard.earlier) {
        trim.first_row = job->shard.earlier->first_row;
        trim.earlier = job->shard.earlier->view;
    }
    TRY(results_list(&state->results, keep, &trim));
    *lists = trim.lists;
    bool sums_selves = job->include_self && job->how.metric == GRAPH_METRIC_DOT;
    TRY(sums_selves ? add_selves(state, lists) : GRAPH_OK);
    return report_progress(state, 1);
}

/* `job` is a copy, which the shortcuts may change. */
static graph_status search_adapted(scope *scratch, scope *keep, search *job, csr_view *lists) {
    graph_context *context = keep->context;
    TRY(job->how.sparse ? shortcut_dense_rows(scratch, job) : shortcut_sparse_rows(context, job));
    float worst =
        isnan(job->threshold) ? INFINITY : orient(job->how.similarities, (float)job->threshold);
    search_state state = {
        .context = context,
        .job = job,
        .wanted = {.top = min64(max64(0, job->top - search_lead(job)),
                                max64(1, job->rows->rows) - job->include_self),
                   .bound = make_key(worst, UINT32_MAX),
                   .shared_only = job->shared_only,
                   .later_only = job->upper && job->top == 0,
                   .bounded = job->shard.earlier && job->top > 0},
        .filters =
            job->ivf ? (filter_chain){{FILTER_PRODUCT}, 1} : list_filters(context, &job->how),
        .results = {.memory = scope_open(context), .pairs.lists = job->query_count}};
    if (job->support.least > 0) {
        state.filters = (filter_chain){{FILTER_SUPPORT}, 1};
    } else if (shortcut_skips_filters(context, job)) {
        state.filters = (filter_chain){{FILTER_EXACT}, 1};
    }
    /* A list holds up to `top` pairs from earlier segments, and as many from the current one. */
    state.results.longest = state.wanted.top > 0 ? 2 * state.wanted.top : INT64_MAX;
    if (job->prepared) {
        state.part = *job->prepared;
        state.part.memory = scope_open(context);
        state.part.how = job->how;
        TRY(segment_shape(context, &state.part.shape));
    }
    return scope_finish(&state.results.memory, make_lists(&state, keep, lists));
}

graph_status search_lists(scope *keep, const search *job, csr_view *lists) {
    if (job->rows->division) {
        return team_search_lists(keep, job, lists);
    }
    search adapted = *job;
    scope scratch = scope_open(keep->context);
    return scope_finish(&scratch, search_adapted(&scratch, keep, &adapted, lists));
}

graph_status search_new_lists(call *frame, const search *job, graph_lists **out) {
    graph_context *context = frame->context;
    TRY(NEW_RESULT(frame, out));
    graph_lists *lists = *out;
    lists->device = context->device;
    lists->metric = job->metric;
    lists->p = job->how.p;
    lists->total_weight = job->how.total_weight;
    lists->similarities = job->how.similarities;
    lists->top = job->top;
    lists->threshold = job->threshold;
    const graph_lists *earlier = job->shard.earlier;
    lists->self_join = earlier ? earlier->self_join : job->how.self_join;
    lists->include_self = search_lead(job);
    lists->upper = earlier ? earlier->upper : job->upper;
    int64_t first_row = job->shard.first_row + matrix_first_row(job->queries) + job->first_query;
    lists->first_row = earlier ? earlier->first_row : first_row;
    return GRAPH_OK;
}

graph_status search_run(call *frame, const search *job, graph_lists **out) {
    TRY(search_new_lists(frame, job, out));
    return search_lists(&frame->result, job, &(*out)->view);
}
