/* Estimates a sparse pair's value, with a bound on the error, from a fixed-point sum over the
 * columns that its rows share.
 *
 * Each metric is a formula in that sum and in one number for each row, the row's own term (such as
 * its norm). Integers add up alike in any order, so the estimate is the same on every device. The
 * sum is 0 only if no column is shared: a positive term is even and at least 2, and any other sets
 * bit 0. An error that is NaN or infinite sends the pair to the pair function. */
#pragma once

#include "graph/search/rules/pair.h"
#include "graph/search/rules/shares.h"

/* The largest sum, before rounding. */
#define FULL_SUM 0x1p30F

/* Whether the sum is the dot product of the two rows after both are scaled to length 1. */
RULE bool sums_products(const comparison *how) {
    return how->term == TERM_PRODUCT || how->term == TERM_CENTRED || how->term == TERM_SQUARE ||
           takes_distributions(how->term);
}

/* Whether the sum is twice a count, and so exact. */
RULE bool sums_counts(const comparison *how, const row_stats *query) {
    return (how->term == TERM_BOTH || how->term == TERM_UNEQUAL) && !how->weights &&
           query->count < 1 << 28;
}

/* The factor that scales a row to length 1. For distributions it applies to the values' roots. */
RULE double unit_factor(const comparison *how, const row_stats *stats) {
    if (sums_shares(how)) {
        return stats->size > 0 ? 1 / stats->size : 0;
    }
    double square = takes_distributions(how->term) ? stats->total : stats->size;
    if (how->term == TERM_CENTRED) {
        square += how->total_weight * (stats->total * stats->total);
    }
    return square > 0 ? 1 / sqrt(square) : 0;
}

RULE float unit_value(const comparison *how, float value, int32_t col, double factor) {
    double scaled = takes_distributions(how->term) ? sqrt((double)value) : value;
    return (float)((how->weights ? scaled * sqrt(how->weights[col]) : scaled) * factor);
}

/* Whether a term grows with the values, so that a column's weight can be applied to those. */
RULE bool weighs_values(term_kind kind) {
    return kind == TERM_ABSOLUTE || kind == TERM_BRAY;
}

/* A value in the form that the terms take. */
RULE float posted_value(const comparison *how, float value, int32_t col, double factor) {
    if (sums_products(how)) {
        return unit_value(how, value, col, factor);
    }
    if (how->weights && weighs_values(how->term)) {
        return (float)(value * how->weights[col]);
    }
    return sums_shares(how) ? share_of_value(how, value, factor) : value;
}

/* A row's own term, or NaN where float32 might overflow with it. */
RULE float own_term(const comparison *how, const row_stats *stats) {
    double term = sums_products(how) ? sqrt(stats->size) : stats->size;
    if (how->term == TERM_CENTRED) {
        term = sqrt(how->total_weight) * stats->total / term;
        return fabs(term) < 0x1p40 ? (float)term : NAN;
    }
    return term == 0 || (term > 0x1p-40 && term < 0x1p40) ? (float)term : NAN;
}

/* What the estimates of one query have in common. */
typedef struct query_terms {
    double factor;        /* for posted_value */
    float steps_per_term; /* for shared_steps. With NaN, no shares are summed */
    float step;
    float slack; /* the sum's error over FULL_SUM, with room for float32 rounding */
    float own;
    /* For a metric that sums shares its power, or NaN unless shares_are_known. Otherwise the
     * columns' total weight, or NaN if dividing by that might underflow. */
    float parameter;
} query_terms;

RULE query_terms terms_of_query(const comparison *how, const row_stats *stats) {
    query_terms terms = {.factor = 1,
                         .steps_per_term = 2,
                         .step = 0.5F,
                         .slack = 0x1p-21F,
                         .own = own_term(how, stats),
                         .parameter = how->total_weight < 0x1p40 ? (float)how->total_weight : NAN};
    if (sums_products(how)) {
        terms.factor = FULL_SUM * unit_factor(how, stats);
        terms.step = 1 / FULL_SUM;
        terms.slack = 0x1p-20F + 0x1.8p-29F * (float)stats->count;
    } else if (sums_shares(how)) {
        bool known = shares_are_known(how, stats->count);
        terms.factor = known ? unit_factor(how, stats) : NAN;
        terms.steps_per_term = known ? 1 : NAN;
        terms.parameter = !known ? NAN : how->term == TERM_POWER ? (float)how->p : INFINITY;
    } else if (!sums_counts(how, stats)) {
        /* A shared column subtracts at most twice what it adds to the query's own term. */
        terms.steps_per_term = terms.own > 0 ? (float)(FULL_SUM / (2 * stats->size)) : 0;
        terms.step = 2 * terms.own / FULL_SUM;
        /* A term is rounded to float32 up to eight times for canberra, and four times otherwise. */
        terms.slack +=
            (how->term == TERM_CANBERRA ? 0x1p-21F : 0x1p-22F) + 0x1p-28F * (float)stats->count;
    }
    return terms;
}

/* One term of a dot product, in steps. If it is not positive, the caller must also set bit 0. */
RULE int32_t product_steps(float x, float y) {
    int32_t steps = (int32_t)(x * y);
    return (steps < 0 ? steps : steps | 2) & ~1;
}

/* The steps in a term of 1 in this column. */
FOLDED_RULE float column_scale(term_kind kind, const comparison *how, const query_terms *query,
                               int32_t col) {
    bool is_weighed =
        how->weights && (kind == TERM_BOTH || kind == TERM_UNEQUAL || kind == TERM_CANBERRA);
    return is_weighed ? (float)how->weights[col] * query->steps_per_term : query->steps_per_term;
}

/* One term of any other metric, in steps, with the `scale` of column_scale. It runs for every
 * posting, and so avoids float64, which many GPUs compute at 1/64 of the rate of float32. */
FOLDED_RULE int32_t shared_steps(term_kind kind, float x, float y, float scale) {
    bool same_sign = (x > 0) == (y > 0);
    float near = fabsf(x) < fabsf(y) ? fabsf(x) : fabsf(y);
    float term = 0;
    switch (kind) {
    case TERM_BOTH:
        term = 1;
        break;
    case TERM_UNEQUAL:
        term = x == y ? 2 : 1;
        break;
    case TERM_CANBERRA: {
        /* The sum of the two values could overflow, and their ratio cannot. */
        float ratio = near / (fabsf(x) < fabsf(y) ? fabsf(y) : fabsf(x));
        term = same_sign ? 1 + 2 * ratio / (1 + ratio) : 1;
        break;
    }
    case TERM_ABSOLUTE:
    case TERM_BRAY:
        term = same_sign ? 2 * near : 0;
        break;
    case TERM_LARGEST:
    case TERM_POWER:
        return isnan(scale) ? 0 : add_shares(x, y);
    default:
        break;
    }
    /* A query beyond the range of own_term has a scale of 0, and may have an infinite term. */
    int32_t steps = scale > 0 ? (int32_t)(term * scale) & ~1 : 0;
    return term > 0 && steps == 0 ? 2 : steps;
}

typedef struct estimate {
    float value; /* the similarity, for a metric that is one */
    float error;
    float scale; /* a dense result's tolerance is relative to this */
} estimate;

RULE estimate root_of(float square, float error) {
    float root = sqrtf(square > 0 ? square : 0);
    estimate result = {root, error / root, root};
    return result;
}

FOLDED_RULE estimate estimate_products(graph_metric metric, float cosine, float slack, float a,
                                       float b, bool disjoint) {
    estimate result = {cosine, slack, 1};
    float squares = a * a + b * b;
    switch (metric) {
    case GRAPH_METRIC_DOT:
        result.scale = a * b;
        result.value *= result.scale;
        result.error *= result.scale;
        break;
    case GRAPH_METRIC_CORRELATION:
        squares = sqrtf(1 + a * a) * sqrtf(1 + b * b);
        result.value = cosine * squares - a * b;
        result.error = 2 * slack * squares;
        break;
    case GRAPH_METRIC_TANIMOTO:
        result.value = cosine * (a * b) / (squares - cosine * (a * b));
        result.error = 3 * slack;
        break;
    case GRAPH_METRIC_EUCLIDEAN:
        return root_of(squares - 2 * cosine * (a * b), 1.5F * slack * squares);
    case GRAPH_METRIC_SQEUCLIDEAN:
        result.value = result.scale = squares - 2 * cosine * (a * b);
        result.error = 1.5F * slack * squares;
        break;
    case GRAPH_METRIC_HELLINGER:
        result = root_of(1 - cosine, slack);
        result.scale = 1;
        break;
    case GRAPH_METRIC_JENSENSHANNON:
        /* The distance is sqrt(ln 2) to 1 times hellinger's. Disjoint rows are at the low end. */
        result = root_of(1 - cosine, slack);
        result.error += disjoint ? 0 : 0.084F * result.value;
        result.value *= disjoint ? 0.83255461F : 0.9163F;
        result.scale = 1;
        break;
    default:
        break;
    }
    return result;
}

/* A range that is too wide for a dense result. */
RULE estimate estimate_between(float low, float high, float rounding) {
    estimate result = {(low + high) / 2, (high - low) / 2 + rounding, 0};
    return result;
}

/* Estimates a pair from its sum. `b` is the row's own term, and `slack` at least the query's. */
FOLDED_RULE estimate estimate_pair(graph_metric metric, const query_terms *query, float slack,
                                   int32_t sum, float b) {
    float a = query->own;
    float shared = (float)sum * query->step;
    float nearer = a < b ? a : b;
    float farther = a < b ? b : a;
    estimate result = {a + b - shared, 3 * slack, 1};
    switch (metric) {
    case GRAPH_METRIC_JACCARD:
        result.value = shared / result.value;
        break;
    case GRAPH_METRIC_DICE:
        result.value = 2 * shared / (a + b);
        break;
    case GRAPH_METRIC_OVERLAP:
        result.value = shared / nearer;
        break;
    case GRAPH_METRIC_MANHATTAN:
    case GRAPH_METRIC_CANBERRA:
        result.error = 1.5F * slack * (a + b);
        result.scale = result.value;
        break;
    case GRAPH_METRIC_HAMMING:
        result.value /= query->parameter;
        result.error = 1.5F * slack * (a + b) / query->parameter;
        break;
    case GRAPH_METRIC_BRAYCURTIS:
        result.value /= a + b;
        result.error = sum & 1 ? INFINITY : result.error;
        break;
    case GRAPH_METRIC_CHEBYSHEV:
        result =
            estimate_between(sum == 0 ? farther : 0, sum == 0 ? farther : a + b, slack * (a + b));
        result.scale = sum == 0 ? farther : 0;
        break;
    case GRAPH_METRIC_MINKOWSKI:
        return estimate_between(sum == 0 ? farther : 0, a + b, slack * (a + b));
    default:
        return estimate_products(metric, shared, slack, a, b, sum == 0);
    }
    return result;
}

/* Whether a metric's estimate reads the rows' own terms. If not, a larger sum is a better pair. */
RULE bool reads_own_terms(graph_metric metric) {
    return metric != GRAPH_METRIC_COSINE && metric != GRAPH_METRIC_HELLINGER &&
           metric != GRAPH_METRIC_JENSENSHANNON;
}

/* A similarity's distance is this minus the similarity. */
RULE float distance_origin(graph_metric metric, bool similarities) {
    return similarities || metric == GRAPH_METRIC_DOT ? 0.0F : 1.0F;
}

/* The estimate as a value for a dense result. It is NaN if the pair function must be used, which is
 * when the error may exceed the tolerance, or the rows may be equal. */
FOLDED_RULE float trusted_value(graph_metric metric, bool similarities, estimate guess) {
    bool trusted = guess.error <= 9e-6F * guess.scale;
    if (!is_similarity(metric)) {
        return trusted && guess.value > guess.error ? guess.value : NAN;
    }
    trusted &= metric == GRAPH_METRIC_DOT || fabsf(guess.value) + guess.error < 1;
    float value = similarities ? guess.value : distance_origin(metric, false) - guess.value;
    return trusted ? value + 0.0F : NAN;
}

/* Whether the sum alone gives the pair function's value, for two different rows. */
RULE bool sum_settles(const comparison *how, const row_stats *query, int32_t sum) {
    return sum == 0 || sums_counts(how, query);
}

RULE float settled_value(const comparison *how, const row_stats *a, const row_stats *b,
                         int32_t sum) {
    pair_sums sums = disjoint_sums(how, a, b);
    sums.first += (how->term == TERM_BOTH ? 0.5 : -0.5) * sum;
    return finish_pair(how, sums, a, b);
}
