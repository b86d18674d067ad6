/* Keeps the pairs that a search finds, and turns them into lists. */
#ifndef GRAPH_SRC_SEARCH_FOUND_H
#define GRAPH_SRC_SEARCH_FOUND_H

#include "graph/search/ops.h"

typedef struct findings {
    scope memory;
    found_pairs pairs;
    int64_t capacity;
    int64_t longest; /* that a list can be */
} findings;

/* Makes room for `count` pairs in all. Fails at once if so many could not be sorted. */
MUST_USE graph_status findings_reserve(findings *found, int64_t count);

/* Takes the keys of the slots, and lists the queries of those that overflowed. */
MUST_USE graph_status findings_gather(findings *found, scope *scratch, gather_job *job,
                                      int64_t *overflowed);

/* Keeps the best `top` pairs of each list. */
MUST_USE graph_status findings_trim(findings *found, int64_t top);

/* Hands each pair of a self-join to the smaller of its rows. */
MUST_USE graph_status findings_fold(findings *found);

/* Makes the job's `lists`, in `keep`, of the best `top` distinct pairs of each. */
MUST_USE graph_status findings_list(findings *found, scope *keep, trim_job *job);

#endif
