/* Carries the lists of earlier shares of the rows into the search of one more. */
#ifndef GRAPH_SRC_SEARCH_RULES_SHARD_H
#define GRAPH_SRC_SEARCH_RULES_SHARD_H

#include "graph/search/rules/results.h"

typedef struct bound_job {
    candidates held;
    csr_view earlier;
    int64_t first_query; /* as in gather_job */
    int64_t full;        /* the length of a list that has no room */
} bound_job;

/* A tie with the last of a full list stays in, since its row may be the smaller. */
RULE void bound_buffer(const bound_job *job, int64_t buffer) {
    const candidates *held = &job->held;
    int64_t list = held->queries.first + buffer_query(held, buffer) - job->first_query;
    int64_t end = job->earlier.offsets[list + 1];
    if (end - job->earlier.offsets[list] == job->full) {
        float last = orient(held->how.similarities, job->earlier.values[end - 1]);
        held->bounds[buffer] = make_key(last, UINT32_MAX);
    }
}

typedef struct carry_job {
    result_pairs results; /* with room for the earlier pairs after its own */
    csr_view earlier;
    int64_t first_row; /* of the share */
    int64_t lead;      /* as in trim_job */
    bool similarities;
} carry_job;

RULE void renumber_pair(const carry_job *job, int64_t at) {
    job->results.keys[at] += (uint64_t)job->first_row;
}

RULE void carry_list(const carry_job *job, int64_t list) {
    const csr_view *earlier = &job->earlier;
    for (int64_t at = earlier->offsets[list] + job->lead; at < earlier->offsets[list + 1]; at++) {
        int64_t to = job->results.count + at - job->lead * (list + 1);
        float score = orient(job->similarities, earlier->values[at]);
        job->results.keys[to] = make_key(score, earlier->indices[at]);
        job->results.owners[to] = (uint32_t)list;
    }
}

#endif
