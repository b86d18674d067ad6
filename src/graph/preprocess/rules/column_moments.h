/* The mean and variance of each column, in two passes over the rows. A sum of float64 values is
 * rounded, which would give a constant column a variance, so a pass between corrects their means.
 *
 * A column's non-zeros are summed in float64 within a chunk of rows, and the chunks then in order.
 * A chunk's length depends on the number of columns alone, so neither the slices that share out the
 * columns, nor the matrix's form, nor the pieces in which the rows come change a bit. */
#ifndef GRAPH_SRC_PREPROCESS_RULES_PREPARE_COLUMNS_H
#define GRAPH_SRC_PREPROCESS_RULES_PREPARE_COLUMNS_H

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
    csr_view matrix;       /* as in prepare_job */
    const double *factors; /* of the rows; NULL: all 1 */
    int64_t chunk_rows;
    int64_t all_rows;
    int64_t rows_before; /* of the first chunk, which came in earlier pieces */
    int64_t chunks;      /* the last is not full, and goes on in the next piece */
    bool is_last;
    int64_t slice_cols;
    int64_t slices;
    column_part *parts;  /* chunks by columns */
    column_part *totals; /* of the chunks so far */
    double *means;
    double *variances;
    moment_pass pass;
} column_sums_job;

/* The parts then take about 8 to a row, however wide the matrix is. */
RULE int64_t summed_chunk_rows(int64_t cols) {
    return max64(256, cols / 8);
}

RULE void add_to_part(const column_sums_job *job, int64_t col, double value, column_part *part) {
    double deviation = job->pass == PASS_MEANS ? value : value - job->means[col];
    part->sum += job->pass == PASS_VARIANCES ? deviation * deviation : deviation;
    part->non_zeros++;
}

/* An item is one slice of one chunk, whose parts no other item touches. */
RULE void sum_slice(const column_sums_job *job, int64_t item) {
    const csr_view *matrix = &job->matrix;
    int64_t chunk = item / job->slices;
    int64_t first_col = item % job->slices * job->slice_cols;
    int64_t end_col = min64(matrix->cols, first_col + job->slice_cols);
    int64_t end_row = min64(matrix->rows, (chunk + 1) * job->chunk_rows - job->rows_before);
    for (int64_t row = max64(0, chunk * job->chunk_rows - job->rows_before); row < end_row; row++) {
        int64_t begin = prepare_row_begin(matrix, row);
        int64_t end = prepare_row_begin(matrix, row + 1);
        double factor = job->factors ? job->factors[row] : 1;
        int64_t entry =
            matrix->offsets ? csr_lower_bound(matrix, row, first_col) : begin + first_col;
        for (; entry < end && entry_column(matrix, begin, entry) < end_col; entry++) {
            int64_t col = entry_column(matrix, begin, entry);
            double value = real_at(matrix, entry);
            if (value != 0) {
                add_to_part(job, col, factor * value, &job->parts[chunk * matrix->cols + col]);
            }
        }
    }
}

RULE void fold_column(const column_sums_job *job, int64_t col) {
    column_part total = job->totals[col];
    for (int64_t chunk = 0; chunk < job->chunks - !job->is_last; chunk++) {
        total.sum += job->parts[chunk * job->matrix.cols + col].sum;
        total.non_zeros += job->parts[chunk * job->matrix.cols + col].non_zeros;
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

#endif
