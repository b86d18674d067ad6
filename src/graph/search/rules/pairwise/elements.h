/* The elements of a dense matrix of dense rows. A float64 product of two points gives an interval
 * that holds the pair function's value before its last rounding. If the whole interval rounds to
 * one float32, that is the element. Otherwise the element is in doubt, and is summed exactly: alone
 * if its patch has few doubts, and else with the whole patch. */
#pragma once

#include "graph/search/rules/candidates.h"
#include "graph/search/rules/pairwise/points.h"

enum {
    /* The pair function takes about as long for this many elements as exact sums do for a patch. */
    MOST_PATCH_DOUBTS = 48
};

typedef struct element_place {
    int32_t query;
    int32_t row;
} element_place;

typedef struct doubt_counts {
    int64_t elements; /* may exceed the capacity of their list */
    int64_t patches;
} doubt_counts;

/* The part of a matrix that a block of queries and a block of rows make. */
typedef struct pairwise_job {
    comparison how;
    row_block queries;
    row_block rows;
    point_set query_points;
    point_set row_points;
    result_tile out;
    /* If set, only elements on and above the diagonal are computed. Each is also written to this
     * transpose of `out`, which has the same pitch. */
    float *mirror;
    doubt_counts *counts;
    int64_t capacity;
    element_place *doubts;
    bool *doubted; /* for each patch, whether it needs exact sums; if NULL, all do */
} pairwise_job;

/* How far an element is to the right of the diagonal. */
RULE int64_t past_diagonal(const pairwise_job *job, int64_t query, int64_t row) {
    return job->rows.first + row - (job->queries.first + query);
}

RULE bool is_own_pair(const pairwise_job *job, int64_t query, int64_t row) {
    return job->how.self_join && past_diagonal(job, query, row) == 0;
}

RULE bool element_is_wanted(const pairwise_job *job, int64_t query, int64_t row) {
    return query < job->queries.rows && row < job->rows.rows &&
           (!job->mirror || past_diagonal(job, query, row) >= 0);
}

/* Whether a rectangle with this corner and `rows` rows has any element that is wanted. */
RULE bool rectangle_is_wanted(const pairwise_job *job, int64_t query, int64_t row, int64_t rows) {
    return row < job->rows.rows &&
           element_is_wanted(job, query, min64(row + rows, job->rows.rows) - 1);
}

RULE int64_t patch_index(const pairwise_job *job, int64_t query, int64_t row) {
    return query / PATCH_ROWS * divide_up(job->rows.rows, PATCH_ROWS) + row / PATCH_ROWS;
}

RULE bool patch_needs_sums(const pairwise_job *job, int64_t query, int64_t row) {
    return rectangle_is_wanted(job, query, row, PATCH_ROWS) &&
           (!job->doubted || job->doubted[patch_index(job, query, row)]);
}

RULE void write_element(const pairwise_job *job, int64_t query, int64_t row, float value) {
    job->out.values[query * job->out.pitch + row] = value;
    if (job->mirror) {
        job->mirror[row * job->out.pitch + query] = value;
    }
}

/* X(metric) for each way to finish a product. Correlation is finished as cosine is. */
#define PRODUCT_METRICS(X)                                                                         \
    X(GRAPH_METRIC_COSINE)                                                                         \
    X(GRAPH_METRIC_DOT)                                                                            \
    X(GRAPH_METRIC_TANIMOTO)                                                                       \
    X(GRAPH_METRIC_EUCLIDEAN)                                                                      \
    X(GRAPH_METRIC_SQEUCLIDEAN)                                                                    \
    X(GRAPH_METRIC_HELLINGER)

RULE graph_metric product_metric(const comparison *how) {
    return is_cosine(how) ? GRAPH_METRIC_COSINE : how->metric;
}

/* A sum of n products, in any order, errs by at most n 2^-53 times the product of the points'
 * lengths. This allows for two such sums, the product's and the pair function's, and for 64 more
 * roundings in packing and finishing. */
RULE double product_error(int64_t cols) {
    return (1.01 * (double)cols + 32) * 0x1p-52;
}

/* The pair function's value for points with this product and the sizes a and b, or NaN if it is in
 * doubt. `unit` is product_error. */
FOLDED_RULE float certain_value(graph_metric metric, bool similarities, double unit, double product,
                                double a, double b) {
    /* The squared distance is at most 2 (a + b), and each of a and b errs as a product does. */
    double value = a + b - 2 * product;
    double error = 2 * unit * (a + b);
    if (metric == GRAPH_METRIC_TANIMOTO) {
        /* The slope is at most 4 / (a + b), and the lengths' product at most (a + b) / 2. */
        value = product / (a + b - product);
        error = 3 * unit;
    } else if (is_similarity(metric)) {
        value = product;
        error = unit * (a * b);
    }
    if (metric == GRAPH_METRIC_COSINE) {
        value = value > 1 ? 1 : value;
        value = value < -1 ? -1 : value;
    }
    if (is_similarity(metric)) {
        value = similarities ? value : (metric != GRAPH_METRIC_DOT) - value;
    }
    double low = value - error;
    double high = value + error;
    if (metric == GRAPH_METRIC_EUCLIDEAN || metric == GRAPH_METRIC_HELLINGER) {
        double scale = metric == GRAPH_METRIC_HELLINGER ? 0.5 : 1;
        low = sqrt(scale * low);
        high = sqrt(scale * high);
    }
    return one_float32(low, high);
}

/* Reserves room for the `count` doubts of the patch with this corner, and returns where they go.
 * Those past the capacity are to be left out, because the whole patch is then marked. */
RULE int64_t reserve_doubts(const pairwise_job *job, int64_t query, int64_t row, int count) {
    int64_t at =
        count <= MOST_PATCH_DOUBTS ? atomic_add64(&job->counts->elements, count) : job->capacity;
    if (at + count > job->capacity) {
        job->doubted[patch_index(job, query, row)] = true;
        atomic_add64(&job->counts->patches, 1);
    }
    return at;
}

RULE void list_doubt(const pairwise_job *job, int64_t at, int64_t query, int64_t row) {
    if (at < job->capacity) {
        job->doubts[at].query = (int32_t)query;
        job->doubts[at].row = (int32_t)row;
    }
}

RULE float exact_value(const pairwise_job *job, int64_t query, int64_t row) {
    return compare_rows(true, &job->how, &job->queries, query, &job->rows, row);
}

RULE void settle_doubt(const pairwise_job *job, int64_t at) {
    element_place place = job->doubts[at];
    write_element(job, place.query, place.row, exact_value(job, place.query, place.row));
}

/* X(term, name) for each term of dense rows, with the name of the kernel that sums its patches. */
#define PATCH_TERMS(X)                                                                             \
    X(TERM_PRODUCT, sum_product_patches)                                                           \
    X(TERM_CENTRED, sum_centred_patches)                                                           \
    X(TERM_ROOTS, sum_root_patches)                                                                \
    X(TERM_SQUARE, sum_square_patches)                                                             \
    X(TERM_ABSOLUTE, sum_absolute_patches)                                                         \
    X(TERM_LARGEST, sum_largest_patches)                                                           \
    X(TERM_CANBERRA, sum_canberra_patches)                                                         \
    X(TERM_BRAY, sum_bray_patches)                                                                 \
    X(TERM_POWER, sum_power_patches)                                                               \
    X(TERM_ENTROPY, sum_entropy_patches)                                                           \
    X(TERM_UNEQUAL, sum_unequal_patches)

#define HAS_TWO_SUMS(term) ((term) == TERM_CENTRED || (term) == TERM_BRAY)

/* What is the same for all of a column's terms. A loop makes `term` and `whole` constants. */
typedef struct column_rule {
    term_kind term;
    int whole; /* whole_power */
    double p;
    double weight;
} column_rule;

/* Does what add_term does for two points' values, or estimates it. Hellinger's are already roots.
 */
FOLDED_RULE void add_point_term(column_rule rule, pair_sums *sums, double x, double y,
                                double x_total, double y_total) {
    if (rule.term == TERM_POWER) {
        sums->first =
            add_estimated_power(sums->first, fabs(x - y), rule.weight, rule.whole, rule.p);
    } else if (rule.term == TERM_ENTROPY) {
        sums->first = add_entropy(sums->first, (x + y) / 2);
    } else {
        add_term(rule.term == TERM_ROOTS ? TERM_SQUARE : rule.term, NULL, sums, x, y, rule.weight,
                 x_total, y_total);
    }
}

/* The stats of a block's row, or of its last for a point of the padding. */
RULE row_stats padded_stats(const row_block *block, int64_t row) {
    return stats_at(block, min64(row, block->rows - 1));
}

/* The element that has these sums, or NaN if they are an estimate that leaves it in doubt. A
 * constant `term` removes the other terms' code. */
FOLDED_RULE float summed_value(term_kind term, const pairwise_job *job, int64_t query, int64_t row,
                               pair_sums sums) {
    comparison how = job->how;
    how.term = term;
    if (is_own_pair(job, query, row) && how.metric != GRAPH_METRIC_DOT) {
        return how.similarities ? 1.0F : 0.0F;
    }
    if (term == TERM_POWER) {
        return certain_root(sums.first, how.p, job->rows.cols);
    }
    if (term == TERM_ENTROPY) {
        return certain_divergence(job->query_points.sizes[query], job->row_points.sizes[row],
                                  sums.first, job->rows.cols);
    }
    row_stats a = padded_stats(&job->queries, query);
    row_stats b = padded_stats(&job->rows, row);
    return finish_pair(&how, sums, &a, &b);
}

#define PAIRWISE_STEPS(X)                                                                          \
    X(pack_float64_point, points_job, ROW_WORK)                                                    \
    X(measure_point, points_job, ROW_WORK)                                                         \
    X(settle_doubt, pairwise_job, ROW_WORK)
