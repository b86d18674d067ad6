/* Collects the pairs that a search finds, and turns them into sorted lists. */
#pragma once

#include "graph/search/ops.h"

typedef struct search_results {
    scope memory;
    result_pairs pairs;
    int64_t capacity;
    int64_t longest; /* an upper bound on the length of a list */
} search_results;

/* Replaces the results by a copy of `pairs`, which may be on the host, with room for `capacity`. */
MUST_USE graph_status results_assign(search_results *results, const result_pairs *pairs,
                                     int64_t capacity);

/* Makes room for `count` pairs in all. Fails at once if so many could not be sorted. */
MUST_USE graph_status results_reserve(search_results *results, int64_t count);

/* Makes room for exactly `count` first pairs. It leaves none for sorting them, since the caller
 * will free other memory before that. */
MUST_USE graph_status results_begin(search_results *results, int64_t count);

/* Appends the keys of the buffers, and records the queries whose buffers overflowed. */
MUST_USE graph_status results_gather(search_results *results, scope *scratch, gather_job *job,
                                     int64_t *overflowed);

/* Keeps the best `top` pairs of each list. */
MUST_USE graph_status results_trim(search_results *results, int64_t top);

/* Trims a self-join's lists to `top`, and then moves each pair to the list of its smaller row. */
MUST_USE graph_status results_fold(search_results *results, int64_t top);

/* Builds the job's `lists` in `keep`, each with its best `top` distinct pairs. */
MUST_USE graph_status results_list(search_results *results, scope *keep, trim_job *job);
