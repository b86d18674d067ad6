/* The mean and variance of each column, by the two-pass algorithm. A sum of float64 values is
 * rounded, which would give a constant column a variance, so for those a pass in between corrects
 * the means.
 *
 * The rows are cut into strips. A column's non-zeros are summed in float64 within each strip, and
 * the strips' sums are then added in order. A strip's height depends only on the number of columns.
 * So the bits do not depend on how the columns are sliced among threads, on whether the matrix is
 * sparse, or on the chunks in which the rows arrive. */
#pragma once

#include "graph/preprocess/rules/prepare.h"

typedef enum moment_pass {
    PASS_MEANS,
    PASS_CORRECTIONS,
    PASS_VARIANCES
} moment_pass;

typedef struct column_part {
    double sum;
    int64_t non_zeros;
} column_part;

typedef struct column_sums_job {
    csr_view matrix;       /* the current chunk of rows */
    const double *factors; /* each row's factor; NULL means 1 */
    int64_t strip_rows;
    int64_t all_rows;
    int64_t rows_before; /* the rows of the first strip that came in earlier chunks */
    int64_t strips;      /* the last strip is not full, and continues in the next chunk */
    bool is_last;
    int64_t slice_cols;
    int64_t slices;
    column_part *parts;  /* a sum for each column of each strip */
    column_part *totals; /* the sum of the finished strips, for each column */
    double *means;
    double *variances;
    moment_pass pass;
} column_sums_job;

/* This height leaves at most about 8 partial sums for each row, however wide the matrix is. */
RULE int64_t rows_per_strip(int64_t cols) {
    return max64(256, cols / 8);
}

/* The first of a strip's rows in the current chunk, and so the end of the strip before. */
RULE int64_t strip_begin(const column_sums_job *job, int64_t strip) {
    return min64(job->matrix.rows, max64(0, strip * job->strip_rows - job->rows_before));
}

RULE double row_factor(const column_sums_job *job, int64_t row) {
    return job->factors ? job->factors[row] : 1;
}

RULE void add_to_strip(const column_sums_job *job, int64_t strip, int64_t col, double factor,
                       double value) {
    if (value != 0) {
        column_part *part = &job->parts[strip * job->matrix.cols + col];
        double deviation = factor * value - (job->pass == PASS_MEANS ? 0 : job->means[col]);
        part->sum += job->pass == PASS_VARIANCES ? deviation * deviation : deviation;
        part->non_zeros++;
    }
}

/* Sums one slice of the columns over one strip. No other item writes those sums. */
RULE void sum_slice(const column_sums_job *job, int64_t item) {
    const csr_view *matrix = &job->matrix;
    int64_t strip = item / job->slices;
    int64_t first_col = item % job->slices * job->slice_cols;
    int64_t end_col = min64(matrix->cols, first_col + job->slice_cols);
    int64_t end_row = strip_begin(job, strip + 1);
    for (int64_t row = strip_begin(job, strip); row < end_row; row++) {
        int64_t begin = prepare_row_begin(matrix, row);
        int64_t end = prepare_row_begin(matrix, row + 1);
        double factor = row_factor(job, row);
        int64_t entry =
            matrix->offsets ? csr_lower_bound(matrix, row, first_col) : begin + first_col;
        for (; entry < end && entry_column(matrix, begin, entry) < end_col; entry++) {
            add_to_strip(job, strip, entry_column(matrix, begin, entry), factor,
                         real_at(matrix, entry));
        }
    }
}

/* Adds the finished strips to a column's total. After the last chunk, it also accounts for the
 * zeros and writes the result of the pass. */
RULE void reduce_column(const column_sums_job *job, int64_t col) {
    column_part total = job->totals[col];
    for (int64_t strip = 0; strip < job->strips - !job->is_last; strip++) {
        total.sum += job->parts[strip * job->matrix.cols + col].sum;
        total.non_zeros += job->parts[strip * job->matrix.cols + col].non_zeros;
    }
    job->totals[col] = total;
    if (!job->is_last) {
        return;
    }
    int64_t rows = job->all_rows;
    double zeros = (double)(rows - total.non_zeros);
    if (job->pass == PASS_MEANS) {
        job->means[col] = total.sum / (double)max64(rows, 1);
    } else if (job->pass == PASS_CORRECTIONS) {
        job->means[col] += (total.sum - zeros * job->means[col]) / (double)max64(rows, 1);
    } else {
        double mean = job->means[col];
        job->variances[col] = (total.sum + zeros * mean * mean) / (double)max64(rows - 1, 1);
    }
}
