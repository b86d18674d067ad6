/* The steps of PCA between its matrix products. Each sum is computed by one item, in float64 and in
 * a fixed order, so no result depends on the threads. */
#pragma once

#include "graph/sparse/rules/sparse.h"

#include <math.h>

enum {
    MOMENT_PART_ROWS = 64 /* the dense rows of one partial sum */
};

/* Column means and sums of squares, by the shifted-data algorithm: a column's first value, its
 * shift, is subtracted from each of its values. A constant column so gets an exact mean and no
 * variance, and a column far from 0 suffers no cancellation. */
typedef struct moments_job {
    int64_t all_rows;
    int64_t cols;
    csr_view dense;   /* the current panel of dense rows */
    bool is_first;    /* this panel begins with row 0 */
    double *parts;    /* a sum and a sum of squares for each column of each part of the panel */
    csr_view columns; /* for sparse rows, their transpose */
    double *shifts;   /* 0 for a sparse column that has an implicit zero */
    double *sums;     /* finish_moments turns each into the mean minus the shift */
    double *squares;  /* about the shift, and after finish_moments about the mean */
    double *means;
} moments_job;

RULE void sum_column_part(const moments_job *job, int64_t item) {
    int64_t col = item % job->cols;
    int64_t first = item / job->cols * MOMENT_PART_ROWS;
    int64_t end = min64(job->dense.rows, first + MOMENT_PART_ROWS);
    double shift = job->is_first ? real_at(&job->dense, col) : job->shifts[col];
    double sum = 0;
    double square = 0;
    for (int64_t row = first; row < end; row++) {
        double shifted = real_at(&job->dense, row * job->cols + col) - shift;
        sum += shifted;
        square += shifted * shifted;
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
        job->shifts[col] = real_at(&job->dense, col);
    }
}

typedef struct column_sums {
    double shift;
    double sum;
    double square;
} column_sums;

/* Sums one in `lanes` of a sparse column's entries, from its entry `lane` on. */
RULE column_sums sum_column_entries(const moments_job *job, int64_t col, int lane, int lanes) {
    int64_t begin = job->columns.offsets[col];
    int64_t end = job->columns.offsets[col + 1];
    double shift = end - begin == job->all_rows ? value_at(job->columns.values, begin) : 0;
    column_sums sums = {shift, 0, 0};
    for (int64_t entry = begin + lane; entry < end; entry += lanes) {
        double shifted = value_at(job->columns.values, entry) - shift;
        sums.sum += shifted;
        sums.square += shifted * shifted;
    }
    return sums;
}

RULE void keep_column_sums(const moments_job *job, int64_t col, column_sums sums) {
    job->shifts[col] = sums.shift;
    job->sums[col] = sums.sum;
    job->squares[col] = sums.square;
}

RULE void finish_moments(const moments_job *job, int64_t col) {
    double rest = job->sums[col] / (double)job->all_rows;
    job->squares[col] = fmax(0.0, job->squares[col] - rest * job->sums[col]);
    job->sums[col] = rest;
    job->means[col] = job->shifts[col] + rest;
}

/* A sparse matrix whose stored values are read minus a shift for their row or their column. */
typedef struct shifted_csr {
    csr_view csr;
    const double *row_shifts; /* either array of shifts may be NULL */
    const double *col_shifts;
} shifted_csr;

RULE double shifted_value(const shifted_csr *matrix, int64_t row, int64_t entry) {
    double value = value_at(matrix->csr.values, entry);
    if (matrix->col_shifts) {
        return value - matrix->col_shifts[matrix->csr.indices[entry]];
    }
    return matrix->row_shifts ? value - matrix->row_shifts[row] : value;
}

/* out = (dense - means) * scale. `out` is row-major, and float16, float32 or float64. */
typedef struct centring_job {
    csr_view dense;
    const double *means;
    double scale;
    int64_t lanes; /* the items that share a row */
    graph_array out;
} centring_job;

/* Rounds to the nearest float16, with ties to even. The value must be within float16's range.
 * Multiplying by 2^-112 changes the exponent's bias from float32's to float16's. */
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

/* Fills a symmetric matrix from its own lower triangle, or from that of `source` times `scale`. */
typedef struct mirror_job {
    double *elements;
    int64_t order;
    const float *source; /* may be NULL */
    int64_t source_stride;
    double scale;
} mirror_job;

RULE void mirror_element(const mirror_job *job, int64_t at) {
    int64_t row = at / job->order;
    int64_t col = at % job->order;
    if (job->source) {
        int64_t lower = max64(row, col) * job->source_stride + min64(row, col);
        job->elements[at] = job->source[lower] * job->scale;
    } else if (col > row) {
        job->elements[at] = job->elements[col * job->order + row];
    }
}

enum {
    COMBINED_TERMS = 3
};

/* A linear combination of matrices, plus a constant. A term may be `out` itself, or NULL. */
typedef struct combination_job {
    double *out;
    const double *terms[COMBINED_TERMS];
    double weights[COMBINED_TERMS];
    double constant;
} combination_job;

/* Writes a pseudo-random number that is uniform between -1 and 1, and depends only on `at`. */
RULE void randomize_element(const combination_job *job, int64_t at) {
    job->out[at] = (double)(mix64((uint64_t)at) >> 32) / 2147483648.0 - 1;
}

RULE void combine_elements(const combination_job *job, int64_t at) {
    double sum = job->constant;
    for (int term = 0; term < COMBINED_TERMS; term++) {
        sum += job->terms[term] ? job->weights[term] * job->terms[term][at] : 0;
    }
    job->out[at] = sum;
}

/* For an operator A, out = A * vectors - vectors * diag(eigenvalues). `images` is A * vectors. */
typedef struct residual_job {
    const double *vectors;
    const double *images;
    const double *negated_values;
    int64_t width;
    double *out;
} residual_job;

RULE void find_residual(const residual_job *job, int64_t at) {
    job->out[at] = job->images[at] + job->negated_values[at % job->width] * job->vectors[at];
}

/* Writes the columns of `vectors` as the rows of `axes`, each with its largest loading positive. */
typedef struct axes_job {
    graph_array vectors;
    const double *squares; /* 0 for a constant feature, whose loadings are then exactly 0 */
    int64_t rank;          /* how many of the axes have any variance */
    double *signs;
    double *axes;
} axes_job;

RULE double raw_loading(const axes_job *job, int64_t axis, int64_t feature) {
    double value = ((const double *)job->vectors.data)[feature * job->vectors.row_stride + axis];
    return axis < job->rank && job->squares[feature] == 0 ? 0 : value;
}

/* Chooses an axis's sign. Among loadings that are equal up to rounding, the first one decides. */
RULE void orient_axis(const axes_job *job, int64_t axis) {
    double largest = 0;
    for (int64_t feature = 0; feature < job->vectors.rows; feature++) {
        double loading = raw_loading(job, axis, feature);
        largest = fabs(loading) > fabs(largest) * (1 + 1e-9) ? loading : largest;
    }
    job->signs[axis] = largest < 0 ? -1 : 1;
}

/* Here and in round_score, adding 0 turns -0 into +0. */
RULE void write_loading(const axes_job *job, int64_t at) {
    int64_t axis = at / job->vectors.rows;
    job->axes[at] = job->signs[axis] * raw_loading(job, axis, at % job->vectors.rows) + 0.0;
}

typedef struct rounding_job {
    const double *scores;
    const double *scales; /* one for each component */
    int64_t components;
    float *out;
} rounding_job;

RULE void round_score(const rounding_job *job, int64_t at) {
    job->out[at] = (float)(job->scores[at] * job->scales[at % job->components]) + 0.0F;
}
