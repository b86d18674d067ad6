/* Transforms dense rows into points whose Euclidean distance rises with the metric's distance, so
 * that one matrix product can filter for all such metrics.
 *
 * Cosine, correlation and hellinger put the rows on the unit sphere. So does dot, by the usual
 * reduction of maximum inner product search: rows are divided by the longest one's norm, and an
 * extra column brings each to length 1. For the product filter the points are also centred and
 * scaled by the medians of a sample, which outliers do not move. */
#pragma once

#include "graph/search/rules/pair.h"

enum {
    SAMPLED_ROWS = 63
};

typedef struct transform {
    int64_t width;
    int64_t *longest; /* for dot: the bits of the largest row_stats.size */
    double *centre;
    double *spread; /* the median of the points' largest offsets from the centre, or 0 */
    float edge;     /* if not 0, coordinates are rounded to integers of at most this size */
    /* What a direct filter subtracts from float64 rows before it rounds them, or NULL. */
    double *origin;
} transform;

RULE bool transforms_to_sphere(const comparison *how) {
    return how->metric <= GRAPH_METRIC_CORRELATION || how->metric == GRAPH_METRIC_HELLINGER;
}

RULE bool has_transform(const comparison *how) {
    return transforms_to_sphere(how) || how->term == TERM_SQUARE;
}

RULE double longest_size(const transform *space) {
    double size = 0;
    memcpy(&size, space->longest, sizeof size);
    return size;
}

/* The factor that brings a typical coordinate to 32, well inside float16's range, or on a lattice
 * to a quarter of the edge. */
RULE double transform_scale(const transform *space) {
    double typical = space->edge > 0 ? space->edge / 4 : 32;
    return *space->spread > 0 ? typical / *space->spread : 1;
}

typedef struct transformed_row {
    row_view given;
    double shift;
    double factor;
    double last; /* the value of dot's extra column */
} transformed_row;

RULE transformed_row transform_row(const comparison *how, const transform *space,
                                   const row_block *block, int64_t at, bool is_query) {
    transformed_row row = {row_at(block, at), 0, 1, 0};
    row_stats stats = stats_at(block, at);
    if (takes_distributions(how->term)) {
        row.factor = 1 / stats.total;
    } else if (transforms_to_sphere(how)) {
        bool lifted = how->metric == GRAPH_METRIC_DOT && !is_query;
        double size = lifted ? longest_size(space) : stats.size;
        row.shift = how->term == TERM_CENTRED ? stats.total : 0;
        row.factor = size > 0 ? 1 / sqrt(size) : 0;
        row.last = lifted ? sqrt(size - stats.size) * row.factor : 0;
    }
    return row;
}

/* The load is separate from transformed_value, so that a kernel can have several in flight. */
RULE double given_value(const transformed_row *row, int64_t col) {
    return col < row->given.count ? entry_at(&row->given, col) : 0;
}

RULE double transformed_value(const comparison *how, const transformed_row *row, int64_t col,
                              double given) {
    if (col >= row->given.count) {
        return row->last;
    }
    double value = (given - row->shift) * row->factor;
    if (how->metric == GRAPH_METRIC_HELLINGER) {
        return sqrt(value);
    }
    return how->weights ? value * sqrt(how->weights[col]) : value;
}

/* The largest distance between the points of a pair whose score is at most `score`. `size` is the
 * query's row_stats.size. */
RULE double transformed_radius(const comparison *how, const transform *space, double size,
                               double score) {
    if (measures_arcs(how->metric)) {
        return chord_of_arc(how->metric, score);
    }
    if (!transforms_to_sphere(how)) {
        return how->metric == GRAPH_METRIC_EUCLIDEAN ? score : sqrt(fmax(score, 0.0));
    }
    double half_square = score + how->similarities;
    if (how->metric == GRAPH_METRIC_HELLINGER) {
        half_square = score * score;
    } else if (how->metric == GRAPH_METRIC_DOT) {
        double lengths = sqrt(size * longest_size(space));
        half_square = lengths > 0 ? 1 + score / lengths : 2;
    }
    /* The last term allows for the pair function's own few roundings in each column. */
    return sqrt(2 * (fmax(half_square, 0.0) + 0x1p-48 * (double)(space->width + 16)));
}

typedef struct sample_job {
    comparison how;
    row_block block;
    transform space;
    int64_t count;
    int lanes;
    double *samples; /* column after column */
    double *reaches; /* each point's largest offset from the centre, or NaN if that is 0 */
} sample_job;

RULE void find_longest(const sample_job *job, int64_t row) {
    int64_t bits = 0;
    memcpy(&bits, &job->block.stats[row].size, sizeof bits);
    atomic_max64(job->space.longest, bits);
}

RULE void sample_value(const sample_job *job, int64_t item) {
    int64_t at = item % job->count * job->block.rows / job->count;
    transformed_row row = transform_row(&job->how, &job->space, &job->block, at, false);
    int64_t col = item / job->count;
    job->samples[item] = transformed_value(&job->how, &row, col, given_value(&row, col));
}

/* Writes values[at] to `median` if it is the median of the values that are not NaN. */
RULE void select_median(const double *values, int64_t count, int64_t at, double *median) {
    int64_t numbers = 0;
    int64_t below = 0;
    for (int64_t other = 0; other < count; other++) {
        numbers += !isnan(values[other]);
        below += values[other] < values[at] || (values[other] == values[at] && other < at);
    }
    if (!isnan(values[at]) && below == numbers / 2) {
        *median = values[at];
    }
}

/* Each lane tries its share of a column's samples as the median. A sample that is too low or too
 * high rules out all beyond it, so a single lane tries only a few. */
RULE void select_centre(const sample_job *job, int64_t item) {
    const double *values = job->samples + item / job->lanes * job->count;
    double low = -INFINITY;
    double high = INFINITY;
    for (int64_t at = item % job->lanes; at < job->count; at += job->lanes) {
        double value = values[at];
        if (value <= low || value >= high) {
            continue;
        }
        int64_t below = 0;
        int64_t up_to = 0;
        for (int64_t other = 0; other < job->count; other++) {
            below += values[other] < value;
            up_to += values[other] <= value;
        }
        low = below <= job->count / 2 ? value : low;
        high = up_to > job->count / 2 ? value : high;
        if (low == high) {
            job->space.centre[item / job->lanes] = value + 0.0;
        }
    }
}

RULE void measure_reach(const sample_job *job, int64_t at) {
    double reach = 0;
    for (int64_t col = 0; col < job->space.width; col++) {
        reach = fmax(reach, fabs(job->samples[col * job->count + at] - job->space.centre[col]));
    }
    job->reaches[at] = reach > 0 ? reach : NAN;
}

RULE void select_spread(const sample_job *job, int64_t at) {
    select_median(job->reaches, job->count, at, job->space.spread);
}
