/* The filters for dense rows, and the limits that keep them from dropping a true neighbour.
 *
 * The product filter multiplies low-precision points, and keeps the row x for the query q if q.x -
 * |x|^2 / 2 reaches q's limit. A direct filter sums the metric's own terms in float32, and keeps a
 * pair unless the sum is over the limit. Both read packed copies in which the rows are permuted, so
 * that any prefix is a fair sample, however the caller sorted the rows.
 *
 * Float64 rows are centred before they are rounded wherever the metric allows it, so that the error
 * follows their spread and not their distance from the origin. The limits allow for it. */
#pragma once

#include "graph/search/rules/candidates.h"
#include "graph/search/rules/scaled_terms.h"
#include "graph/search/rules/transform.h"

#include <float.h>

/* clang-format off */
#define DIRECT_FILTERS(X) \
    X(FILTER_SQUARE) X(FILTER_WEIGHTED_SQUARE) X(FILTER_ABSOLUTE) X(FILTER_LARGEST) \
    X(FILTER_CANBERRA) X(FILTER_UNEQUAL) X(FILTER_ENTROPY) X(FILTER_CUBE) X(FILTER_FOURTH) \
    X(FILTER_POWER) X(FILTER_BRAY) X(FILTER_TANIMOTO)
/* clang-format on */

typedef enum filter_kind {
    FILTER_EXACT, /* the pair function itself */
    FILTER_POSTINGS,
    FILTER_BITMAPS, /* or postings, in a segment that is too sparse for bitmaps */
    FILTER_SUPPORT, /* see rules/support.h */
    FILTER_PRODUCT,
#define X(kind) kind,
    DIRECT_FILTERS(X)
#undef X
} filter_kind;

RULE bool sums_powers(filter_kind kind) {
    return kind == FILTER_CUBE || kind == FILTER_FOURTH || kind == FILTER_POWER;
}

RULE bool sums_ratio(filter_kind kind) {
    return kind == FILTER_BRAY || kind == FILTER_TANIMOTO;
}

enum {
    /* Rows are packed in panels of this many. A direct filter's panels are column-major. */
    PANEL_ROWS = 64
};

/* LOWEST_LIMIT is below any real product. ABSENT_BIAS keeps an empty position below even that. */
#define LOWEST_LIMIT (-0x1p100F)
#define ABSENT_BIAS (-0x1p110F)

/* Canberra's divisors are kept between the inverse of this and about this, so that float32 holds
 * the product of two. That can only lower a term, which is safe. */
#define CANBERRA_RANGE 0x1p60F

typedef struct value_range {
    float low;
    float high;
} value_range;

typedef struct packed_rows {
    int64_t width; /* with the back end's padding */
    void *values;
    float *biases;      /* the value from which each position's sums start */
    float *weights;     /* the columns' weights, for a direct filter */
    value_range *boxes; /* for each column of each panel, if the filter's tiles are pruned */
} packed_rows;

/* The row at a position of the permuted order. `stride` is coprime with the number of rows. */
RULE int64_t scattered_row(const row_block *block, int64_t stride, int64_t position) {
    return position * stride % block->rows;
}

typedef struct pack_job {
    candidates held; /* its queries are packed if `of_queries`, and else its rows */
    bool of_queries;
    bool gathered; /* the queries will be read one by one, and not by panels */
    int64_t stride;
    const int32_t *order;  /* the row at each position; if NULL, scattered_row gives it */
    const bool *redundant; /* rows to leave out, or NULL */
    filter_kind kind;
    transform space;
    int64_t positions; /* a multiple of PANEL_ROWS */
    packed_rows out;
} pack_job;

/* The row to pack at a position. Past the last row, it is one with no columns. */
RULE transformed_row packed_row(const pack_job *job, int64_t position, bool *present) {
    const candidates *held = &job->held;
    const row_block *block = job->of_queries ? &held->queries : &held->rows;
    transformed_row row = {{NULL, NULL, 0, NULL}, 0, 0, 0};
    *present = position < (job->of_queries ? held->buffers : block->rows);
    if (*present) {
        int64_t at = job->of_queries ? buffer_query(held, position)
                     : job->order    ? job->order[position]
                                     : scattered_row(block, job->stride, position);
        *present = !job->redundant || !job->redundant[at];
        row = transform_row(&held->how, &job->space, block, at, job->of_queries);
    }
    return row;
}

/* Clamping never increases a distance, so an outlier can only cause extra candidates. */
RULE float clamped(double value, float largest) {
    float rounded = (float)value;
    rounded = rounded < -largest ? -largest : rounded;
    return rounded > largest ? largest : rounded;
}

/* A coordinate for the product filter, within the range of float16. */
RULE float product_value(const pack_job *job, const transformed_row *row, double scale, int64_t col,
                         double given) {
    if (col >= job->space.width) {
        return 0;
    }
    double value = transformed_value(&job->held.how, row, col, given) - job->space.centre[col];
    float edge = job->space.edge;
    float rounded = clamped(value * scale, edge > 0 ? edge : 0x1p15F);
    return edge > 0 ? rintf(rounded) : rounded;
}

/* A value for a direct filter, before it is rounded to float32. Hamming tests only equality, so a
 * value that float32 cannot hold is hashed, which keeps it distinct from its neighbours. */
RULE double direct_value(const pack_job *job, const transformed_row *row, int64_t col) {
    double given = given_value(row, col);
    if (job->space.origin) {
        return given - job->space.origin[col];
    }
    if (job->kind == FILTER_UNEQUAL && !fits_float32(given)) {
        return (double)(mix64(double_bits(given)) >> 40);
    }
    if (job->kind == FILTER_ENTROPY) {
        return sqrt(given * row->factor);
    }
    if (sums_ratio(job->kind) && fabs(given) > RATIO_RANGE) {
        return NAN; /* which admits every pair that has this row */
    }
    return job->kind == FILTER_SQUARE ? transformed_value(&job->held.how, row, col, given) : given;
}

RULE void pack_position(const pack_job *job, int64_t position) {
    bool present = false;
    transformed_row row = packed_row(job, position, &present);
    float *values = (float *)job->out.values + position / PANEL_ROWS * job->out.width * PANEL_ROWS +
                    position % PANEL_ROWS;
    for (int64_t col = 0; col < job->out.width; col++) {
        double value = present ? direct_value(job, &row, col) : 0;
        values[col * PANEL_ROWS] =
            clamped(value, job->kind == FILTER_CANBERRA ? CANBERRA_RANGE : 0x1p125F);
    }
    job->out.biases[position] = present ? 0 : INFINITY;
}

RULE void pack_weight(const pack_job *job, int64_t col) {
    double weight = job->kind == FILTER_SQUARE ? 1 : weight_at(&job->held.how, col);
    if (job->kind == FILTER_LARGEST) {
        weight = weight > 0;
    }
    if (sums_powers(job->kind)) {
        weight = within_power_range(gap_weight(&job->held.how, col));
    }
    if (sums_ratio(job->kind) && weight != 0 && fmax(weight, 1 / weight) > RATIO_RANGE) {
        weight = NAN;
    }
    job->out.weights[col] = weight < FLT_MIN ? 0 : (float)weight;
}

RULE float canberra_divisor(float x, float y) {
    return fabsf(x) + 1 / CANBERRA_RANGE + fabsf(y);
}

/* Adds a column's term. Those of scaled_terms.h take the query's `limit` as their scale. */
FOLDED_RULE float add_direct(filter_kind kind, float sum, float x, float y, float weight,
                             float limit, float p) {
    float gap = fabsf(x - y);
    float scaled = gap * fabsf(weight * limit);
    switch (kind) {
    case FILTER_SQUARE:
        return quick_multiply_add(gap, gap, sum);
    case FILTER_WEIGHTED_SQUARE:
        return quick_multiply_add(weight * gap, gap, sum);
    case FILTER_ABSOLUTE:
        return quick_multiply_add(weight, gap, sum);
    case FILTER_LARGEST:
        return weight * gap > sum ? weight * gap : sum;
    case FILTER_CANBERRA:
        return quick_multiply_add(weight, gap / canberra_divisor(x, y), sum);
    case FILTER_ENTROPY:
        return add_entropy_bound(sum, x, y);
    case FILTER_CUBE:
        return quick_multiply_add(scaled * scaled, scaled, sum);
    case FILTER_FOURTH:
        return quick_multiply_add(scaled * scaled, scaled * scaled, sum);
    case FILTER_POWER:
        return sum + quick_power(scaled, p);
    case FILTER_BRAY:
        return quick_multiply_add(weight, quick_multiply_add(-limit, fabsf(x + y), gap), sum);
    case FILTER_TANIMOTO:
        return quick_multiply_add(-limit * (x + y), x + y, quick_multiply_add(gap, gap, sum));
    default:
        return x != y ? sum + weight : sum;
    }
}

/* The largest sum that passes, for a query with this limit. A ratio's allows for underflow. */
FOLDED_RULE float largest_sum(filter_kind kind, float limit) {
    if (!sums_powers(kind) && !sums_ratio(kind)) {
        return limit;
    }
    return limit < 0 ? -INFINITY : sums_powers(kind) ? 1 : 0x1p-88F;
}

RULE float direct_power(const comparison *how) {
    return (float)fmin(how->p, HIGHEST_POWER);
}

/* One stage of a dense search: the positions from `begin`, which starts a panel, to `end`. */
typedef struct dense_stage {
    candidates held;
    filter_kind kind;
    int64_t stride;
    const int32_t *order; /* the row at each position; if NULL, scattered_row gives it */
    transform space;
    packed_rows rows;
    packed_rows queries;
    double rounding; /* the relative error of a coordinate of the product */
    float *limits;   /* one for each buffer, padded to whole panels */
    int64_t begin;
    int64_t end;
    bool *near_tiles; /* for each panel of rows and of queries; NULL unless tiles are pruned */
} dense_stage;

/* Whether the panels that hold `buffer` and `position` may have a pair within its limit. */
RULE bool tile_is_near(const dense_stage *stage, int64_t buffer, int64_t position) {
    int64_t panels = divide_up(stage->held.buffers, PANEL_ROWS);
    return !stage->near_tiles ||
           stage->near_tiles[(position - stage->begin) / PANEL_ROWS * panels + buffer / PANEL_ROWS];
}

/* The error of a product's sum, relative to the squares of the two points' lengths. */
RULE double product_sum_error(const dense_stage *stage) {
    return (1.25 * (double)stage->space.width + 16) * 0x1p-23;
}

/* The product filter's limit for neighbours within `radius`. Such a row is at most `radius` farther
 * from the centre than the query is. That bounds its rounding error, so one limit serves all rows.
 * The limit also allows for sums that truncate, as those of tensor cores do. */
RULE float product_limit(const dense_stage *stage, int64_t buffer, double radius) {
    double width = (double)stage->space.width;
    double square = -2.0 * stage->queries.biases[buffer];
    double length = sqrt(square);
    radius *= transform_scale(&stage->space);
    double reach = radius + 1.01 * stage->rounding * (2 * length + radius) + 0x1p-23 * sqrt(width);
    double sums = product_sum_error(stage) * (square + (length + reach) * (length + reach));
    return (float)fmax((square - reach * reach - sums) / 2, (double)LOWEST_LIMIT);
}

RULE float direct_limit(const dense_stage *stage, double sum) {
    double width = (double)stage->space.width;
    sum = sum * (1 + (width + 8) * 0x1p-22) + width * FLT_MIN;
    return (float)sum;
}

/* Whether the metric is a norm of the difference of two rows, which no shift of both changes. */
RULE bool ignores_shifts(const comparison *how) {
    return how->term == TERM_SQUARE || how->term == TERM_ABSOLUTE || how->term == TERM_LARGEST ||
           how->term == TERM_POWER;
}

/* The most that a distance can become when float64 values are packed, if the metric ignores shifts.
 *
 * With the relative error u, the gap between a query's value q and a row's x grows by at most u |q
 * - origin| + u |x - origin|, which is at most 2u |q - origin| + u |q - x|. The triangle inequality
 * carries that to the norm. A direct filter rounds to float32, and may underflow. The product
 * filter allows for its own rounding, but weights values in float64 before centring. */
RULE double packed_distance(const dense_stage *stage, int64_t buffer, double distance) {
    const comparison *how = &stage->held.how;
    bool product = stage->kind == FILTER_PRODUCT;
    if (product && !how->weights) {
        return distance;
    }
    const double *origin = product ? NULL : stage->space.origin;
    double error = 1.01 * (product ? 0x1p-53 : 0x1p-24);
    row_view query = row_at(&stage->held.queries, buffer_query(&stage->held, buffer));
    pair_sums growth = {0, 0, false};
    for (int64_t col = 0; col < query.count; col++) {
        double size = fabs(entry_at(&query, col) - (origin ? origin[col] : 0));
        double gap = 2 * error * size + 0x1p-149;
        double weight = how->term == TERM_POWER ? gap_weight(how, col) : weight_at(how, col);
        if (how->term == TERM_SQUARE) {
            add_term(TERM_SQUARE, how, &growth, gap, 0, weight, 0, 0);
        } else {
            add_term(how->term == TERM_LARGEST ? TERM_LARGEST : TERM_ABSOLUTE, how, &growth, gap, 0,
                     weight, 0, 0);
        }
    }
    return distance * (1 + 0x1p-23) +
           (how->term == TERM_SQUARE ? sqrt(growth.first) : growth.first);
}

/* The limit of a direct filter for a metric that has no transform. */
RULE float untransformed_limit(const dense_stage *stage, int64_t buffer, double score) {
    const comparison *how = &stage->held.how;
    double width = (double)stage->space.width;
    bool float64 = holds_float64(&stage->held);
    if (float64 && ignores_shifts(how)) {
        score = packed_distance(stage, buffer, score);
    } else if (float64 && how->term == TERM_CANBERRA) {
        /* Rounding two values changes their term, which is at most 1, by at most 2^-23. */
        score += 0x1p-22 * how->total_weight;
    }
    if (sums_powers(stage->kind)) {
        return power_scale(score, width);
    }
    if (sums_ratio(stage->kind)) {
        return ratio_scale(how, score, width, float64);
    }
    if (stage->kind == FILTER_ENTROPY) {
        /* The distance is a metric, and below that of the roots, so their rounding adds to it. */
        return direct_limit(stage, 2 * (score + 0x1p-21) * (score + 0x1p-21));
    }
    return direct_limit(stage, how->term == TERM_UNEQUAL ? score * how->total_weight : score);
}

/* Converts a buffer's bound to its filter's limit. Padding and overflowed buffers admit no row. */
RULE void set_limit(const dense_stage *stage, int64_t buffer) {
    const candidates *held = &stage->held;
    const comparison *how = &held->how;
    bool product = stage->kind == FILTER_PRODUCT;
    if (buffer >= held->buffers || buffer_overflowed(held, buffer)) {
        stage->limits[buffer] = product ? INFINITY : -1;
        return;
    }
    /* Raise the score above all that round to it, and add the pair function's own error. */
    double score = fmax((double)key_score(held->bounds[buffer]), -(double)FLT_MAX);
    score += fabs(score) * (0x1p-22 + 0x1p-50 * (double)stage->space.width) + 0x1p-149;
    if (!has_transform(how)) {
        stage->limits[buffer] = untransformed_limit(stage, buffer, score);
        return;
    }
    double size = stats_at(&held->queries, buffer_query(held, buffer)).size;
    double radius = transformed_radius(how, &stage->space, size, score);
    if (holds_float64(held) && ignores_shifts(how)) {
        radius = packed_distance(stage, buffer, radius);
    }
    double reach = radius + (transforms_to_sphere(how) ? 0x1p-22 : 0);
    stage->limits[buffer] =
        product ? product_limit(stage, buffer, radius) : direct_limit(stage, reach * reach);
}

RULE void emit_position(const dense_stage *stage, int64_t buffer, int64_t position) {
    if (buffer < stage->held.buffers && position < stage->end) {
        emit_candidate(&stage->held, buffer,
                       stage->order ? stage->order[position]
                                    : scattered_row(&stage->held.rows, stage->stride, position));
    }
}

/* Emits every row. The first stage uses it, since there is no bound to filter by yet. */
RULE void emit_unfiltered(const dense_stage *stage, int64_t item) {
    int64_t rows = stage->end - stage->begin;
    emit_position(stage, item / rows, stage->begin + item % rows);
}
