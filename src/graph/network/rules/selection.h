/* Selects some of a matrix's entries: marks them in words of bits, takes the prefix sums of the
 * words' counts, and copies each marked entry to its rank among them. */
#pragma once

#include "graph/runtime/rules/atomic.h"
#include "graph/sparse/rules/sparse.h"

enum {
    WORD_BITS = 32
};

/* Which entries are kept. One of the fields is set. */
typedef struct entry_test {
    bool drops_zeros;
    /* Keeps an edge only in the direction of the larger degree, or of the larger vertex in a tie.
     */
    const int32_t *degrees;
    /* Keeps the edges among the vertices v with places[v] < places[v + 1], and renumbers them. */
    const int64_t *places;
} entry_test;

typedef struct selection_job {
    csr_view matrix;
    entry_test test;
    uint32_t *marks; /* with a word to spare at the end */
    int64_t *ranks;  /* how many entries are marked before each word */
    int span;        /* how many entries an item of copy_marked has; it divides WORD_BITS */
    csr_view out;
} selection_job;

RULE bool has_place(const int64_t *places, int64_t vertex) {
    return !places || places[vertex] < places[vertex + 1];
}

RULE bool entry_passes(const selection_job *job, int32_t row, int64_t entry) {
    const entry_test *test = &job->test;
    int32_t col = job->matrix.indices[entry];
    if (test->degrees) {
        return entry_key(32, test->degrees[row], row) < entry_key(32, test->degrees[col], col);
    }
    return has_place(test->places, row) && has_place(test->places, col) &&
           !(test->drops_zeros && real_at(&job->matrix, entry) == 0);
}

RULE int64_t marked_before(const selection_job *job, int64_t entry) {
    uint32_t below = job->marks[entry / WORD_BITS] & ((1U << entry % WORD_BITS) - 1);
    return job->ranks[entry / WORD_BITS] + count_bits(below);
}

/* `row` goes up to the number of rows, for the last offset. */
RULE void copy_offset(const selection_job *job, int64_t row) {
    const int64_t *places = job->test.places;
    if (row == job->matrix.rows || has_place(places, row)) {
        job->out.offsets[places ? places[row] : row] = marked_before(job, job->matrix.offsets[row]);
    }
}

RULE void copy_marked(const selection_job *job, int64_t item) {
    int64_t first = item * job->span;
    uint32_t marks = job->marks[first / WORD_BITS] >> first % WORD_BITS;
    marks &= UINT32_MAX >> (WORD_BITS - job->span);
    for (int64_t to = marks ? marked_before(job, first) : 0; marks; marks &= marks - 1, to++) {
        int64_t entry = first + lowest_bit(marks);
        int32_t col = job->matrix.indices[entry];
        job->out.indices[to] = job->test.places ? (int32_t)job->test.places[col] : col;
        if (job->out.values) {
            job->out.values[to] = job->matrix.values[entry];
        }
        if (job->out.doubles) {
            job->out.doubles[to] = job->matrix.doubles[entry];
        }
    }
}

typedef struct members_job {
    const int32_t *vertices;
    int64_t *places;
} members_job;

RULE void mark_member(const members_job *job, int64_t at) {
    atomic_max64(&job->places[job->vertices[at] + 1], 1);
}
