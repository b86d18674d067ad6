/* The steps that prepare a matrix's values. A row's sums are taken in float64 in the order of the
 * columns, so sparse and dense forms of a matrix give the same values. */
#pragma once

#include "graph/runtime/rules/atomic.h"
#include "graph/runtime/rules/elementary.h"
#include "graph/sparse/rules/precision.h"
#include "graph/sparse/rules/sparse.h"

#include <math.h>

typedef struct prepare_job {
    csr_view matrix;      /* packed dense rows, if it has no offsets */
    int32_t *occurrences; /* for each column, the training rows in which it is not 0 */
    int64_t training_rows;
    double *weights; /* each column's weight; NULL means 1 */
    csr_view out;    /* has the matrix's form, and may be the matrix itself */
} prepare_job;

RULE void write_value(const csr_view *out, int64_t entry, double value) {
    if (out->doubles) {
        out->doubles[entry] = value;
    } else {
        out->values[entry] = (float)value;
    }
}

RULE int64_t prepare_row_begin(const csr_view *matrix, int64_t row) {
    return matrix->offsets ? matrix->offsets[row] : row * matrix->cols;
}

/* `begin` is the first entry of the row that holds `entry`. */
RULE int64_t entry_column(const csr_view *matrix, int64_t begin, int64_t entry) {
    return matrix->offsets ? matrix->indices[entry] : entry - begin;
}

/* The column of an entry, or -1 if its value is 0. */
RULE int64_t occurring_column(const csr_view *matrix, int64_t entry) {
    if (real_at(matrix, entry) == 0) {
        return -1;
    }
    return matrix->offsets ? matrix->indices[entry] : entry % matrix->cols;
}

/* The smoothed inverse document frequency, as in scikit-learn. */
RULE void weigh_column(const prepare_job *job, int64_t col) {
    job->weights[col] =
        rule_log((double)(job->training_rows + 1) / (job->occurrences[col] + 1.0)) + 1;
}

RULE double weighted_value(const prepare_job *job, int64_t begin, int64_t entry) {
    int64_t col = entry_column(&job->matrix, begin, entry);
    return (job->weights ? job->weights[col] : 1) * real_at(&job->matrix, entry);
}

/* Weights a row and scales it to unit length. If float32 holds the row exactly, the result is
 * rounded to float32, so that it does not depend on whether other rows need float64. */
RULE void normalize_row(const prepare_job *job, int64_t row) {
    int64_t begin = prepare_row_begin(&job->matrix, row);
    int64_t end = prepare_row_begin(&job->matrix, row + 1);
    double squares = 0;
    bool needs_float64 = false;
    for (int64_t entry = begin; entry < end; entry++) {
        double value = weighted_value(job, begin, entry);
        squares += value * value;
        needs_float64 |= job->matrix.doubles && !fits_float32(job->matrix.doubles[entry]);
    }
    double length = squares > 0 ? sqrt(squares) : 1;
    for (int64_t entry = begin; entry < end; entry++) {
        double value = weighted_value(job, begin, entry) / length;
        write_value(&job->out, entry, needs_float64 ? value : (float)value);
    }
}

RULE void binarize_entry(const prepare_job *job, int64_t entry) {
    job->out.values[entry] = real_at(&job->matrix, entry) != 0 ? 1.0F : 0.0F;
}

typedef struct standardize_job {
    csr_view matrix; /* as in prepare_job */
    const double *means;
    const double *variances;
    csr_view out; /* may be the matrix itself */
} standardize_job;

RULE double divide_by_deviation(const standardize_job *job, int64_t col, double value) {
    return job->variances[col] > 0 ? value / sqrt(job->variances[col]) : 0;
}

/* Writes one element of the dense `out`. For a sparse matrix it writes the z-score of 0, and
 * standardize_row then overwrites the stored entries. */
RULE void standardize_element(const standardize_job *job, int64_t at) {
    int64_t col = at % job->matrix.cols;
    double value = job->matrix.offsets ? 0 : real_at(&job->matrix, at);
    write_value(&job->out, at, divide_by_deviation(job, col, value - job->means[col]));
}

RULE void standardize_row(const standardize_job *job, int64_t row) {
    const csr_view *matrix = &job->matrix;
    for (int64_t entry = matrix->offsets[row]; entry < matrix->offsets[row + 1]; entry++) {
        int64_t col = matrix->indices[entry];
        write_value(
            &job->out, row * matrix->cols + col,
            divide_by_deviation(job, col, value_at(matrix->values, entry) - job->means[col]));
    }
}

/* Divides by the column's deviation without centring, so that a sparse matrix stays sparse. */
RULE void scale_entry(const standardize_job *job, int64_t entry) {
    job->out.values[entry] = (float)divide_by_deviation(job, job->matrix.indices[entry],
                                                        value_at(job->matrix.values, entry));
}

typedef struct counts_survey {
    int64_t empty_rows;
    int64_t rows_from_negative; /* rows minus the first row with a negative value, or 0 if none */
} counts_survey;

typedef struct counts_job {
    csr_view matrix; /* as in prepare_job */
    double *factors; /* each row's total, until find_row_factor makes it the row's factor */
    uint64_t *keys;  /* the totals' bits, which sort as they do */
    counts_survey *survey;
    const int32_t *labels;      /* if not NULL, a row with a negative label counts as empty */
    double target;              /* the total that rows are scaled to */
    const int32_t *new_columns; /* each column's index in `out`, or -1; NULL keeps all */
    csr_view out; /* has the matrix's form; may be the matrix if all columns are kept */
} counts_job;

RULE void total_row(const counts_job *job, int64_t row) {
    bool is_left_out = job->labels && job->labels[row] < 0;
    int64_t end = prepare_row_begin(&job->matrix, is_left_out ? row : row + 1);
    double total = 0;
    bool negative = false;
    for (int64_t entry = prepare_row_begin(&job->matrix, row); entry < end; entry++) {
        double value = real_at(&job->matrix, entry);
        total += value;
        negative = negative || value < 0;
    }
    job->factors[row] = total;
    memcpy(&job->keys[row], &total, sizeof total);
    if (negative) {
        atomic_max64(&job->survey->rows_from_negative, job->matrix.rows - row);
    } else if (total == 0) {
        atomic_add64(&job->survey->empty_rows, 1);
    }
}

RULE void find_row_factor(const counts_job *job, int64_t row) {
    job->factors[row] = job->factors[row] > 0 ? job->target / job->factors[row] : 0;
}

/* Counts the entries that a sparse row keeps, into the place of its end offset in `out`. */
RULE void count_kept(const counts_job *job, int64_t row) {
    int64_t kept = 0;
    for (int64_t entry = job->matrix.offsets[row]; entry < job->matrix.offsets[row + 1]; entry++) {
        kept += !job->new_columns || job->new_columns[job->matrix.indices[entry]] >= 0;
    }
    job->out.offsets[row + 1] = kept;
}

RULE void log_scale_row(const counts_job *job, int64_t row) {
    int64_t begin = prepare_row_begin(&job->matrix, row);
    int64_t end = prepare_row_begin(&job->matrix, row + 1);
    int64_t at = prepare_row_begin(&job->out, row);
    for (int64_t entry = begin; entry < end; entry++) {
        int64_t col = entry_column(&job->matrix, begin, entry);
        int64_t new_col = job->new_columns ? job->new_columns[col] : col;
        if (new_col < 0) {
            continue;
        }
        if (job->out.offsets) {
            job->out.indices[at] = (int32_t)new_col;
        }
        double count = real_at(&job->matrix, entry);
        job->out.values[at++] = count > 0 ? (float)rule_log1p(job->factors[row] * count) : 0;
    }
}
