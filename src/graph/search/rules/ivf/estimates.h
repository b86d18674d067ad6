/* Deferred refinement, in which exact values are computed only after the last stage.
 *
 * An estimate is the product filter's sum for a pair, q.x - |x|^2 / 2, so nearer rows have larger
 * ones. Until the last stage a buffer holds estimates, and its limit is a guess from the kth
 * largest. The guess needs no proof, because it is checked: after refining, the true bound gives
 * the limit that dense_filter.h proves. If the guess was not above that, it dropped no row of the
 * list. */
#pragma once

#include "graph/search/rules/ivf/probes.h"

/* The key of an estimate. Better ones are smaller, and the low half holds the row's position. */
RULE uint64_t estimate_key(float sum, int64_t position) {
    return make_key(-sum, position);
}

RULE void open_limit(const dense_stage *stage, int64_t buffer) {
    stage->limits[buffer] = LOWEST_LIMIT;
}

/* A limit that the true one very likely exceeds, if k rows have estimates of at least `kth`. It
 * allows for the filter's error twice, in those rows and in the others, and for half as much again.
 */
RULE float guess_limit(const dense_stage *stage, int64_t buffer, float kth) {
    double square = -2.0 * stage->queries.biases[buffer] - 2.0 * kth;
    double radius = sqrt(fmax(square, 0.0)) / transform_scale(&stage->space);
    double error = (double)kth - product_limit(stage, buffer, radius);
    return (float)fmax(kth - 2.5 * fabs(error), (double)LOWEST_LIMIT);
}

typedef struct keeping_job {
    dense_stage dense;
    bool discards; /* the estimates serve only for the limit, since their rows will come again */
} keeping_job;

/* The rank of the estimate from which to guess. In a self-join, one may be the query's own. */
RULE int64_t guessing_rank(const candidates *held) {
    return held->wanted.top + held->how.self_join;
}

/* A buffer's new limit, given the key of guessing_rank, or NO_KEY if it has too few estimates. */
RULE float raised_limit(const dense_stage *stage, int64_t buffer, uint64_t key) {
    float limit = stage->limits[buffer];
    return key == NO_KEY ? limit : fmaxf(limit, guess_limit(stage, buffer, -key_score(key)));
}

/* Turns a buffer's estimates into candidates. */
RULE void emit_estimated_rows(const probe_stage *stage, int64_t buffer) {
    const candidates *held = &stage->dense.held;
    if (buffer_overflowed(held, buffer)) {
        return;
    }
    uint64_t *keys = held->keys + buffer * held->capacity;
    int64_t query = buffer_query(held, buffer);
    int64_t estimates = held->filled[buffer];
    int64_t filled = 0;
    for (int64_t at = 0; at < estimates; at++) {
        int32_t row = stage->order[listed_row(keys[at])];
        keys[filled] = (uint64_t)row;
        filled += may_list(held, query, row);
    }
    held->filled[buffer] = filled;
}

/* Whether a refined buffer has its query's true list. It replaces the guess by the true limit. */
RULE bool guess_held(const dense_stage *stage, int64_t buffer) {
    float guess = stage->limits[buffer];
    set_limit(stage, buffer);
    return !buffer_overflowed(&stage->held, buffer) && guess <= stage->limits[buffer];
}

/* Makes a buffer whose guess was too high count as overflowed, so that its query starts again. */
RULE void check_guess(const dense_stage *stage, int64_t buffer) {
    if (!guess_held(stage, buffer)) {
        stage->held.filled[buffer] = stage->held.capacity + 1;
    }
}
