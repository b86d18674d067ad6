/* Packs dense rows as float64 points, from which a dense matrix is computed.
 *
 * The points of a matrix product are scaled to length 1 for cosine and correlation. For a metric of
 * squared differences they are centred, so that the product's error follows the rows' spread and
 * not their distance from the origin. The points that are summed in patches have the values that
 * the pair function's terms take. */
#pragma once

#include "graph/search/rules/pair.h"
#include "graph/search/rules/pairwise/estimates.h"

enum {
    /* A patch is a square of the result with this side. */
    PATCH_ROWS = 32,
    /* Points are padded with zeros to a multiple of this many. */
    PADDED_POINTS = 2 * PATCH_ROWS,
    /* The float64 tensor cores take this many rows and columns of an operand at a time. */
    FRAGMENT_ROWS = 16,
    FRAGMENT_COLUMNS = 4
};

typedef enum point_layout {
    POINTS_BY_ROWS,
    POINTS_BY_PANELS,   /* column-major panels of PATCH_ROWS, for sums in patches */
    POINTS_BY_FRAGMENTS /* each lane's two values of a fragment are adjacent */
} point_layout;

typedef struct point_set {
    point_layout layout;
    int64_t width; /* with padding */
    double *values;
    double *sizes; /* for a product or jensenshannon: see measure_point */
} point_set;

RULE int64_t point_index(const point_set *points, int64_t row, int64_t col) {
    if (points->layout == POINTS_BY_ROWS) {
        return row * points->width + col;
    }
    if (points->layout == POINTS_BY_PANELS) {
        return (row - row % PATCH_ROWS) * points->width + col * PATCH_ROWS + row % PATCH_ROWS;
    }
    int64_t lane = row % (FRAGMENT_ROWS / 2) * FRAGMENT_COLUMNS + col % FRAGMENT_COLUMNS;
    return (row - row % FRAGMENT_ROWS) * points->width +
           (col - col % FRAGMENT_COLUMNS) * FRAGMENT_ROWS + 2 * lane +
           row % FRAGMENT_ROWS / (FRAGMENT_ROWS / 2);
}

RULE bool sums_squared_gaps(const comparison *how) {
    return how->term == TERM_SQUARE || how->term == TERM_ROOTS;
}

RULE bool is_cosine(const comparison *how) {
    return how->metric == GRAPH_METRIC_COSINE || how->metric == GRAPH_METRIC_CORRELATION;
}

/* With a size below this, the terms of a cosine may underflow, so no error bound holds. */
#define LEAST_COSINE_SIZE 0x1p-400

typedef struct points_job {
    comparison how;
    row_block block;
    const double *centre; /* for the product of a metric of squared differences, and else NULL */
    int lanes;
    point_set out;
} points_job;

/* The value that the pair function's term takes from a row's entry. */
RULE double term_operand(const comparison *how, double entry, double total, double weight) {
    if (how->term == TERM_POWER && weight != 0 && weight < LEAST_POWER_WEIGHT) {
        return NAN; /* which puts every element in doubt */
    }
    double value = takes_distributions(how->term) ? entry / total : entry;
    return how->term == TERM_ROOTS ? sqrt(value) : value;
}

/* Each value of a product's point is within 6 roundings of its true value. */
RULE void pack_float64_point(const points_job *job, int64_t item) {
    const comparison *how = &job->how;
    int64_t at = item / job->lanes;
    bool present = at < job->block.rows;
    row_view row = row_at(&job->block, present ? at : 0);
    row_stats stats = stats_at(&job->block, present ? at : 0);
    double shift = how->term == TERM_CENTRED ? stats.total : 0;
    double factor = is_cosine(how) && stats.size > LEAST_COSINE_SIZE ? 1 / sqrt(stats.size) : 1;
    for (int64_t col = item % job->lanes; col < job->out.width; col += job->lanes) {
        bool inside = present && col < row.count;
        double weight = inside ? weight_at(how, col) : 1;
        double value = inside ? term_operand(how, entry_at(&row, col), stats.total, weight) : 0;
        if (inside && job->out.layout != POINTS_BY_PANELS) {
            value = (value - (job->centre ? job->centre[col] : shift)) * factor;
            value = how->weights ? value * sqrt(weight) : value;
        }
        job->out.values[point_index(&job->out, at, col)] = value;
    }
}

/* A point's size is its length for dot, and its squared length for tanimoto and the distances. For
 * a cosine it is the factor by which the row raises the error, or NaN if that has no bound. For
 * jensenshannon it is the negative entropy. */
RULE void measure_point(const points_job *job, int64_t at) {
    const comparison *how = &job->how;
    row_stats stats = stats_at(&job->block, min64(at, job->block.rows - 1));
    double size = how->metric == GRAPH_METRIC_DOT ? sqrt(stats.size) : stats.size;
    if (sums_squared_gaps(how) || how->term == TERM_ENTROPY) {
        size = 0;
        for (int64_t col = 0; col < job->block.cols; col++) {
            double value = job->out.values[point_index(&job->out, at, col)];
            size = how->term == TERM_ENTROPY ? add_entropy(size, value) : size + value * value;
        }
    } else if (is_cosine(how)) {
        /* The pair function finds the weight of the columns in which both rows have 0 by a
         * subtraction. Its error is multiplied by the rows' means. */
        bool subtracts = how->term == TERM_CENTRED && how->weights && stats.count < job->block.cols;
        double mean_part = subtracts ? 2 * how->total_weight * (stats.total * stats.total) : 0;
        size = size > LEAST_COSINE_SIZE ? sqrt(1 + mean_part / size) : NAN;
    }
    job->out.sizes[at] = size;
}
