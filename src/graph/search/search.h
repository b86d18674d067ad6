/* The one search behind similarity's lists and the nearest neighbours. */
#ifndef GRAPH_SRC_SEARCH_SEARCH_H
#define GRAPH_SRC_SEARCH_SEARCH_H

#include "graph/search/ivf/ivf.h"
#include "graph/search/lists_state.h"
#include "graph/search/results.h"

#include <graph/similarity.h>

typedef struct search {
    comparison how;
    graph_metric metric; /* as the caller named it */
    const graph_matrix *rows;
    const segment *prepared; /* all of the rows, or NULL */
    const graph_matrix *queries;
    int64_t first_query;
    int64_t query_count;
    int64_t top;      /* 0 is no limit; it counts a row itself if `include_self` */
    double threshold; /* NaN is none */
    bool shared_only;
    bool upper;
    bool include_self;
    bool silent; /* it reports no progress */
    /* Not NULL: a query meets only the rows of so many regions. That takes a `top`, no threshold,
     * and nothing prepared. */
    const ivf_index *ivf;
    int64_t probes;
    graph_share shard; /* zeroed if `rows` are all */
} search;

static inline int64_t search_all_rows(const search *job) {
    return job->shard.size > 0 ? job->shard.all_rows : job->rows->rows;
}

/* 1 if each list begins with its own row, and else 0. */
static inline int64_t search_lead(const search *job) {
    return job->shard.earlier ? job->shard.earlier->include_self : job->include_self;
}

/* Makes the lists' arrays in `keep`. */
MUST_USE graph_status search_lists(scope *keep, const search *job, csr_view *lists);

/* Makes the call's result. */
MUST_USE graph_status search_run(call *frame, const search *job, graph_lists **out);

/* As search_run, for a job with a `top` and every query. A `recall` of 0 or 1 is exact. */
MUST_USE graph_status recall_run(call *frame, const search *job, double recall, uint64_t seed,
                                 graph_lists **out);

/* The rows of `a` become the job's queries, and those of `b`, or with NULL of `a`, its rows. */
MUST_USE graph_status similarity_request(call *frame, const graph_matrix *a, const graph_matrix *b,
                                         const graph_similarity_options *options, search *job);

/* Checks the caller's share, which may be NULL, against a search that is otherwise complete. */
MUST_USE graph_status shard_take(graph_context *context, const graph_share *given, search *job);

/* Whether the lists are `upper` and the share comes before the queries, and so adds nothing. */
bool shard_is_below_diagonal(const search *job);

/* Starts open slots from the bounds of the earlier lists. */
MUST_USE graph_status shard_bound_buffers(graph_context *context, const search *job,
                                          const candidates *held);

/* Counts the rows of the pairs found among all rows, and adds the earlier pairs. */
MUST_USE graph_status shard_join_earlier(const search *job, search_results *results);

#endif
