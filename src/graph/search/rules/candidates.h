/* The candidate buffers, in which each query of a batch collects its best rows.
 *
 * A key holds a pair's score in its high half and its row in the low half, so the best pairs have
 * the smallest keys and ties go to the smaller row. A query's bound is the worst key that may still
 * be listed. A filter emits as a candidate every row that it cannot prove worse than the bound.
 * Refining turns the candidates into keys, keeps the best and lowers the bound. */
#pragma once

#include "graph/search/rules/pair.h"

/* Larger than every key and every bound. */
#define NO_KEY UINT64_MAX

/* Converts a value to a score, which is smaller for a better pair. It is its own inverse. */
RULE float orient(bool similarities, float value) {
    return similarities ? 0.0F - value : value;
}

RULE uint64_t make_key(float score, int64_t row) {
    return (uint64_t)float_to_ordered(score + 0.0F) << 32 | (uint32_t)row;
}

RULE float key_score(uint64_t key) {
    return float_from_ordered((uint32_t)(key >> 32));
}

RULE int32_t listed_row(uint64_t key) {
    return (int32_t)(uint32_t)key;
}

/* Which pairs a search lists. */
typedef struct listing {
    int64_t top; /* 0 means no limit */
    uint64_t bound;
    bool shared_only; /* only rows that share a column with the query */
    bool later_only;  /* only rows after the query */
    bool bounded;     /* each buffer starts from the bound of its query's earlier shards */
} listing;

/* One buffer for each query that is being searched. */
typedef struct candidates {
    comparison how;
    listing wanted;
    row_block queries;
    row_block rows;
    int64_t buffers;
    const int32_t *members; /* each buffer's row of `queries`; if NULL, first_member + buffer */
    int64_t first_member;
    int64_t capacity;
    uint64_t *keys;  /* `capacity` for each buffer: first the kept keys, then candidate rows */
    int64_t *kept;   /* the number of kept keys in each buffer */
    int64_t *filled; /* keys plus candidates; stays above `capacity` after an overflow */
    uint64_t *bounds;
} candidates;

/* Part of a dense result, with a row for each buffer and a column for each row of the segment. */
typedef struct result_tile {
    float *values;
    int64_t pitch;
} result_tile;

RULE int64_t buffer_query(const candidates *held, int64_t buffer) {
    return held->members ? held->members[buffer] : held->first_member + buffer;
}

RULE bool holds_float64(const candidates *held) {
    return held->queries.doubles || held->rows.doubles;
}

RULE bool buffer_overflowed(const candidates *held, int64_t buffer) {
    return held->filled[buffer] > held->capacity;
}

RULE void open_buffer(const candidates *held, int64_t buffer) {
    held->kept[buffer] = 0;
    held->filled[buffer] = 0;
    held->bounds[buffer] = held->wanted.bound;
}

/* A bound that was lowered, but has fewer than `top` keys within it, was a failed speculation. */
RULE void confirm_bound(const candidates *held, int64_t buffer) {
    if (held->kept[buffer] < held->wanted.top && held->bounds[buffer] != held->wanted.bound) {
        held->filled[buffer] = held->capacity + 1;
    }
}

RULE bool may_list(const candidates *held, int64_t query, int64_t row) {
    int64_t ahead = held->rows.first + row - (held->queries.first + query);
    return !held->how.self_join || ahead > 0 || (ahead < 0 && !held->wanted.later_only);
}

/* Appends a row to a buffer. Many threads may append to one buffer at once. */
RULE void emit_candidate(const candidates *held, int64_t buffer, int64_t row) {
    if (may_list(held, buffer_query(held, buffer), row)) {
        int64_t at = atomic_add64(&held->filled[buffer], 1);
        if (at < held->capacity) {
            held->keys[buffer * held->capacity + at] = (uint64_t)row;
        }
    }
}

/* The key of a summed pair, or NO_KEY if it is not to be listed. */
RULE uint64_t pair_key(const candidates *held, int64_t buffer, int64_t row, const row_pair *pair) {
    float score = orient(held->how.similarities, pair_value(&held->how, pair));
    uint64_t key = make_key(score, held->rows.first + row);
    bool listed = key <= held->bounds[buffer] && (pair->sums.shared || !held->wanted.shared_only);
    return listed ? key : NO_KEY;
}
