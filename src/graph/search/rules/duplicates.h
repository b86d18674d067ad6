/* Finds the dense rows that can be in no list, because enough equal rows come before them. No
 * filter can tell equal rows apart, so each would otherwise go to the pair function. Sorting the
 * rows by a hash brings equal ones together. */
#pragma once

#include "graph/search/rules/pair.h"

typedef struct duplicates_job {
    row_block block;
    int64_t copies;  /* the most copies of one row that a list may need */
    uint64_t *keys;  /* a row's hash in the high half and its index in the low */
    bool *repeats;   /* for each sorted key, whether its row equals the one before */
    bool *redundant; /* for each row, whether it can be left out */
    int64_t *marked; /* set to 1 if any row is redundant */
} duplicates_job;

RULE void hash_row(const duplicates_job *job, int64_t at) {
    row_view row = row_at(&job->block, at);
    uint64_t hash = 0;
    for (int64_t col = 0; col < row.count; col++) {
        hash = mix64(hash + double_bits(entry_at(&row, col) + 0.0) + (uint64_t)col);
    }
    job->keys[at] = hash << 32 | (uint64_t)at;
}

RULE void match_row(const duplicates_job *job, int64_t at) {
    bool equal = at > 0 && job->keys[at] >> 32 == job->keys[at - 1] >> 32;
    if (equal) {
        row_view row = row_at(&job->block, (uint32_t)job->keys[at]);
        row_view before = row_at(&job->block, (uint32_t)job->keys[at - 1]);
        for (int64_t col = 0; col < row.count && equal; col++) {
            equal = entry_at(&row, col) == entry_at(&before, col);
        }
    }
    job->repeats[at] = equal;
}

RULE void mark_redundant(const duplicates_job *job, int64_t at) {
    int64_t earlier = 0;
    while (earlier < job->copies && job->repeats[at - earlier]) {
        earlier++;
    }
    job->redundant[(uint32_t)job->keys[at]] = earlier == job->copies;
    atomic_max64(job->marked, earlier == job->copies);
}
