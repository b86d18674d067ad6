/* The steps that measure cells and copy those that are kept. Sums are taken in float64, in the
 * order of the columns. */
#pragma once

#include "graph/preprocess/rules/prepare.h"

typedef struct cell_measures {
    double counts;
    double mito_counts;
    double same_gene_pairs; /* the ordered pairs of its counts that are of one gene */
    int32_t genes;
    bool has_negative;
} cell_measures;

typedef struct cells_job {
    csr_view matrix;        /* as in prepare_job */
    const int32_t *is_mito; /* for each column */
    cell_measures *measures;
    const int32_t *kept; /* for each row of `out`, its row in the matrix */
    csr_view out;        /* has the matrix's form */
} cells_job;

RULE void measure_cell(const cells_job *job, int64_t row) {
    int64_t begin = prepare_row_begin(&job->matrix, row);
    int64_t end = prepare_row_begin(&job->matrix, row + 1);
    cell_measures cell = {0, 0, 0, 0, false};
    for (int64_t entry = begin; entry < end; entry++) {
        double count = real_at(&job->matrix, entry);
        cell.counts += count;
        cell.mito_counts += job->is_mito[entry_column(&job->matrix, begin, entry)] ? count : 0;
        cell.same_gene_pairs += count * (count - 1);
        cell.genes += count > 0;
        cell.has_negative = cell.has_negative || count < 0;
    }
    job->measures[row] = cell;
}

/* Puts the length of a sparse row in the place of its end offset in `out`. */
RULE void size_kept_cell(const cells_job *job, int64_t row) {
    const int64_t *offsets = job->matrix.offsets + job->kept[row];
    job->out.offsets[row + 1] = offsets[1] - offsets[0];
}

RULE void copy_kept_cell(const cells_job *job, int64_t row) {
    int64_t entry = prepare_row_begin(&job->matrix, job->kept[row]);
    int64_t end = prepare_row_begin(&job->out, row + 1);
    for (int64_t at = prepare_row_begin(&job->out, row); at < end; at++, entry++) {
        if (job->out.offsets) {
            job->out.indices[at] = job->matrix.indices[entry];
        }
        write_value(&job->out, at, real_at(&job->matrix, entry));
    }
}
