/* The search that similarity's lists and the nearest neighbours both use. search.c explains it. */
#pragma once

#include "graph/search/ivf/ivf.h"
#include "graph/search/lists_state.h"
#include "graph/search/results.h"

#include <graph/similarity.h>

typedef struct search {
    comparison how;
    graph_metric metric; /* as the caller named it */
    const graph_matrix *rows;
    const segment *prepared; /* an index's segment with all of the rows, or NULL */
    const graph_matrix *queries;
    int64_t first_query;
    int64_t query_count;
    int64_t top;      /* 0 means no limit; with `include_self`, the row itself counts */
    double threshold; /* NaN means no threshold */
    support_options support;
    bool shared_only;
    bool upper;
    bool include_self;
    bool silent; /* report no progress */
    /* If `ivf` is set, each query searches only its nearest IVF lists, in a table with the settings
     * of `probes`, or in that table if it is filled already. That needs a `top`, no threshold, and
     * `prepared` NULL or ordered by those lists. */
    const ivf_index *ivf;
    probe_table probes;
    const struct kept_ivf *kept; /* what an index keeps for searches at its recall, or NULL */
    graph_share shard;           /* zeroed unless `rows` are a shard of a larger matrix */
} search;

static inline int64_t search_all_rows(const search *job) {
    return job->shard.size > 0 ? job->shard.all_rows : matrix_all_rows(job->rows);
}

static inline int64_t search_all_queries(const search *job) {
    return job->queries->division ? matrix_all_rows(job->queries) : job->query_count;
}

/* Returns 1 if each list begins with its own row, and else 0. */
static inline int64_t search_lead(const search *job) {
    return job->shard.earlier ? job->shard.earlier->include_self : job->include_self;
}

/* Runs the search, and allocates the arrays of `lists` in `keep`. If the rows are divided among a
 * team, all its ranks must call it together. */
MUST_USE graph_status search_lists(scope *keep, const search *job, csr_view *lists);

/* Makes the call's result, with everything about the job's lists but their `view`. */
MUST_USE graph_status search_new_lists(call *frame, const search *job, graph_lists **out);

/* Runs the search, and makes its lists the result of the call. */
MUST_USE graph_status search_run(call *frame, const search *job, graph_lists **out);

/* Like search_run, but it may miss neighbours as long as the measured recall reaches `recall`. The
 * job must have a `top` and take every query. A `recall` of 0 or 1 gives the exact search. */
MUST_USE graph_status recall_run(call *frame, const search *job, double recall, uint64_t seed,
                                 graph_lists **out);

/* Checks the arguments of a similarity call that gives no lists, and fills the job. The rows of `a`
 * become the queries, and those of `b` (or of `a`, if `b` is NULL) the rows to search. */
MUST_USE graph_status similarity_request(call *frame, const graph_matrix *a, const graph_matrix *b,
                                         const graph_similarity_options *options, search *job);

/* Checks the caller's shard, which may be NULL, and adds it to a job that is otherwise filled. */
MUST_USE graph_status shard_take(graph_context *context, const graph_share *given, search *job);

/* Makes `out` the same dense rows, as this rank's shard of the team's matrix. */
MUST_USE graph_status team_divide_rows(scope *keep, const graph_team *team,
                                       const graph_matrix *matrix, const char *name,
                                       graph_matrix *out);

/* search_lists for rows that are divided among a team. */
MUST_USE graph_status team_search_lists(scope *keep, const search *job, csr_view *lists);

/* Whether only pairs with later rows are wanted, and the shard's rows precede all queries. */
bool shard_is_below_diagonal(const search *job);

/* Starts each buffer from the bound that the earlier shards' lists give, if there are any. */
MUST_USE graph_status shard_bound_buffers(graph_context *context, const search *job,
                                          const candidates *held);

/* Converts the results' rows to indices in the whole matrix, and adds the earlier shards' pairs. */
MUST_USE graph_status shard_join_earlier(const search *job, search_results *results);
