/* The postings filter, which finds a sparse query's candidates in one tile of rows. The back end
 * adds the query's posting lists into one accumulator for each row of the tile. These rules turn
 * each accumulator into a range of scores, and compare that with the query's bound. */
#pragma once

#include "graph/search/rules/candidates.h"
#include "graph/search/rules/postings.h"

/* What is computed once for each query. */
typedef struct sparse_query {
    query_terms terms;
    /* A lower bound on the scores of the rows that share no column with the query. It may be
     * -infinity, and is NaN if such rows are not listed. */
    float disjoint;
} sparse_query;

/* One stage of a sparse search, or one part of a dense result: the tiles from `begin` to `end`. */
typedef struct sparse_stage {
    candidates held; /* a dense result needs no keys, counts or bounds in it */
    postings index;
    sparse_query *queries;
    int64_t begin;
    int64_t end;
    /* Skipped buckets may account for this share of the product that a pair needs, but must leave
     * this many of the query's mean terms. Else any row with one rare column would be estimated. */
    float skipped_share;
    float spared_terms;
    /* If not NULL, the number of visits that a GPU has yet to make, and then those visits, which
     * are numbered tile by tile. */
    int32_t *deferred;
    /* A stage may emit only some of the first tile's rows: from the first of these, and unless the
     * second is 0, up to that. */
    int32_t first_emitted;
    int32_t end_emitted;
} sparse_stage;

/* The best score that a row of the index can have if it shares no column with the query. A
 * similarity or Minkowski's distance need not rise with the row's size, so it needs equal rows. */
RULE float least_disjoint_score(const sparse_stage *stage, const row_stats *query) {
    const comparison *how = &stage->held.how;
    const row_extremes *extremes = stage->index.extremes;
    row_stats least = stage->held.rows.stats[0];
    if (extremes->unequal) {
        if (is_similarity(how->metric) || how->term == TERM_POWER || how->term == TERM_BRAY) {
            return -INFINITY;
        }
        least.size = double_from_bits((uint64_t)(INT64_MAX - extremes->least_size));
    }
    return orient(how->similarities, settled_value(how, query, &least, 0));
}

RULE void describe_query(const sparse_stage *stage, int64_t buffer) {
    const comparison *how = &stage->held.how;
    const row_stats *stats = &stage->held.queries.stats[buffer_query(&stage->held, buffer)];
    sparse_query query = {terms_of_query(how, stats), -INFINITY};
    bool ratio = how->term == TERM_PRODUCT || how->term == TERM_BOTH || how->term == TERM_BRAY;
    if (stage->held.wanted.shared_only) {
        query.disjoint = NAN;
    } else if (!reads_own_terms(how->metric) || how->metric == GRAPH_METRIC_DOT ||
               (ratio && stats->size > 0)) {
        query.disjoint = orient(how->similarities, settled_value(how, stats, stats, 0));
    } else if (stage->index.extremes) {
        query.disjoint = least_disjoint_score(stage, stats);
    }
    stage->queries[buffer] = query;
}

/* The state of one query while it searches one tile. */
typedef struct tile_query {
    sparse_query query;
    int64_t buffer;
    int64_t member;    /* its row in `held.queries` */
    int64_t first_row; /* of the tile */
    uint64_t bound;
    int32_t least; /* a row with a smaller sum is worse than the bound */
    /* A row that ties with the bound's score is within the bound only before this accumulator, and
     * a row that shares no column with the query only before the second. */
    int32_t tie_end;
    int32_t disjoint_end;
    int skipped;       /* the tier whose heavy buckets are skipped, or -1 */
    float own_part;    /* the query's norm over the skipped buckets */
    float unseen;      /* the most that the skipped buckets add to any product */
    power_test powers; /* for minkowski */
} tile_query;

/* The least sum of a pair within the bound, as a fraction of the query's sum with itself. */
RULE float needed_fraction(const comparison *how, const tile_query *at) {
    float score = key_score(at->bound);
    float margin = 2 * at->query.terms.slack;
    float similarity = distance_origin(how->metric, how->similarities) - score;
    switch (how->metric) {
    case GRAPH_METRIC_COSINE:
        return similarity - margin;
    case GRAPH_METRIC_TANIMOTO:
    case GRAPH_METRIC_JACCARD:
        return at->query.terms.own > 0 ? similarity - margin : 0;
    case GRAPH_METRIC_DICE:
        return at->query.terms.own > 0 ? similarity / 2 - margin : 0;
    case GRAPH_METRIC_HELLINGER:
        return 1 - score * score - margin;
    case GRAPH_METRIC_JENSENSHANNON:
        return 1 - score * score / (float)M_LN2 - margin;
    default:
        return 0;
    }
}

RULE void set_bound(const sparse_stage *stage, tile_query *at, uint64_t bound) {
    const comparison *how = &stage->held.how;
    at->bound = bound;
    float fraction = needed_fraction(how, at) - at->unseen;
    float whole = sums_products(how) ? FULL_SUM : at->query.terms.own / at->query.terms.step;
    at->least = fraction > 0 ? (int32_t)(fminf(fraction, 1.5F) * whole) : INT32_MIN;
    float score = key_score(bound);
    int64_t tied = (int64_t)(uint32_t)bound + 1 - stage->held.rows.first - at->first_row;
    at->tie_end = (int32_t)max64(0, min64(tied, MOST_TILE_ROWS));
    at->disjoint_end = at->query.disjoint == score ? at->tie_end : 0;
    at->disjoint_end = at->query.disjoint < score ? (int32_t)MOST_TILE_ROWS : at->disjoint_end;
    if (how->term == TERM_POWER) {
        at->powers = begin_power_test(at->query.terms.parameter, at->query.terms.own, score);
    }
}

RULE tile_query begin_tile_query(const sparse_stage *stage, int64_t buffer, int64_t tile) {
    int64_t member = buffer_query(&stage->held, buffer);
    int64_t first_row = tile * stage->index.tile_rows;
    tile_query at = {
        stage->queries[buffer], buffer, member, first_row, 0, 0, 0, 0, -1, 0, 0, {0, 0, 0}};
    return at;
}

RULE int64_t tile_accumulators(const sparse_stage *stage, const tile_query *at) {
    return min64(stage->index.tile_rows, stage->held.rows.rows - at->first_row);
}

/* How many of a tile's `accumulators` are worth a test. */
RULE int tested_accumulators(const sparse_stage *stage, int accumulators) {
    return stage->end_emitted > 0 ? stage->end_emitted : accumulators;
}

/* A query that already lists enough perfect matches, as a one-hot row soon does, wants no later
 * tile. Nor does one that may list none of a tile's rows. */
RULE bool tile_is_wanted(const sparse_stage *stage, const tile_query *at) {
    const candidates *held = &stage->held;
    uint64_t perfect = make_key(held->how.similarities ? -1 : 0, held->rows.first + at->first_row);
    if (held->bounds && held->bounds[at->buffer] < perfect &&
        held->how.metric != GRAPH_METRIC_DOT) {
        return false;
    }
    return !held->wanted.later_only ||
           may_list(held, at->member, at->first_row + tile_accumulators(stage, at) - 1);
}

RULE bool may_skip(const sparse_stage *stage, const tile_query *at) {
    return stage->index.heavy_lengths && at->least > 0;
}

/* Chooses the tier that skips the most buckets, such that those alone cannot bring a row within the
 * bound. `squares` are add_heavy's sums of the query's `count` values, in fixed-point steps. */
RULE void skip_heavy(const sparse_stage *stage, tile_query *at, int64_t tile, const float *squares,
                     int64_t count) {
    float needed = needed_fraction(&stage->held.how, at);
    float spared = fminf(needed / 2, stage->spared_terms / (float)max64(1, count));
    float allowed = fminf(stage->skipped_share * needed, needed - spared);
    for (int tier = 0; tier < HEAVY_TIERS; tier++) {
        float own_part = heavy_length(squares[tier], count) / FULL_SUM;
        float unseen =
            own_part * float_from_bits((uint32_t)stage->index.heaviest[tile * HEAVY_TIERS + tier]);
        if (own_part > 0 && unseen < allowed) {
            at->skipped = tier;
            at->own_part = own_part;
            at->unseen = unseen;
        }
    }
    set_bound(stage, at, at->bound);
}

/* Buckets of this length or more are skipped. */
RULE int64_t skipped_length(const sparse_stage *stage, const tile_query *at) {
    return at->skipped < 0 ? INT64_MAX : heavy_postings(&stage->index, at->skipped);
}

RULE bool sum_may_pass(const tile_query *at, int32_t accumulator, int32_t sum) {
    return (sum >= at->least) & ((sum != 0) | (accumulator < at->disjoint_end));
}

/* The test of rules/shares.h, which every other metric passes. `norm` is the row's own term. */
FOLDED_RULE bool shares_may_pass(graph_metric metric, const tile_query *at, int32_t accumulator,
                                 int32_t sum, float norm) {
    const query_terms *query = &at->query.terms;
    bool unknown = isnan(query->parameter);
    if (metric == GRAPH_METRIC_CHEBYSHEV) {
        float least = least_chebyshev(query->own, norm, sum);
        float score = key_score(at->bound);
        return unknown | !((least > score) | ((least == score) & (accumulator >= at->tie_end)));
    }
    return metric != GRAPH_METRIC_MINKOWSKI ||
           (unknown | power_may_pass(&at->powers, query->parameter, norm, sum));
}

FOLDED_RULE estimate estimate_accumulator(graph_metric metric, const sparse_stage *stage,
                                          const tile_query *at, int64_t accumulator, int32_t sum) {
    const postings *index = &stage->index;
    int64_t row = at->first_row + accumulator;
    float slack = at->query.terms.slack;
    if (at->skipped >= 0) {
        slack += at->own_part * index->heavy_lengths[row * HEAVY_TIERS + at->skipped];
    }
    return estimate_pair(metric, &at->query.terms, slack, sum,
                         reads_own_terms(metric) ? index->own_terms[row] : 0);
}

/* Lower and upper bounds on a pair's score. Either may be NaN. */
typedef struct score_range {
    float low;
    float high;
} score_range;

FOLDED_RULE score_range range_of(graph_metric metric, bool similarities, estimate guess) {
    float score =
        is_similarity(metric) ? distance_origin(metric, similarities) - guess.value : guess.value;
    score_range range = {score - guess.error, score + guess.error};
    return range;
}

RULE score_range range_of_accumulator(const sparse_stage *stage, const tile_query *at,
                                      int64_t accumulator, int32_t sum) {
    const comparison *how = &stage->held.how;
    return range_of(how->metric, how->similarities,
                    estimate_accumulator(how->metric, stage, at, accumulator, sum));
}

RULE bool range_may_pass(const tile_query *at, score_range range) {
    return !(range.low > key_score(at->bound));
}

/* A quick first test of an accumulator, from its sum and its row's own term. */
FOLDED_RULE bool accumulator_may_pass(graph_metric metric, bool similarities, const tile_query *at,
                                      int32_t accumulator, int32_t sum, float term) {
    bool passes = sum_may_pass(at, accumulator, sum);
    passes &= shares_may_pass(metric, at, accumulator, sum, term);
    if (reads_own_terms(metric)) {
        estimate guess = estimate_pair(metric, &at->query.terms, at->query.terms.slack, sum, term);
        passes &= range_may_pass(at, range_of(metric, similarities, guess));
    }
    return passes;
}

/* The metric to pass to accumulator_may_pass. If `least` is set, comparing sums with it is enough,
 * and cosine is the metric that does only that. */
RULE graph_metric screening_metric(const sparse_stage *stage, const tile_query *at) {
    return at->least == INT32_MIN ? stage->held.how.metric : GRAPH_METRIC_COSINE;
}

/* Whether the accumulator gives the pair's exact value, with no need to read the rows. */
RULE bool accumulator_is_settled(const sparse_stage *stage, const tile_query *at, int32_t sum) {
    return at->skipped < 0 &&
           sum_settles(&stage->held.how, &stage->held.queries.stats[at->member], sum);
}

RULE uint64_t settled_key(const candidates *held, int64_t member, int64_t row, int32_t sum) {
    float value =
        settled_value(&held->how, &held->queries.stats[member], &held->rows.stats[row], sum);
    return make_key(orient(held->how.similarities, value), held->rows.first + row);
}

/* An upper bound on the row's key, or NO_KEY. The worst of any `top` of these bounds the list. */
RULE uint64_t worst_key(const sparse_stage *stage, const tile_query *at, int64_t accumulator,
                        int32_t sum, score_range range) {
    int64_t row = at->first_row + accumulator;
    if (!may_list(&stage->held, at->member, row)) {
        return NO_KEY;
    }
    if (accumulator_is_settled(stage, at, sum)) {
        return settled_key(&stage->held, at->member, row, sum);
    }
    if (stage->held.how.term == TERM_POWER && sum % 2 == 0) {
        /* Shared columns without opposite signs only bring the rows closer. */
        float disjoint = key_score(settled_key(&stage->held, at->member, row, 0));
        range.high = disjoint * (1 + 0x1p-20F) + FLT_MIN;
    }
    return isnan(range.high) ? NO_KEY : make_key(range.high, stage->held.rows.first + row);
}

/* A row whose range may pass is a candidate, unless its exact key is known and past the bound. */
RULE bool is_candidate(const sparse_stage *stage, const tile_query *at, int64_t accumulator,
                       int32_t sum) {
    int64_t row = at->first_row + accumulator;
    if (row < stage->first_emitted || (stage->end_emitted > 0 && row >= stage->end_emitted)) {
        return false;
    }
    if (sums_shares(&stage->held.how) &&
        !shares_may_pass(stage->held.how.metric, at, (int32_t)accumulator, sum,
                         stage->index.own_terms[row])) {
        return false;
    }
    return !accumulator_is_settled(stage, at, sum) ||
           settled_key(&stage->held, at->member, row, sum) <= at->bound;
}

/* The accumulator of the query's own row in a self-join, or -1 if the tile does not have it. */
RULE int64_t own_accumulator(const sparse_stage *stage, const tile_query *at) {
    const candidates *held = &stage->held;
    int64_t accumulator = held->queries.first + at->member - held->rows.first - at->first_row;
    return held->how.self_join && accumulator >= 0 && accumulator < tile_accumulators(stage, at)
               ? accumulator
               : -1;
}

/* The exact value for a dense result, used where the estimate is too rough and on the diagonal. */
FOLDED_RULE float exact_element(bool float64, const candidates *held, int64_t member, int64_t row,
                                int32_t sum) {
    if (may_list(held, member, row) && sum_settles(&held->how, &held->queries.stats[member], sum)) {
        return settled_value(&held->how, &held->queries.stats[member], &held->rows.stats[row], sum);
    }
    return compare_rows(float64, &held->how, &held->queries, member, &held->rows, row);
}
