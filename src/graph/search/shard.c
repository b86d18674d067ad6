/* Searches one shard of a larger matrix. The lists of the earlier shards give the first bounds, and
 * are merged into the results. Pairs are ranked by value and then by their row in the whole matrix,
 * so the order of the shards does not matter. The added cost is linear in those lists. */
#include "graph/search/search.h"

static graph_status check_earlier(graph_context *context, const search *job) {
    const graph_lists *earlier = job->shard.earlier;
    TRY(store_check_device(context, earlier->device));
    if (job->how.self_join) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "a self-join cannot follow other shares; search the queries' own share first");
    }
    bool same_threshold = earlier->threshold == job->threshold ||
                          (isnan(earlier->threshold) && isnan(job->threshold));
    bool same_metric = earlier->metric == job->metric &&
                       earlier->total_weight == job->how.total_weight &&
                       (job->metric != GRAPH_METRIC_MINKOWSKI || earlier->p == job->how.p);
    if (earlier->view.rows != job->query_count || earlier->view.cols != job->shard.all_rows ||
        !same_metric || earlier->similarities != job->how.similarities ||
        earlier->top != job->top || !same_threshold ||
        (earlier->upper ? earlier->top > 0 : job->upper)) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "`earlier` comes from another search; give the lists of the same queries, "
                    "options and `all_rows`");
    }
    return GRAPH_OK;
}

graph_status shard_take(graph_context *context, const graph_share *given, search *job) {
    graph_share *shard = &job->shard;
    if (!given) {
        return GRAPH_OK;
    }
    TRY(sized_struct_read(context, given, shard, sizeof *shard));
    if (shard->all_rows < 0 || shard->all_rows > INT32_MAX || shard->first_row < 0 ||
        shard->first_row > shard->all_rows - job->rows->rows) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "a share of %lld rows cannot begin at row %lld of %lld; place it within at "
                    "most 2^31 - 1",
                    (long long)job->rows->rows, (long long)shard->first_row,
                    (long long)shard->all_rows);
    }
    if (job->upper && job->top > 0) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "`top` and `upper` together need all rows; leave out `upper`, or `share`");
    }
    return shard->earlier ? check_earlier(context, job) : GRAPH_OK;
}

bool shard_is_below_diagonal(const search *job) {
    const graph_lists *earlier = job->shard.earlier;
    return earlier && earlier->upper && job->shard.first_row < earlier->first_row;
}

graph_status shard_bound_buffers(graph_context *context, const search *job,
                                 const candidates *held) {
    if (!held->wanted.bounded) {
        return GRAPH_OK;
    }
    bound_job bounds = {*held, job->shard.earlier->view, job->first_query, job->top};
    return context->backend->search->bound_buffer(context, &bounds, held->buffers);
}

graph_status shard_join_earlier(const search *job, search_results *results) {
    graph_context *context = results->memory.context;
    const search_ops *steps = context->backend->search;
    carry_job carry = {results->pairs, .first_row = job->shard.first_row, .lead = search_lead(job),
                       .similarities = job->how.similarities};
    TRY(carry.first_row > 0 ? steps->renumber_pair(context, &carry, results->pairs.count)
                            : GRAPH_OK);
    if (!job->shard.earlier) {
        return GRAPH_OK;
    }
    carry.earlier = job->shard.earlier->view;
    int64_t count = results->pairs.count + carry.earlier.entries - carry.lead * carry.earlier.rows;
    TRY(results_reserve(results, count));
    carry.results = results->pairs;
    TRY(steps->carry_list(context, &carry, carry.earlier.rows));
    results->pairs.count = count;
    results->longest += results->longest < INT64_MAX ? min64(job->top, job->shard.all_rows) : 0;
    return GRAPH_OK;
}
