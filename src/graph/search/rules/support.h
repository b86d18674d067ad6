/* The search by support, which is the number of columns that two rows share, such as the users who
 * rated both of two movies. A pair needs a least support, and its similarity is shrunk towards 0 by
 * the factor support / (support + shrink).
 *
 * The other filters bound the plain similarity, and in ratings the pairs that are best by that have
 * the least support. So this search prunes nothing. It multiplies a query by a tile of postings
 * (Gustavson, 1978), with a float64 sum and a count for each row. A back end must add the terms in
 * the order of the columns, which gives the pair function's sums. The cost is a step for every two
 * entries in the same column, whatever the values are. */
#pragma once

#include "graph/search/rules/candidates.h"
#include "graph/search/rules/postings.h"

typedef struct support_options {
    int64_t least; /* at least 1, or 0 for a search that ignores support */
    double shrink;
} support_options;

typedef struct support_stage {
    candidates held;
    postings index; /* built for as_sets(), so that it holds the values as they are */
    support_options options;
} support_stage;

/* The comparison whose value is a pair's support, and whose postings are not scaled. */
RULE comparison as_sets(void) {
    comparison how = {GRAPH_METRIC_DOT, TERM_BOTH, true, true, false, 0, 0, NULL};
    return how;
}

/* The state of one query, which goes through all the tiles. */
typedef struct support_query {
    int64_t member; /* its row in `held.queries` */
    row_view row;
    row_stats stats;
    uint64_t bound;
    double least_square; /* a shrunk value with a smaller signed_square is worse than the bound */
} support_query;

/* It rises with its argument, and lets a cosine be compared without a square root. */
RULE double signed_square(double value) {
    return value * fabs(value);
}

RULE void set_support_bound(support_query *query, uint64_t bound) {
    double least = orient(true, key_score(bound));
    query->bound = bound;
    query->least_square = signed_square(least - 0x1p-20 * fabs(least) - FLT_MIN);
}

RULE support_query begin_support_query(const candidates *held, int64_t buffer) {
    int64_t member = buffer_query(held, buffer);
    support_query query = {member, row_at(&held->queries, member), held->queries.stats[member], 0,
                           0};
    set_support_bound(&query, held->bounds[buffer]);
    return query;
}

RULE bool support_tile_is_wanted(const support_stage *stage, const support_query *query,
                                 int64_t tile) {
    int64_t last_row = (tile + 1) * stage->index.tile_rows - 1;
    return query->stats.count >= stage->options.least &&
           (!stage->held.wanted.later_only || may_list(&stage->held, query->member, last_row));
}

RULE posting_list find_support_list(const support_stage *stage, const support_query *query,
                                    int64_t tile, int64_t entry) {
    comparison sets = as_sets();
    return find_posting_list(&sets, &stage->index, tile, &query->row, 0, entry);
}

/* The value that a posting stands for. It holds only a rounding of a float64 one. */
RULE double exact_posted_value(const row_block *rows, int64_t row, int32_t col, float posted) {
    return rows->doubles ? within_float32_range(rows->doubles[row * rows->cols + col]) : posted;
}

/* Bounds on the sum from which similarity_value finishes a pair. */
typedef struct sum_range {
    double low;
    double high;
} sum_range;

/* The bounds are equal, except for correlation. There the pair function centres each term, and the
 * sum of the plain products gives its result only to within both sums' roundings. */
RULE sum_range range_of_sum(const comparison *how, const row_stats *a, const row_stats *b,
                            double products, int32_t support) {
    double sum = how->term == TERM_BOTH ? support : products;
    double error = 0;
    if (how->term == TERM_CENTRED) {
        double a_squares = a->size + how->total_weight * (a->total * a->total);
        double b_squares = b->size + how->total_weight * (b->total * b->total);
        sum -= how->total_weight * (a->total * b->total);
        error = 0x1p-50 * (double)(a->count + b->count + 8) * sqrt(a_squares * b_squares);
    }
    sum_range range = {sum - error, sum + error};
    return range;
}

/* The square of what similarity_value divides the sum by. */
RULE double squared_divisor(graph_metric metric, double sum, double a_size, double b_size) {
    double divisor = a_size + b_size - sum;
    switch (metric) {
    case GRAPH_METRIC_COSINE:
    case GRAPH_METRIC_CORRELATION:
        return a_size * b_size;
    case GRAPH_METRIC_DOT:
        return 1;
    case GRAPH_METRIC_DICE:
        divisor = (a_size + b_size) / 2;
        break;
    case GRAPH_METRIC_OVERLAP:
        divisor = a_size < b_size ? a_size : b_size;
        break;
    default:
        break;
    }
    return divisor * divisor;
}

/* A quick test without divisions, which rejects nearly all rows once there is a bound. */
RULE bool support_may_pass(const support_stage *stage, const support_query *query, int64_t row,
                           double products, int32_t support) {
    const comparison *how = &stage->held.how;
    const row_stats *stats = &stage->held.rows.stats[row];
    double sum = range_of_sum(how, &query->stats, stats, products, support).high;
    double padded = support + stage->options.shrink;
    double divisor = squared_divisor(how->metric, sum, query->stats.size, stats->size);
    return (support >= stage->options.least) &
           !(signed_square(sum * support) < query->least_square * (padded * padded) * divisor);
}

/* The key of a row that may pass, or NO_KEY if it is not to be listed. */
RULE uint64_t support_key(const support_stage *stage, const support_query *query, int64_t row,
                          double products, int32_t support) {
    const candidates *held = &stage->held;
    const comparison *how = &held->how;
    const row_stats *stats = &held->rows.stats[row];
    if (!may_list(held, query->member, row)) {
        return NO_KEY;
    }
    double factor = support / (support + stage->options.shrink);
    sum_range sum = range_of_sum(how, &query->stats, stats, products, support);
    float value = (float)(factor * similarity_value(how, sum.low, &query->stats, stats));
    if (sum.high != sum.low &&
        value != (float)(factor * similarity_value(how, sum.high, &query->stats, stats))) {
        row_pair pair = pair_of(how, &held->queries, query->member, &held->rows, row);
        merge_rows_as(TERM_CENTRED, true, how, &pair);
        double centred = whole_sum(how, pair.sums, query->stats.total, stats->total);
        value = (float)(factor * similarity_value(how, centred, &query->stats, stats));
    }
    uint64_t key = make_key(orient(true, value), held->rows.first + row);
    return key <= query->bound ? key : NO_KEY;
}

/* Whether a full buffer makes room by keeping its best `top` keys. Otherwise it overflows. */
RULE bool buffer_makes_room(const candidates *held) {
    return held->wanted.top > 0 && 2 * held->wanted.top <= held->capacity;
}

typedef struct support_job {
    pairs_job pairs; /* compared by as_sets() */
    int32_t *supports;
} support_job;

/* Takes a listed pair's support from its float32 value, unless that may have been rounded. */
RULE void write_support(const support_job *job, int64_t at) {
    const pairs_job *pairs = &job->pairs;
    double support = pairs->values[at];
    if (support >= 0x1p24) {
        row_pair pair =
            pair_of(&pairs->how, &pairs->a, pairs->a_rows[at], &pairs->b, pairs->b_rows[at]);
        intersect_rows(&pairs->how, &pair);
        support = pair.sums.first;
    }
    job->supports[at] = (int32_t)support;
}
