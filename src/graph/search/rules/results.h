/* Moves a search's pairs from the candidate buffers to the final lists. The pairs are gathered in
 * any order, joined by those of earlier shards, and sorted at the end. */
#pragma once

#include "graph/search/rules/candidates.h"

typedef struct result_pairs {
    int64_t lists;
    int64_t count;
    uint64_t *keys;
    uint32_t *owners; /* the list of each key */
    int64_t *offsets; /* where each list begins, once the keys are sorted */
} result_pairs;

typedef struct gather_counts {
    int64_t pairs;
    int64_t overflowed;
} gather_counts;

typedef struct gather_job {
    candidates held;
    gather_counts *counts;
    int64_t *starts;     /* where each buffer's keys go */
    int32_t *overflowed; /* the queries to search again, in any order */
    result_pairs results;
    int64_t first_query; /* the row of the queries' matrix that list 0 belongs to */
    int lanes;
} gather_job;

/* Reserves room for a buffer's keys, or records its query if the buffer overflowed. */
RULE void place_buffer(const gather_job *job, int64_t buffer) {
    if (buffer_overflowed(&job->held, buffer)) {
        job->held.kept[buffer] = 0;
        job->overflowed[atomic_add64(&job->counts->overflowed, 1)] =
            (int32_t)buffer_query(&job->held, buffer);
    } else if (job->held.kept[buffer] > 0) {
        job->starts[buffer] = atomic_add64(&job->counts->pairs, job->held.kept[buffer]);
    }
}

RULE void gather_buffer(const gather_job *job, int64_t item) {
    const candidates *held = &job->held;
    int64_t buffer = item / job->lanes;
    int64_t owner = held->queries.first + buffer_query(held, buffer) - job->first_query;
    for (int64_t at = item % job->lanes; at < held->kept[buffer]; at += job->lanes) {
        int64_t to = job->results.count + job->starts[buffer] + at;
        job->results.keys[to] = held->keys[buffer * held->capacity + at];
        job->results.owners[to] = (uint32_t)owner;
    }
}

/* Moves a pair of a self-join to the list of its smaller row. */
RULE void fold_pair(const result_pairs *results, int64_t at) {
    uint64_t key = results->keys[at];
    uint32_t owner = results->owners[at];
    if ((uint32_t)listed_row(key) < owner) {
        results->keys[at] = make_key(key_score(key), owner);
        results->owners[at] = (uint32_t)listed_row(key);
    }
}

/* Copies the first `top` distinct keys of each sorted list to `pairs` if set, or else to
 * `lists`. */
typedef struct trim_job {
    result_pairs from;
    int64_t top;
    result_pairs pairs;
    csr_view lists; /* its offsets are used for `pairs` too */
    bool similarities;
    int64_t lead;      /* 1 if each list begins with its own row */
    int64_t first_row; /* the row that list 0 belongs to */
    csr_view earlier;  /* gives each row's value with itself; if empty, the driver does */
} trim_job;

RULE bool key_is_repeated(const result_pairs *results, int64_t list, int64_t at) {
    return at > results->offsets[list] && results->keys[at] == results->keys[at - 1];
}

RULE void measure_list(const trim_job *job, int64_t list) {
    const result_pairs *from = &job->from;
    int64_t length = 0;
    for (int64_t at = from->offsets[list]; at < from->offsets[list + 1] && length < job->top;
         at++) {
        length += !key_is_repeated(from, list, at);
    }
    job->lists.offsets[list + 1] = job->lead + length;
}

RULE void write_list(const trim_job *job, int64_t list) {
    int64_t to = job->lists.offsets[list];
    if (job->lead) {
        const csr_view *earlier = &job->earlier;
        job->lists.values[to] = earlier->offsets ? earlier->values[earlier->offsets[list]] : 0;
        job->lists.indices[to++] = (int32_t)(job->first_row + list);
    }
    for (int64_t at = job->from.offsets[list]; to < job->lists.offsets[list + 1]; at++) {
        uint64_t key = job->from.keys[at];
        if (key_is_repeated(&job->from, list, at)) {
            continue;
        }
        if (job->pairs.keys) {
            job->pairs.keys[to] = key;
            job->pairs.owners[to++] = (uint32_t)list;
        } else {
            job->lists.indices[to] = listed_row(key);
            job->lists.values[to++] = orient(job->similarities, key_score(key));
        }
    }
}

typedef struct bound_job {
    candidates held;
    csr_view earlier;
    int64_t first_query; /* as in gather_job */
    int64_t full;        /* the length of a full list */
} bound_job;

/* Takes a buffer's bound from its query's earlier list, if that is full. The bound admits ties with
 * the last value, since a tied row may have a smaller index. */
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
    int64_t first_row; /* of the shard, in the whole matrix */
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
