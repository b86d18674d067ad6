/* Defines each metric by the term that it adds for a column, and by how the sums become its value.
 * All arithmetic is in float64. A value does not depend on which row comes first, or on its
 * type. */
#pragma once

#include "graph/runtime/rules/elementary.h"
#include "graph/runtime/rules/rule.h"
#include "graph/search/rules/sphere.h"

#include <graph/metric.h>

#include <math.h>

/* clang-format off */
#define ALL_TERMS(X) \
    X(TERM_PRODUCT) X(TERM_BOTH) X(TERM_CENTRED) X(TERM_ROOTS) X(TERM_ENTROPY) X(TERM_SQUARE) \
    X(TERM_ABSOLUTE) X(TERM_LARGEST) X(TERM_POWER) X(TERM_CANBERRA) X(TERM_BRAY) X(TERM_UNEQUAL)
/* clang-format on */

typedef enum term_kind {
#define X(term) term,
    ALL_TERMS(X)
#undef X
} term_kind;

/* X(metric, name, term, whether it takes feature weights) */
#define ALL_METRICS(X)                                                                             \
    X(GRAPH_METRIC_COSINE, "cosine", TERM_PRODUCT, true)                                           \
    X(GRAPH_METRIC_DOT, "dot", TERM_PRODUCT, false)                                                \
    X(GRAPH_METRIC_CORRELATION, "correlation", TERM_CENTRED, true)                                 \
    X(GRAPH_METRIC_JACCARD, "jaccard", TERM_BOTH, true)                                            \
    X(GRAPH_METRIC_DICE, "dice", TERM_BOTH, true)                                                  \
    X(GRAPH_METRIC_OVERLAP, "overlap", TERM_BOTH, false)                                           \
    X(GRAPH_METRIC_TANIMOTO, "tanimoto", TERM_PRODUCT, false)                                      \
    X(GRAPH_METRIC_EUCLIDEAN, "euclidean", TERM_SQUARE, true)                                      \
    X(GRAPH_METRIC_SQEUCLIDEAN, "sqeuclidean", TERM_SQUARE, true)                                  \
    X(GRAPH_METRIC_MANHATTAN, "manhattan", TERM_ABSOLUTE, true)                                    \
    X(GRAPH_METRIC_CHEBYSHEV, "chebyshev", TERM_LARGEST, true)                                     \
    X(GRAPH_METRIC_MINKOWSKI, "minkowski", TERM_POWER, true)                                       \
    X(GRAPH_METRIC_CANBERRA, "canberra", TERM_CANBERRA, true)                                      \
    X(GRAPH_METRIC_BRAYCURTIS, "braycurtis", TERM_BRAY, true)                                      \
    X(GRAPH_METRIC_HAMMING, "hamming", TERM_UNEQUAL, true)                                         \
    X(GRAPH_METRIC_HELLINGER, "hellinger", TERM_ROOTS, false)                                      \
    X(GRAPH_METRIC_JENSENSHANNON, "jensenshannon", TERM_ENTROPY, false)                            \
    X(GRAPH_METRIC_HAVERSINE, "haversine", TERM_SQUARE, false)                                     \
    X(GRAPH_METRIC_HAVERSINE_RADIANS, "haversine_radians", TERM_SQUARE, false)

/* A metric with its parameters. */
typedef struct comparison {
    graph_metric metric;
    term_kind term;
    bool similarities; /* the values are similarities, and not distances */
    bool sparse;       /* rows are compared through the columns that they share */
    bool self_join;
    double p;
    double total_weight;
    double *weights; /* NULL: every column's is 1 */
} comparison;

/* What is computed once for each row. */
typedef struct row_stats {
    double size;   /* its sum with itself for a similarity, and else with a row of zeros */
    double total;  /* its mean for correlation, and else the sum of its values */
    int64_t count; /* of values that are not 0 */
} row_stats;

typedef struct pair_sums {
    double first;
    double second;
    bool shared; /* some column has a value in both rows */
} pair_sums;

RULE bool is_similarity(graph_metric metric) {
    return metric <= GRAPH_METRIC_TANIMOTO;
}

RULE bool takes_distributions(term_kind term) {
    return term == TERM_ROOTS || term == TERM_ENTROPY;
}

RULE double weight_at(const comparison *how, int64_t col) {
    return how->weights ? how->weights[col] : 1.0;
}

/* Adds a Minkowski term. `second` is the largest gap so far, and `first` the sum divided by that
 * gap's power, so that no p overflows it. */
RULE void add_power(pair_sums *sums, double gap, double weight, double p) {
    if (gap > sums->second) {
        sums->first = sums->first * rule_pow(sums->second / gap, p) + weight;
        sums->second = gap;
    } else {
        sums->first += weight * rule_pow(gap / sums->second, p);
    }
}

/* p log(p / m) + q log(q / m) for their mean m, in a form that stays accurate when p is near q. */
RULE double entropy_term(double p, double q) {
    double tilt = (p - q) / (p + q);
    if (fabs(tilt) == 1) {
        return (p + q) * M_LN2;
    }
    return p * rule_log1p(tilt) + q * rule_log1p(-tilt);
}

/* Adds a column in which the rows have x and y. A column of two zeros adds nothing. */
FOLDED_RULE void add_term(term_kind term, const comparison *how, pair_sums *sums, double x,
                          double y, double weight, double x_total, double y_total) {
    bool both = x != 0 && y != 0 && weight != 0;
    double gap = fabs(x - y);
    sums->shared |= both;
    switch (term) {
    case TERM_PRODUCT:
        sums->first += weight * (x * y);
        break;
    case TERM_BOTH:
        sums->first += both ? weight : 0;
        break;
    case TERM_CENTRED:
        if (x != 0 || y != 0) {
            sums->first += weight * ((x - x_total) * (y - y_total));
            sums->second += weight;
        }
        break;
    case TERM_ROOTS:
        gap = sqrt(x / x_total) - sqrt(y / y_total);
        sums->first += gap * gap;
        break;
    case TERM_ENTROPY:
        sums->first += x != 0 || y != 0 ? entropy_term(x / x_total, y / y_total) : 0;
        break;
    case TERM_SQUARE:
        sums->first += weight * (gap * gap);
        break;
    case TERM_ABSOLUTE:
        sums->first += weight * gap;
        break;
    case TERM_LARGEST:
        sums->first = weight != 0 && gap > sums->first ? gap : sums->first;
        break;
    case TERM_POWER:
        if (weight != 0 && gap != 0) {
            add_power(sums, gap, weight, how->p);
        }
        break;
    case TERM_CANBERRA:
        sums->first += gap != 0 ? weight * (gap / (fabs(x) + fabs(y))) : 0;
        break;
    case TERM_BRAY:
        sums->first += weight * gap;
        sums->second += weight * fabs(x + y);
        break;
    case TERM_UNEQUAL:
        sums->first += x != y ? weight : 0;
        break;
    }
}

/* The sums of two rows that share no column. */
RULE pair_sums disjoint_sums(const comparison *how, const row_stats *a, const row_stats *b) {
    pair_sums sums = {a->size + b->size, a->size + b->size, false};
    double larger = fmax(a->size, b->size);
    switch (how->term) {
    case TERM_PRODUCT:
    case TERM_BOTH:
        sums.first = 0;
        break;
    case TERM_CENTRED:
        sums.first = -how->total_weight * (a->total * b->total);
        sums.second = how->total_weight;
        break;
    case TERM_ROOTS:
        sums.first = 2;
        break;
    case TERM_ENTROPY:
        sums.first = 2 * M_LN2;
        break;
    case TERM_LARGEST:
        sums.first = larger;
        break;
    case TERM_POWER:
        sums.first = larger > 0 ? 1 + rule_pow(fmin(a->size, b->size) / larger, how->p) : 0;
        sums.second = larger;
        break;
    default:
        break;
    }
    return sums;
}

/* The sum over all columns, including those in which both rows have 0. */
RULE double whole_sum(const comparison *how, pair_sums sums, double a_total, double b_total) {
    if (how->term == TERM_CENTRED) {
        return sums.first + (how->total_weight - sums.second) * (a_total * b_total);
    }
    return how->term == TERM_POWER ? sums.second * rule_pow(sums.first, 1 / how->p) : sums.first;
}

/* part / whole as a similarity, or as its distance. `otherwise` is the similarity if `whole` is
 * 0. */
RULE double ratio_value(const comparison *how, double part, double whole, bool otherwise) {
    if (whole == 0) {
        return how->similarities == otherwise;
    }
    part = fmax(-whole, fmin(whole, part));
    double distance = (whole - part) / whole;
    if (distance < 0x1p-48) {
        return how->similarities;
    }
    return how->similarities ? part / whole : distance;
}

RULE double similarity_value(const comparison *how, double sum, const row_stats *a,
                             const row_stats *b) {
    bool both_flat = a->size == 0 && b->size == 0;
    switch (how->metric) {
    case GRAPH_METRIC_COSINE:
        return ratio_value(how, sum, sqrt(a->size * b->size), false);
    case GRAPH_METRIC_CORRELATION:
        return ratio_value(how, sum, sqrt(a->size * b->size),
                           both_flat && a->count > 0 && a->total == b->total);
    case GRAPH_METRIC_DOT:
        return how->similarities ? sum : -sum;
    case GRAPH_METRIC_DICE:
        return ratio_value(how, 2 * sum, a->size + b->size, true);
    case GRAPH_METRIC_OVERLAP:
        return ratio_value(how, sum, fmin(a->size, b->size), both_flat);
    default:
        return ratio_value(how, sum, a->size + b->size - sum, true);
    }
}

/* A pair's value, rounded once. It is never -0. */
RULE float finish_pair(const comparison *how, pair_sums sums, const row_stats *a,
                       const row_stats *b) {
    double value = whole_sum(how, sums, a->total, b->total);
    if (is_similarity(how->metric)) {
        value = similarity_value(how, value, a, b);
    } else if (how->term == TERM_SQUARE && how->metric != GRAPH_METRIC_SQEUCLIDEAN) {
        value = sqrt(value);
        value = measures_arcs(how->metric) ? arc_of_chord(how->metric, value) : value;
    } else if (takes_distributions(how->term)) {
        value = sqrt(fmax(value, 0.0) / 2);
    } else if (how->term == TERM_BRAY && value != 0) {
        value /= sums.second;
    } else if (how->term == TERM_UNEQUAL && value != 0) {
        value /= how->total_weight;
    }
    return (float)value + 0.0F;
}
