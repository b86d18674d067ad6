/* Prepares a matrix's values. A row's length is summed in float64, column by column, so sparse and
 * dense copies of a matrix give the same values. Dense float64 rows are read as they are. */
#ifndef GRAPH_SRC_PREPROCESS_RULES_PREPARE_H
#define GRAPH_SRC_PREPROCESS_RULES_PREPARE_H

#include "graph/runtime/rules/atomic.h"
#include "graph/sparse/rules/precision.h"
#include "graph/sparse/rules/sparse.h"

#include <math.h>

typedef struct prepare_job {
    csr_view matrix;      /* with no offsets and indices, packed dense rows */
    int32_t *occurrences; /* for each column, the rows of the corpus that have it */
    int64_t corpus_rows;
    double *weights; /* of the columns; NULL: all 1 */
    csr_view out;    /* of the matrix's form, and perhaps the matrix itself */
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

/* `begin` is that of the entry's row. */
RULE int64_t entry_column(const csr_view *matrix, int64_t begin, int64_t entry) {
    return matrix->offsets ? matrix->indices[entry] : entry - begin;
}

/* The column of an entry that counts as an occurrence, or -1. */
RULE int64_t occurring_column(const csr_view *matrix, int64_t entry) {
    if (real_at(matrix, entry) == 0) {
        return -1;
    }
    return matrix->offsets ? matrix->indices[entry] : entry % matrix->cols;
}

RULE void weigh_column(const prepare_job *job, int64_t col) {
    job->weights[col] = log((double)(job->corpus_rows + 1) / (job->occurrences[col] + 1.0)) + 1;
}

RULE double weighted_value(const prepare_job *job, int64_t begin, int64_t entry) {
    int64_t col = entry_column(&job->matrix, begin, entry);
    return (job->weights ? job->weights[col] : 1) * real_at(&job->matrix, entry);
}

/* A row that float32 holds gets float32 values, so that its result does not depend on the rows that
 * share its matrix. */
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

RULE double over_deviation(const standardize_job *job, int64_t col, double value) {
    return job->variances[col] > 0 ? value / sqrt(job->variances[col]) : 0;
}

/* `out` is dense. A sparse matrix's cells are all written as zeros, ahead of standardize_row. */
RULE void standardize_cell(const standardize_job *job, int64_t cell) {
    int64_t col = cell % job->matrix.cols;
    double value = job->matrix.offsets ? 0 : real_at(&job->matrix, cell);
    write_value(&job->out, cell, over_deviation(job, col, value - job->means[col]));
}

RULE void standardize_row(const standardize_job *job, int64_t row) {
    const csr_view *matrix = &job->matrix;
    for (int64_t entry = matrix->offsets[row]; entry < matrix->offsets[row + 1]; entry++) {
        int64_t col = matrix->indices[entry];
        write_value(&job->out, row * matrix->cols + col,
                    over_deviation(job, col, value_at(matrix->values, entry) - job->means[col]));
    }
}

/* Without the centring, so that a sparse matrix stays so. */
RULE void scale_entry(const standardize_job *job, int64_t entry) {
    job->out.values[entry] =
        (float)over_deviation(job, job->matrix.indices[entry], value_at(job->matrix.values, entry));
}

typedef struct counts_survey {
    int64_t empty_rows;
    int64_t rows_from_negative; /* from the first row with a negative value to the end */
} counts_survey;

typedef struct counts_job {
    csr_view matrix; /* as in prepare_job */
    double *factors; /* each row's total, until factor_row */
    uint64_t *keys;  /* the totals' bits, which sort as they do */
    counts_survey *survey;
    double target;         /* the total that rows are scaled to */
    const int32_t *places; /* each column's in `out`, in order, or -1; NULL: all stay */
    csr_view out;          /* of the matrix's form; with all columns, it may be the matrix */
} counts_job;

RULE void total_row(const counts_job *job, int64_t row) {
    int64_t end = prepare_row_begin(&job->matrix, row + 1);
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

RULE void factor_row(const counts_job *job, int64_t row) {
    job->factors[row] = job->factors[row] > 0 ? job->target / job->factors[row] : 0;
}

/* Of a sparse matrix: writes the row's length in `out` where its end will be. */
RULE void count_kept(const counts_job *job, int64_t row) {
    int64_t kept = 0;
    for (int64_t entry = job->matrix.offsets[row]; entry < job->matrix.offsets[row + 1]; entry++) {
        kept += !job->places || job->places[job->matrix.indices[entry]] >= 0;
    }
    job->out.offsets[row + 1] = kept;
}

RULE void log_row(const counts_job *job, int64_t row) {
    int64_t begin = prepare_row_begin(&job->matrix, row);
    int64_t end = prepare_row_begin(&job->matrix, row + 1);
    int64_t at = prepare_row_begin(&job->out, row);
    for (int64_t entry = begin; entry < end; entry++) {
        int64_t col = entry_column(&job->matrix, begin, entry);
        int64_t place = job->places ? job->places[col] : col;
        if (place < 0) {
            continue;
        }
        if (job->out.offsets) {
            job->out.indices[at] = (int32_t)place;
        }
        double count = real_at(&job->matrix, entry);
        job->out.values[at++] = count > 0 ? (float)log1p(job->factors[row] * count) : 0;
    }
}

#endif
