/* Searches a segment through its k-d tree. Each query goes depth first, to the box with the least
 * key first, and skips the boxes that rules/tree/walk.h proves to be past its bound.
 *
 * A list is written in its final place among the results, so nothing can overflow. Where lengths
 * are not known, as under a threshold, a first walk counts them. In few dimensions a query costs
 * about log(rows) + top. In more it may cost as much as the exhaustive search, so a sample of the
 * queries goes first, and the leaves that it scans decide whether the tree is used. */
#include "graph/primitives/ops.h"
#include "graph/search/thresholds.h"
#include "graph/search/tree/tree.h"

enum {
    /* A query's offset and position, and the keys that put the queries in order. */
    QUERY_BYTES = 48,
    /* A tree of fewer points than this stays in the cache, whatever the order of the queries. */
    CACHED_ROWS = 1 << 15
};

typedef struct tree_run {
    graph_context *context;
    const search *job;
    const listing *wanted;
    const segment *part;
    search_results *results;
    bool counts;   /* the lists' lengths are not known before a walk */
    int64_t batch; /* the queries between two reports of progress; 0 until it has been chosen */
    bool declined; /* the exhaustive search is faster */
    int64_t walked;
} tree_run;

/* Walks for `items` queries, and gives the mean number of leaves that they scanned. */
static graph_status walk(scope *scratch, walk_job job, int64_t items, double *leaves) {
    graph_context *context = scratch->context;
    int64_t visits = 0;
    TRY(NEW_ZEROED(scratch, &job.visits, 1));
    TRY(context->backend->search->tree->walk(scratch, &job, items));
    TRY(context->backend->device->copy(context, &visits, job.visits, sizeof visits));
    *leaves = 1 + (double)visits / (double)items;
    return GRAPH_OK;
}

static void choose_batch(tree_run *run, double leaves) {
    const tree_shape *shape = run->context->backend->search->tree->shape;
    double time = tree_query_time(run->context, &run->part->tree, run->wanted->top, leaves);
    double most = (double)min64(shape->batch_queries, THRESHOLD(run->context, tree_batch));
    run->batch = max64(1, (int64_t)fmin(most, shape->batch_time / time));
}

/* Walks for evenly spread queries, and decides from them whether to go on. A few queries are not
 * worth a trial, since it would be a large part of their search. */
static graph_status try_tree(tree_run *run, walk_job job) {
    job.stride = job.held.queries.rows / TRIAL_QUERIES;
    if (job.stride < 2) {
        run->batch =
            max64(1, min64(2 * (int64_t)TRIAL_QUERIES, THRESHOLD(run->context, tree_batch)));
        return GRAPH_OK;
    }
    double leaves = 0;
    scope scratch = scope_open(run->context);
    TRY(scope_finish(&scratch, walk(&scratch, job, TRIAL_QUERIES, &leaves)));
    run->declined = !tree_is_faster(run->context, run->job, run->wanted, run->part, leaves);
    choose_batch(run, leaves);
    return GRAPH_OK;
}

static graph_status report_progress(const tree_run *run) {
    const row_block *rows = &run->part->rows;
    double share = (double)run->walked / (double)(run->job->query_count * (1 + run->counts));
    double done = ((double)rows->first + (double)rows->rows * share) / (double)run->job->rows->rows;
    return run->job->silent ? context_poll(run->context)
                            : context_progress(run->context, "search", done);
}

static graph_status walk_in_batches(tree_run *run, walk_job job) {
    int64_t queries = job.held.queries.rows;
    for (int64_t items = 0; job.first < queries; job.first += items) {
        TRY(report_progress(run));
        items = min64(run->batch, queries - job.first);
        double leaves = 0;
        scope scratch = scope_open(run->context);
        TRY(scope_finish(&scratch, walk(&scratch, job, items, &leaves)));
        choose_batch(run, leaves);
        run->walked += items;
    }
    return GRAPH_OK;
}

/* Makes room for `pairs` more results, and has the job write there. */
static graph_status place_lists(tree_run *run, walk_job *job, int64_t pairs, bool final) {
    result_pairs *results = &run->results->pairs;
    bool is_first = results->count == 0 && pairs > run->results->capacity;
    TRY(is_first ? results_begin(run->results, pairs)
                 : results_reserve(run->results, results->count + pairs));
    job->keys = results->keys + results->count;
    job->owners = final ? NULL : results->owners + results->count;
    return GRAPH_OK;
}

static bool queries_are_rows(const tree_run *run, int64_t first, int64_t count) {
    const row_block *rows = &run->part->rows;
    return run->job->queries == run->job->rows && first == rows->first && count == rows->rows;
}

/* Queries that are near each other scan the same leaves, so they are taken one after another. */
static graph_status load_queries(tree_run *run, scope *scratch, int64_t first, int64_t count,
                                 walk_job *job) {
    const segment *part = run->part;
    if (queries_are_rows(run, first, count)) {
        job->held.queries = part->rows;
        job->order = part->tree.order;
        return GRAPH_OK;
    }
    TRY(block_load(scratch, &part->how, run->job->queries, first, count, &job->held.queries));
    int32_t *order = NULL;
    if (THRESHOLD(run->context, tree_at_any_cost) ||
        (count >= run->context->backend->search->tree->shape->arranged_queries &&
         part->rows.rows >= CACHED_ROWS)) {
        TRY(tree_arrange(scratch, &part->tree, &job->held.queries, &order));
    }
    job->order = order;
    return GRAPH_OK;
}

static graph_status search_queries(tree_run *run, scope *scratch, int64_t first, int64_t count) {
    graph_context *context = run->context;
    const search *whole = run->job;
    const segment *part = run->part;
    walk_job job = {.held = {part->how, *run->wanted, .rows = part->rows},
                    .tree = part->tree,
                    .stride = 1,
                    .first_owner = first};
    TRY(load_queries(run, scratch, whole->first_query + first, count, &job));
    TRY(NEW_ZEROED(scratch, &job.offsets, count + 1));
    /* Full lists are sorted, so if nothing is merged with them they need no more ordering. */
    bool final = !run->counts && count == whole->query_count &&
                 part->rows.rows == whole->rows->rows && !whole->shard.earlier;
    int64_t pairs = count * run->wanted->top;
    if (!run->counts) {
        TRY(context->backend->search->tree->place_full_list(context, &job, count));
        TRY(place_lists(run, &job, pairs, final));
    }
    TRY(run->batch == 0 ? try_tree(run, job) : GRAPH_OK);
    if (run->declined) {
        return GRAPH_OK;
    }
    if (run->counts) {
        TRY(walk_in_batches(run, job));
        TRY(context->backend->primitives->sum_lengths(scratch, job.offsets, count, &pairs));
        TRY(place_lists(run, &job, pairs, final));
    }
    TRY(walk_in_batches(run, job));
    run->results->pairs.count += pairs;
    if (final) {
        scope_move(scratch, &run->results->memory, job.offsets);
        run->results->pairs.offsets = job.offsets;
    }
    return GRAPH_OK;
}

static graph_status search_tree(tree_run *run) {
    const search *job = run->job;
    int64_t step = job->query_count;
    if (!queries_are_rows(run, job->first_query, step)) {
        int64_t row_bytes = block_row_bytes(run->context, job->queries) + QUERY_BYTES;
        step = memory_room(run->context, 2 * row_bytes * step) / 2 / row_bytes;
    }
    step = max64(1, min64(step, THRESHOLD(run->context, search_batch)));
    for (int64_t first = 0; first < job->query_count && !run->declined; first += step) {
        scope scratch = scope_open(run->context);
        TRY(scope_finish(
            &scratch, search_queries(run, &scratch, first, min64(step, job->query_count - first))));
    }
    return GRAPH_OK;
}

graph_status tree_search(const search *job, const listing *wanted, segment *part,
                         search_results *results, bool *searched) {
    graph_context *context = results->memory.context;
    *searched = false;
    if (!tree_is_promising(context, job, wanted, part->rows.rows)) {
        return GRAPH_OK;
    }
    /* The tree has a scope of its own, so that it leaves room if the exhaustive search follows. */
    segment own = *part;
    own.memory = scope_open(context);
    tree_run run = {context,
                    job,
                    wanted,
                    &own,
                    results,
                    .counts = !isnan(job->threshold) || wanted->top == 0 || wanted->shared_only ||
                              part->rows.rows < wanted->top + job->how.self_join};
    graph_status status = tree_build(&own);
    TRY(scope_finish(&own.memory, status == GRAPH_OK ? search_tree(&run) : status));
    *searched = !run.declined;
    return GRAPH_OK;
}
