/* The steps that list distinct ids and look them up. An id's key is its bits XOR `sign`, which is
 * the top bit for signed ids and 0 for unsigned ones, so that keys sort as the ids do. */
#pragma once

#include "graph/sparse/rules/sparse.h"

/* Distinct keys are counted by groups of this many. That keeps the prefix sum small, and below its
 * limit of 2^31 items. */
enum {
    ID_GROUP = 32
};

typedef struct distinct_ids_job {
    uint64_t *keys;
    int64_t count;
    uint64_t sign;
    int64_t *offsets; /* where the distinct ids of each group begin */
    uint64_t *ids;
} distinct_ids_job;

RULE void key_id(const distinct_ids_job *job, int64_t at) {
    job->keys[at] ^= job->sign;
}

RULE void count_distinct_ids(const distinct_ids_job *job, int64_t group) {
    int64_t end = min64((group + 1) * ID_GROUP, job->count);
    int64_t distinct = 0;
    for (int64_t at = group * ID_GROUP; at < end; at++) {
        distinct += begins_run(job->keys, at);
    }
    job->offsets[group + 1] = distinct;
}

RULE void write_distinct_ids(const distinct_ids_job *job, int64_t group) {
    int64_t end = min64((group + 1) * ID_GROUP, job->count);
    int64_t next = job->offsets[group];
    for (int64_t at = group * ID_GROUP; at < end; at++) {
        if (begins_run(job->keys, at)) {
            job->ids[next++] = job->keys[at] ^ job->sign;
        }
    }
}

typedef struct find_ids_job {
    const uint64_t *ids; /* in ascending order */
    int64_t count;
    uint64_t sign;
    const uint64_t *wanted;
    int32_t *positions; /* -1 for an id that is absent */
} find_ids_job;

/* A binary search whose only branch is its loop, so that successive searches overlap. */
RULE void find_id(const find_ids_job *job, int64_t at) {
    uint64_t id = job->wanted[at];
    int64_t first = 0;
    for (int64_t left = job->count; left > 1; left -= left / 2) {
        int64_t middle = first + left / 2;
        first = (job->ids[middle] ^ job->sign) <= (id ^ job->sign) ? middle : first;
    }
    job->positions[at] = job->count > 0 && job->ids[first] == id ? (int32_t)first : -1;
}
