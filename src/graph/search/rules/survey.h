/* Surveys float32 rows, to see whether dense ones are better searched as sparse, or the reverse. */
#pragma once

#include "graph/search/rules/pair.h"

enum {
    /* The exponents of float32's bits, plus this, are all positive. */
    EXPONENT_OFFSET = 256,
    /* Shared columns are counted in fixed point, in steps of the inverse of this. */
    SHARED_STEPS = 1 << 24
};

/* Each field starts at 0 and only rises. */
typedef struct survey_totals {
    int64_t most_entries; /* of one row; counting stops just above the job's limit */
    int64_t most_zeros;   /* of one row, if its counting did not stop */
    int64_t highest_bit;  /* EXPONENT_OFFSET plus the exponent of any value's highest bit */
    int64_t lowest_bit;   /* EXPONENT_OFFSET minus the exponent of any value's lowest set bit */
    int64_t shared;       /* the mean number of columns that a query shares with a row */
} survey_totals;

typedef struct survey_job {
    row_block block;
    int64_t entry_limit;
    survey_totals *totals;
    int64_t *counts; /* the entries of each column, which survey_row adds to unless it is NULL */
    /* For survey_column: those counts of both matrices, and the number of pairs. */
    int64_t *row_counts;
    int64_t *query_counts;
    double pairs;
} survey_job;

RULE void survey_row(const survey_job *job, int64_t at) {
    row_view row = row_at(&job->block, at);
    survey_totals own = {0, 0, 0, 0, 0};
    for (int64_t entry = 0; entry < row.count && own.most_entries <= job->entry_limit; entry++) {
        uint32_t bits = float_bits(value_at(row.values, entry)) & 0x7fffffffU;
        if (bits == 0) {
            continue;
        }
        int64_t exponent = max64(1, bits >> 23) - 127;
        own.most_entries++;
        own.highest_bit = max64(own.highest_bit, EXPONENT_OFFSET + exponent);
        own.lowest_bit =
            max64(own.lowest_bit, EXPONENT_OFFSET - (exponent - 23 + lowest_bit(bits | 1U << 23)));
        if (job->counts) {
            atomic_add64(&job->counts[column_at(&row, entry)], 1);
        }
    }
    atomic_max64(&job->totals->most_entries, own.most_entries);
    atomic_max64(&job->totals->most_zeros, job->block.cols - own.most_entries);
    atomic_max64(&job->totals->highest_bit, own.highest_bit);
    atomic_max64(&job->totals->lowest_bit, own.lowest_bit);
}

RULE void survey_column(const survey_job *job, int64_t col) {
    double share = (double)job->row_counts[col] * (double)job->query_counts[col] / job->pairs;
    atomic_add64(&job->totals->shared, (int64_t)(share * SHARED_STEPS));
}

typedef struct spread_job {
    csr_view sparse;
    float *dense; /* all 0 at first */
    int lanes;
} spread_job;

RULE void spread_row(const spread_job *job, int64_t item) {
    const csr_view *sparse = &job->sparse;
    int64_t row = item / job->lanes;
    for (int64_t entry = sparse->offsets[row] + item % job->lanes; entry < sparse->offsets[row + 1];
         entry += job->lanes) {
        job->dense[row * sparse->cols + sparse->indices[entry]] = value_at(sparse->values, entry);
    }
}
