/* The bounds by which a query skips the boxes and the rows of a tree.
 *
 * A box has a key, as a row does: the score of its point nearest to the query, and its least row.
 * No row in the box has a smaller key, so a box whose key is past the query's bound is skipped.
 * Thanks to the least row, that skips boxes of ties as well, and equal rows cost no more than
 * others.
 *
 * The score is the pair function's own arithmetic on that point. Every rounded operation in it is
 * monotone in the gaps, so the bound needs no allowance, and a row's score is its exact value. Only
 * minkowski and cosine have lower bounds instead, and the rows that pass go to the pair function.
 * Cosine's distance is half the square of the chord between two rows of length 1. */
#pragma once

#include "graph/search/rules/tree/tree.h"

/* Covers the float64 rounding, powers included, of a lower bound and of the pair function. */
#define LOWER_BOUND_SHARE (1 - 0x1p-36)

/* Covers the float64 rounding of a chord and of the cosine in up to MOST_TREE_WIDTH columns, which
 * is below 2^-46, and the distances below 2^-48 that the pair function takes for 0. */
#define COSINE_SLACK 0x1p-44

/* Searches a tree for some of the queries of `held`, which has no buffers. */
typedef struct walk_job {
    candidates held;
    spatial_tree tree;
    /* Item i is the query at position first + i x stride of `order`, or that row if it is NULL. */
    const int32_t *order;
    int64_t first;
    int64_t stride;
    /* If `keys` is NULL, offsets[query + 1] receives the length of the query's list. Otherwise the
     * list is written between its offsets, and it is sorted if it has `top` keys. */
    int64_t *offsets;
    uint64_t *keys;
    uint32_t *owners;    /* may be NULL */
    int64_t first_owner; /* the list of query 0 */
    int64_t *visits;     /* counts the leaves that were scanned */
} walk_job;

RULE int64_t walk_query(const walk_job *job, int64_t item) {
    int64_t position = job->first + item * job->stride;
    return job->order ? job->order[position] : position;
}

RULE void place_full_list(const walk_job *job, int64_t query) {
    job->offsets[query + 1] = (query + 1) * job->held.wanted.top;
}

/* Whether a row's score needs no refining. */
RULE bool norm_is_exact(tree_norm norm) {
    return norm != NORM_MINKOWSKI && norm != NORM_COSINE;
}

/* Whether add_gap uses its second sum. */
RULE bool norm_has_two_sums(tree_norm norm) {
    return norm == NORM_MINKOWSKI;
}

FOLDED_RULE term_kind norm_term(tree_norm norm) {
    if (norm == NORM_MANHATTAN || norm == NORM_CHEBYSHEV) {
        return norm == NORM_MANHATTAN ? TERM_ABSOLUTE : TERM_LARGEST;
    }
    return TERM_SQUARE;
}

FOLDED_RULE double column_weight(tree_norm norm, const walk_job *job, int col) {
    return norm == NORM_MINKOWSKI ? job->tree.scales[col] : weight_at(&job->held.how, col);
}

/* Adds a column in which two points have x and y. Minkowski's distance is bounded by the euclidean
 * norm, together with chebyshev's if p is above 2, and with manhattan's if it is below. */
FOLDED_RULE void add_gap(tree_norm norm, const walk_job *job, double *first, double *second,
                         double x, double y, double weight) {
    if (norm == NORM_MINKOWSKI) {
        double gap = weight * fabs(x - y);
        double largest = gap > *second ? gap : *second;
        *first += gap * gap;
        *second = job->held.how.p > 2 ? largest : *second + gap;
        return;
    }
    pair_sums sums = {*first, 0, false};
    add_term(norm_term(norm), &job->held.how, &sums, x, y, weight, 0, 0);
    *first = sums.first;
}

/* What finish_pair makes of those sums if the norm is exact, and else a lower bound of that. */
FOLDED_RULE float gaps_score(tree_norm norm, const walk_job *job, double first, double second) {
    if (norm == NORM_MINKOWSKI) {
        double euclidean = sqrt(first) * job->tree.euclidean_share;
        double other = second * job->tree.other_share;
        return (float)((euclidean > other ? euclidean : other) * LOWER_BOUND_SHARE);
    }
    if (norm == NORM_COSINE) {
        double distance = first / 2 > COSINE_SLACK ? first / 2 - COSINE_SLACK : 0;
        return (float)(job->held.how.similarities ? distance - 1 : distance);
    }
    if (norm == NORM_ARC) {
        return (float)arc_of_chord(job->held.how.metric, sqrt(first));
    }
    return (float)(norm == NORM_EUCLIDEAN ? sqrt(first) : first);
}

/* The factor for a box's first sum. The arcsine's polynomial may not be monotone in its last bits,
 * so a chord is shortened, unless the box is a single point. */
FOLDED_RULE double box_share(tree_norm norm, const walk_job *job, int64_t box) {
    return norm == NORM_ARC && !job->tree.uniform[box] ? LOWER_BOUND_SHARE : 1;
}

/* A first sum above this has a score past the bound. It saves scoring most rows of a leaf. The
 * bound's score is raised above all that round to it, and a chord is shorter than its arc. */
FOLDED_RULE double first_sum_limit(tree_norm norm, const walk_job *job, uint64_t bound) {
    if (norm == NORM_COSINE) {
        double score = key_score(bound);
        return 2 * (score + fabs(score) * 0x1p-22 + job->held.how.similarities + 2 * COSINE_SLACK);
    }
    double limit = (double)key_score(bound) * (1 + 0x1p-22) + 0x1p-149;
    if (norm == NORM_ARC || norm == NORM_MINKOWSKI) {
        limit /= norm == NORM_ARC ? sphere_radius(job->held.how.metric) : job->tree.euclidean_share;
    }
    return norm_term(norm) == TERM_SQUARE && norm != NORM_SQEUCLIDEAN ? limit * limit : limit;
}

RULE double nearest_within(double value, double low, double high) {
    double raised = value > low ? value : low;
    return raised < high ? raised : high;
}

/* Only a similarity has a negative score. The keys of all others have their highest bit set. */
RULE bool norm_has_signed_scores(tree_norm norm) {
    return norm == NORM_COSINE;
}

/* Equals make_key, but gives NO_KEY for padding. */
FOLDED_RULE uint64_t tree_key(tree_norm norm, const walk_job *job, float score, int32_t row) {
    int64_t listed = job->held.rows.first + row;
    uint64_t key = norm_has_signed_scores(norm)
                       ? make_key(score, listed)
                       : (uint64_t)(float_bits(score) | 0x80000000U) << 32 | (uint32_t)listed;
    return row == NO_ROW ? NO_KEY : key;
}

/* The key of a row by the pair function, for a norm that is not exact. It is NO_KEY if the row must
 * share a column with the query, and does not. */
FOLDED_RULE uint64_t refined_key(tree_norm norm, const walk_job *job, int64_t query, int32_t row) {
    const candidates *held = &job->held;
    comparison how = held->how;
    how.metric = norm == NORM_COSINE ? GRAPH_METRIC_COSINE : GRAPH_METRIC_MINKOWSKI;
    how.term = norm == NORM_COSINE ? TERM_PRODUCT : TERM_POWER;
    how.sparse = false;
    row_pair pair = pair_of(&how, &held->queries, query, &held->rows, row);
    sum_pair(&how, &pair);
    if (norm == NORM_COSINE && held->wanted.shared_only && !pair.sums.shared) {
        return NO_KEY;
    }
    return tree_key(norm, job, orient(how.similarities, pair_value(&how, &pair)), row);
}

/* A row of zeros has the same cosine with every row, which its chords do not show. So if the query
 * or all rows of a box are zeros, the key of the box is that of its least row. */
FOLDED_RULE uint64_t cosine_box_key(const walk_job *job, int64_t query, int64_t box, uint64_t key) {
    const candidates *held = &job->held;
    int32_t least = job->tree.least[box];
    bool all_tie = held->queries.stats[query].size == 0 ||
                   (job->tree.uniform[box] && held->rows.stats[least].size == 0);
    return all_tie ? refined_key(NORM_COSINE, job, query, least) : key;
}

/* A box of equal rows gets the exact
 * key, so that it is skipped if it only ties with the bound. The lower bound may be off by a fixed
 * fraction of the distance, which for a far query spans many boxes. So a box that is small beside
 * its distance gets Minkowski's own distance to its nearest point. */
FOLDED_RULE uint64_t minkowski_box_key(const walk_job *job, int64_t query, int64_t box,
                                       uint64_t key) {
    const spatial_tree *tree = &job->tree;
    if (tree->uniform[box]) {
        return refined_key(NORM_MINKOWSKI, job, query, tree->least[box]);
    }
    int64_t size = (int64_t)1 << tree->group_bits;
    const double *lows =
        group_column(tree, box >> tree->group_bits, tree->group_bits, tree->width, 0) +
        (box & (size - 1));
    for (int col = 0; col < tree->width; col++) {
        const double *ends = lows + 2 * size * col;
        if (2 * (ends[size] - ends[0]) * tree->scales[col] > key_score(key)) {
            return key;
        }
    }
    const comparison *how = &job->held.how;
    pair_sums sums = {0, 0, false};
    for (int col = 0; col < tree->width; col++) {
        const double *ends = lows + 2 * size * col;
        double x = point_at(&job->held.queries, query, col);
        add_term(TERM_POWER, how, &sums, x, nearest_within(x, ends[0], ends[size]),
                 weight_at(how, col), 0, 0);
    }
    float score = (float)(whole_sum(how, sums, 0, 0) * LOWER_BOUND_SHARE);
    return tree_key(NORM_MINKOWSKI, job, score, tree->least[box]);
}

/* Tightens the key of a box that a lower bound has let pass. */
FOLDED_RULE uint64_t refined_box_key(tree_norm norm, const walk_job *job, int64_t query,
                                     int64_t box, uint64_t key) {
    return norm == NORM_COSINE ? cosine_box_key(job, query, box, key)
                               : minkowski_box_key(job, query, box, key);
}
