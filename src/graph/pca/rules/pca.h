/* The steps of PCA that lie between its matrix products. Each sum is taken by one item, in float64
 * and in a fixed order. */
#ifndef GRAPH_SRC_PCA_RULES_PCA_H
#define GRAPH_SRC_PCA_RULES_PCA_H

#include "graph/sparse/rules/sparse.h"

#include <math.h>

enum {
    MOMENT_PART_ROWS = 64
};

/* A column is summed about one of its own values, its origin. So a constant one has exactly that
 * mean and no variance, and one far from 0 loses nothing. */
typedef struct moments_job {
    int64_t all_rows;
    int64_t cols;
    csr_view dense; /* some of the rows */
    bool is_first;
    double *parts;    /* a sum and a sum of squares for each column of each part of those rows */
    csr_view columns; /* or the transpose of sparse rows */
    double *origins;  /* of a sparse column that lacks an entry, 0 */
    double *sums;     /* and at last, the mean less the origin */
    double *squares;  /* and at last, about the mean */
    double *means;
} moments_job;

RULE void sum_column_part(const moments_job *job, int64_t item) {
    int64_t col = item % job->cols;
    int64_t first = item / job->cols * MOMENT_PART_ROWS;
    int64_t end = min64(job->dense.rows, first + MOMENT_PART_ROWS);
    double origin = job->is_first ? real_at(&job->dense, col) : job->origins[col];
    double sum = 0;
    double square = 0;
    for (int64_t row = first; row < end; row++) {
        double gap = real_at(&job->dense, row * job->cols + col) - origin;
        sum += gap;
        square += gap * gap;
    }
    job->parts[2 * item] = sum;
    job->parts[2 * item + 1] = square;
}

RULE void add_column_parts(const moments_job *job, int64_t col) {
    double sum = job->is_first ? 0 : job->sums[col];
    double square = job->is_first ? 0 : job->squares[col];
    int64_t end = divide_up(job->dense.rows, MOMENT_PART_ROWS) * job->cols;
    for (int64_t item = col; item < end; item += job->cols) {
        sum += job->parts[2 * item];
        square += job->parts[2 * item + 1];
    }
    job->sums[col] = sum;
    job->squares[col] = square;
    if (job->is_first) {
        job->origins[col] = real_at(&job->dense, col);
    }
}

RULE void sum_sparse_column(const moments_job *job, int64_t col) {
    int64_t begin = job->columns.offsets[col];
    int64_t end = job->columns.offsets[col + 1];
    double origin = end - begin == job->all_rows ? value_at(job->columns.values, begin) : 0;
    double sum = 0;
    double square = 0;
    for (int64_t entry = begin; entry < end; entry++) {
        double gap = value_at(job->columns.values, entry) - origin;
        sum += gap;
        square += gap * gap;
    }
    job->origins[col] = origin;
    job->sums[col] = sum;
    job->squares[col] = square;
}

RULE void finish_moments(const moments_job *job, int64_t col) {
    double rest = job->sums[col] / (double)job->all_rows;
    job->squares[col] = fmax(0.0, job->squares[col] - rest * job->sums[col]);
    job->sums[col] = rest;
    job->means[col] = job->origins[col] + rest;
}

/* Sparse rows whose stored values count less their row's or their column's origin. */
typedef struct shifted_csr {
    csr_view csr;
    const double *row_origins; /* may be NULL, as may the next */
    const double *col_origins;
} shifted_csr;

RULE double shifted_value(const shifted_csr *matrix, int64_t row, int64_t entry) {
    double value = value_at(matrix->csr.values, entry);
    if (matrix->col_origins) {
        return value - matrix->col_origins[matrix->csr.indices[entry]];
    }
    return matrix->row_origins ? value - matrix->row_origins[row] : value;
}

/* Packed values less their columns' means, times `scale`, go to `out`: row after row, in float16,
 * float32 or float64. */
typedef struct centring_job {
    csr_view dense;
    const double *means;
    double scale;
    int64_t lanes; /* items a row */
    graph_array out;
} centring_job;

/* The nearest float16 of a value within its range. The product moves the exponent. */
RULE uint16_t float16_bits(float value) {
    uint32_t bits = float_bits(fabsf(value) * float_from_bits(15U << 23));
    uint32_t rounded = (bits + 0xfffU + (bits >> 13 & 1U)) >> 13;
    return (uint16_t)(rounded | (float_bits(value) >> 16 & 0x8000U));
}

FOLDED_RULE void centre_row_as(bool float64, const centring_job *job, int64_t item) {
    int64_t row = item / job->lanes;
    int64_t start = row * job->out.row_stride;
    for (int64_t col = item % job->lanes; col < job->out.cols; col += job->lanes) {
        int64_t at = row * job->out.cols + col;
        double given = float64 ? job->dense.doubles[at] : job->dense.values[at];
        double value = (given - job->means[col]) * job->scale;
        if (job->out.type == GRAPH_FLOAT64) {
            ((double *)job->out.data)[start + col] = value;
        } else if (job->out.type == GRAPH_FLOAT32) {
            ((float *)job->out.data)[start + col] = (float)value;
        } else {
            ((uint16_t *)job->out.data)[start + col] = float16_bits((float)value);
        }
    }
}

RULE void centre_row(const centring_job *job, int64_t item) {
    job->dense.doubles ? centre_row_as(true, job, item) : centre_row_as(false, job, item);
}

/* Fills a symmetric matrix from its lower triangle, or from that of `draft` times `scale`. */
typedef struct mirror_job {
    double *cells;
    int64_t order;
    const float *draft; /* may be NULL */
    int64_t draft_stride;
    double scale;
} mirror_job;

RULE void mirror_cell(const mirror_job *job, int64_t cell) {
    int64_t row = cell / job->order;
    int64_t col = cell % job->order;
    if (job->draft) {
        int64_t lower = max64(row, col) * job->draft_stride + min64(row, col);
        job->cells[cell] = job->draft[lower] * job->scale;
    } else if (col > row) {
        job->cells[cell] = job->cells[col * job->order + row];
    }
}

enum {
    BLEND_TERMS = 3
};

/* `out` may be one of the terms. Those that are NULL count as 0. */
typedef struct blend_job {
    double *out;
    const double *terms[BLEND_TERMS];
    double weights[BLEND_TERMS];
    double constant;
} blend_job;

/* Uniform from -1 to 1. */
RULE void draw_cell(const blend_job *job, int64_t cell) {
    job->out[cell] = (double)(mix64((uint64_t)cell) >> 32) / 2147483648.0 - 1;
}

RULE void blend_cell(const blend_job *job, int64_t cell) {
    double sum = job->constant;
    for (int term = 0; term < BLEND_TERMS; term++) {
        sum += job->terms[term] ? job->weights[term] * job->terms[term][cell] : 0;
    }
    job->out[cell] = sum;
}

typedef struct residual_job {
    const double *vectors;
    const double *images;
    const double *negated_values;
    int64_t width;
    double *out;
} residual_job;

RULE void find_residual(const residual_job *job, int64_t cell) {
    job->out[cell] =
        job->images[cell] + job->negated_values[cell % job->width] * job->vectors[cell];
}

/* Turns the first columns of `vectors` into the rows of `axes`. */
typedef struct axes_job {
    graph_array vectors;
    const double *squares; /* 0 for a constant feature */
    int64_t rank;          /* the axes that have any variance */
    double *signs;
    double *axes;
} axes_job;

RULE double raw_loading(const axes_job *job, int64_t axis, int64_t feature) {
    double value = ((const double *)job->vectors.data)[feature * job->vectors.row_stride + axis];
    return axis < job->rank && job->squares[feature] == 0 ? 0 : value;
}

/* Of loadings that only rounding tells apart, the first counts as the largest. */
RULE void orient_axis(const axes_job *job, int64_t axis) {
    double largest = 0;
    for (int64_t feature = 0; feature < job->vectors.rows; feature++) {
        double loading = raw_loading(job, axis, feature);
        largest = fabs(loading) > fabs(largest) * (1 + 1e-9) ? loading : largest;
    }
    job->signs[axis] = largest < 0 ? -1 : 1;
}

RULE void write_loading(const axes_job *job, int64_t cell) {
    int64_t axis = cell / job->vectors.rows;
    job->axes[cell] = job->signs[axis] * raw_loading(job, axis, cell % job->vectors.rows) + 0.0;
}

typedef struct rounding_job {
    const double *scores;
    const double *scales; /* one a component */
    int64_t components;
    float *out;
} rounding_job;

RULE void round_score(const rounding_job *job, int64_t cell) {
    job->out[cell] = (float)(job->scores[cell] * job->scales[cell % job->components]) + 0.0F;
}

#endif
