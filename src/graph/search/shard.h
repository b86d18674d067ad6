/* What a search does when its rows are a share of more. Each does nothing if they are all. */
#ifndef GRAPH_SRC_SEARCH_SHARD_H
#define GRAPH_SRC_SEARCH_SHARD_H

#include "graph/search/results.h"
#include "graph/search/search.h"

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
