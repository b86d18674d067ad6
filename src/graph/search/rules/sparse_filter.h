/* What a query makes of a tile's cells, each of which holds its sum with one row. */
#ifndef GRAPH_SRC_SEARCH_RULES_SPARSE_FILTER_H
#define GRAPH_SRC_SEARCH_RULES_SPARSE_FILTER_H

#include "graph/search/rules/candidates.h"
#include "graph/search/rules/postings.h"

/* What is worked out once for each query. */
typedef struct sparse_query {
    query_terms terms;
    /* The score of every row that shares nothing with it: -infinity if that varies, and NaN if such
     * rows are not listed. */
    float disjoint;
} sparse_query;

/* The tiles from `begin` to `end`, for a search or for a part of a dense result. */
typedef struct sparse_stage {
    candidates held; /* a dense result uses no more of it than its rows and slots */
    postings index;
    sparse_query *queries;
    int64_t begin;
    int64_t end;
} sparse_stage;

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
    }
    stage->queries[buffer] = query;
}

/* A query's aim at one tile. */
typedef struct tile_query {
    sparse_query query;
    int64_t buffer;
    int64_t member;    /* its row of the queries */
    int64_t first_row; /* of the tile */
    uint64_t bound;
    int32_t least; /* a smaller sum is past the bound */
    bool disjoint_passes;
    int skipped;    /* the tier whose heavy buckets are left out, or -1 */
    float own_part; /* the query's length over them */
    float unseen;   /* the most that they add to any product */
} tile_query;

/* What a pair within the bound must have at least, as a share of the query's sum with itself. */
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
    at->disjoint_passes =
        !isnan(at->query.disjoint) &&
        make_key(at->query.disjoint, stage->held.rows.first + at->first_row) <= bound;
}

RULE tile_query begin_tile_query(const sparse_stage *stage, int64_t buffer, int64_t tile) {
    int64_t member = buffer_query(&stage->held, buffer);
    int64_t first_row = tile * stage->index.tile_rows;
    tile_query at = {stage->queries[buffer], buffer, member, first_row, 0, 0, false, -1, 0, 0};
    return at;
}

RULE int64_t tile_accumulators(const sparse_stage *stage, const tile_query *at) {
    return min64(stage->index.tile_rows, stage->held.rows.rows - at->first_row);
}

RULE bool tile_is_wanted(const sparse_stage *stage, const tile_query *at) {
    const candidates *held = &stage->held;
    return !held->wanted.later_only ||
           may_list(held, at->member, at->first_row + tile_accumulators(stage, at) - 1);
}

RULE bool may_skip(const sparse_stage *stage, const tile_query *at) {
    return stage->index.heavy_lengths && at->least > 0;
}

/* Skips the most buckets that leave a part of the needed product to the others, given the add_heavy
 * squares of the query's values in steps. */
RULE void skip_heavy(const sparse_stage *stage, tile_query *at, int64_t tile, const float *squares,
                     int64_t count) {
    float allowed = 0.9F * needed_fraction(&stage->held.how, at);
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

/* Buckets of this length or more are left out. */
RULE int64_t skipped_length(const sparse_stage *stage, const tile_query *at) {
    return at->skipped < 0 ? INT64_MAX : heavy_postings(&stage->index, at->skipped);
}

RULE bool sum_may_pass(const tile_query *at, int32_t sum) {
    return (sum >= at->least) & ((sum != 0) | at->disjoint_passes);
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

/* The scores between which a pair's lies. Either may be NaN. */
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

/* A first test of a cell, by its sum and its row's own term. */
FOLDED_RULE bool accumulator_may_pass(graph_metric metric, bool similarities, const tile_query *at,
                                      int32_t sum, float term) {
    bool passes = sum_may_pass(at, sum);
    if (reads_own_terms(metric)) {
        estimate guess = estimate_pair(metric, &at->query.terms, at->query.terms.slack, sum, term);
        passes &= range_may_pass(at, range_of(metric, similarities, guess));
    }
    return passes;
}

/* The metric for that test. Where sums have a least, that is test enough, as it is for cosine. */
RULE graph_metric screening_metric(const sparse_stage *stage, const tile_query *at) {
    return at->least == INT32_MIN ? stage->held.how.metric : GRAPH_METRIC_COSINE;
}

RULE bool accumulator_is_settled(const sparse_stage *stage, const tile_query *at, int32_t sum) {
    return at->skipped < 0 &&
           sum_settles(&stage->held.how, &stage->held.queries.stats[at->member], sum);
}

RULE uint64_t settled_key(const candidates *held, int64_t member, int64_t row, int32_t sum) {
    float value =
        settled_value(&held->how, &held->queries.stats[member], &held->rows.stats[row], sum);
    return make_key(orient(held->how.similarities, value), held->rows.first + row);
}

/* A key that the cell's own does not exceed, or NO_KEY. Any `top` of these bound a list. */
RULE uint64_t worst_key(const sparse_stage *stage, const tile_query *at, int64_t accumulator,
                        int32_t sum, score_range range) {
    int64_t row = at->first_row + accumulator;
    if (!may_list(&stage->held, at->member, row)) {
        return NO_KEY;
    }
    if (accumulator_is_settled(stage, at, sum)) {
        return settled_key(&stage->held, at->member, row, sum);
    }
    return isnan(range.high) ? NO_KEY : make_key(range.high, stage->held.rows.first + row);
}

/* Offers a cell whose range may pass, unless it is settled and does not. */
RULE void emit_accumulator(const sparse_stage *stage, const tile_query *at, int64_t accumulator,
                           int32_t sum) {
    int64_t row = at->first_row + accumulator;
    if (!accumulator_is_settled(stage, at, sum) ||
        settled_key(&stage->held, at->member, row, sum) <= at->bound) {
        emit_candidate(&stage->held, at->buffer, row);
    }
}

/* The cell of the query's own row, or -1. */
RULE int64_t own_accumulator(const sparse_stage *stage, const tile_query *at) {
    const candidates *held = &stage->held;
    int64_t accumulator = held->queries.first + at->member - held->rows.first - at->first_row;
    return held->how.self_join && accumulator >= 0 && accumulator < tile_accumulators(stage, at)
               ? accumulator
               : -1;
}

/* A dense result's value where the estimate is not trusted, and for a row with itself. */
FOLDED_RULE float exact_element(bool float64, const candidates *held, int64_t member, int64_t row,
                                int32_t sum) {
    if (may_list(held, member, row) && sum_settles(&held->how, &held->queries.stats[member], sum)) {
        return settled_value(&held->how, &held->queries.stats[member], &held->rows.stats[row], sum);
    }
    return compare_rows(float64, &held->how, &held->queries, member, &held->rows, row);
}

#endif
