/* PCA's passes over the rows that do so little arithmetic that memory is their limit. Each sum has
 * a fixed order, so the bits do not depend on the number of threads. */
#include "cpu/pca/ops.h"

enum {
    /* So many columns' sums stay in the L1 cache. Most rows are then read in one run. */
    SUMMED_COLUMNS = 1024,
    /* A thin product is split into up to MOST_PARTS parts of at least PART_ROWS rows. */
    MOST_PARTS = 64,
    PART_ROWS = 128,
    /* The rows that a thin product takes at once, so that it reads the block less often. */
    GROUP_ROWS = 4,
    /* A sparse product prefetches the row of the block for the entry this far ahead. */
    PREFETCHED_ENTRIES = 48,
    SPARSE_TASK_ROWS = 64
};

/* Does what sum_column_part does, for adjacent columns of one part. */
VECTORISED static void sum_columns(const moments_job *job, int64_t part, int64_t first) {
    const csr_view dense = job->dense;
    int64_t count = min64(SUMMED_COLUMNS, job->cols - first);
    double shifts[SUMMED_COLUMNS];
    double sums[SUMMED_COLUMNS] = {0};
    double squares[SUMMED_COLUMNS] = {0};
    for (int64_t at = 0; at < count; at++) {
        shifts[at] = job->is_first ? real_at(&dense, first + at) : job->shifts[first + at];
    }
    int64_t end = min64(dense.rows, (part + 1) * MOMENT_PART_ROWS);
    for (int64_t row = part * MOMENT_PART_ROWS; row < end; row++) {
        int64_t start = row * job->cols + first;
        for (int64_t at = 0; at < count; at++) {
            double shifted =
                (dense.doubles ? dense.doubles[start + at] : dense.values[start + at]) - shifts[at];
            sums[at] += shifted;
            squares[at] += shifted * shifted;
        }
    }
    double *parts = job->parts + 2 * (part * job->cols + first);
    for (int64_t at = 0; at < count; at++) {
        parts[2 * at] = sums[at];
        parts[2 * at + 1] = squares[at];
    }
}

graph_status cpu_sum_column_part(graph_context *context, const moments_job *job, int64_t items) {
    int64_t spans = divide_up(job->cols, SUMMED_COLUMNS);
#pragma omp parallel for num_threads(context_threads(context, items *ROW_WORK))
    for (int64_t task = 0; task < items / job->cols * spans; task++) {
        sum_columns(job, task / spans, task % spans * SUMMED_COLUMNS);
    }
    return context_poll(context);
}

/* Adds rows from `first` to `end` to one part's `sums`. `centred` has room for a group of rows. */
VECTORISED static void add_thin_part(const thin_product *product, int64_t first, int64_t end,
                                     double *restrict centred, thin_row *restrict sums) {
    const csr_view dense = product->dense;
    const thin_row *block = (const thin_row *)product->block;
    const double *means = product->means;
    int64_t cols = dense.cols;
    memset(sums, 0, (size_t)cols * sizeof *sums);
    for (; first < end; first += GROUP_ROWS) {
        int64_t count = min64(GROUP_ROWS, end - first);
        for (int64_t row = 0; row < count; row++) {
            int64_t start = (first + row) * cols;
            for (int64_t col = 0; col < cols; col++) {
                centred[row * cols + col] =
                    (dense.doubles ? dense.doubles[start + col] : dense.values[start + col]) -
                    means[col];
            }
        }
        memset(centred + count * cols, 0, (size_t)((GROUP_ROWS - count) * cols) * sizeof *centred);
        thin_row scores[GROUP_ROWS] = {0};
        /* The next group is fetched while this one is multiplied. */
        int64_t next = min64(first + GROUP_ROWS, max64(0, dense.rows - GROUP_ROWS)) * cols;
        for (int64_t col = 0; col < cols; col++) {
            int64_t ahead = next + count * col;
            __builtin_prefetch(dense.doubles ? (const void *)&dense.doubles[ahead]
                                             : &dense.values[ahead]);
            for (int row = 0; row < GROUP_ROWS; row++) {
                scores[row] += centred[row * cols + col] * block[col];
            }
        }
        for (int64_t col = 0; col < cols; col++) {
            thin_row sum = sums[col];
            for (int row = 0; row < GROUP_ROWS; row++) {
                sum += centred[row * cols + col] * scores[row];
            }
            sums[col] = sum;
        }
    }
}

graph_status cpu_multiply_thin(scope *scratch, const thin_product *product) {
    graph_context *context = scratch->context;
    int64_t rows = product->dense.rows;
    int64_t cols = product->dense.cols;
    int64_t parts = min64(MOST_PARTS, divide_up(rows, PART_ROWS));
    int64_t own = cols * (THIN_WIDTH + GROUP_ROWS);
    double *work = NULL;
    TRY(NEW(scratch, &work, parts * own));
#pragma omp parallel for num_threads(context_threads(context, rows *cols)) schedule(dynamic)
    for (int64_t part = 0; part < parts; part++) {
        add_thin_part(product, rows * part / parts, rows * (part + 1) / parts,
                      work + part * own + cols * THIN_WIDTH, (thin_row *)(work + part * own));
    }
    for (int64_t part = 0; part < parts; part++) {
        for (int64_t at = 0; at < cols * THIN_WIDTH; at++) {
            product->out[at] += work[part * own + at];
        }
    }
    scope_free(scratch, work);
    return context_poll(context);
}

FOLDED_RULE void multiply_sparse_row(const shifted_csr *matrix, int64_t row, const double *dense,
                                     int64_t width, int64_t last_entry, double *restrict sums) {
    for (int64_t at = 0; at < width; at++) {
        sums[at] = 0;
    }
    for (int64_t entry = matrix->csr.offsets[row]; entry < matrix->csr.offsets[row + 1]; entry++) {
        int64_t ahead = min64(entry + PREFETCHED_ENTRIES, last_entry);
        __builtin_prefetch(dense + matrix->csr.indices[ahead] * width);
        double value = shifted_value(matrix, row, entry);
        const double *terms = dense + matrix->csr.indices[entry] * width;
        for (int64_t at = 0; at < width; at++) {
            sums[at] += value * terms[at];
        }
    }
}

/* Lanczos's width has a copy of the loop, in which the sums stay in registers. */
VECTORISED static void multiply_sparse_rows(const shifted_csr *given, int64_t first,
                                            const double *dense, int64_t width, double *out) {
    const shifted_csr matrix = *given;
    int64_t last_entry = matrix.csr.offsets[matrix.csr.rows] - 1;
    for (int64_t row = first; row < min64(matrix.csr.rows, first + SPARSE_TASK_ROWS); row++) {
        if (width == LANCZOS_BLOCK) {
            double sums[LANCZOS_BLOCK];
            multiply_sparse_row(&matrix, row, dense, LANCZOS_BLOCK, last_entry, sums);
            memcpy(out + row * LANCZOS_BLOCK, sums, sizeof sums);
        } else {
            multiply_sparse_row(&matrix, row, dense, width, last_entry, out + row * width);
        }
    }
}

graph_status cpu_multiply_sparse(graph_context *context, const shifted_csr *matrix,
                                 const double *dense, int64_t width, double *out) {
    int64_t rows = matrix->csr.rows;
    int64_t tasks = divide_up(rows, SPARSE_TASK_ROWS);
    int threads = context_threads(context, matrix->csr.entries + rows * width);
#pragma omp parallel for num_threads(threads) ROW_SCHEDULE(tasks, threads)
    for (int64_t task = 0; task < tasks; task++) {
        if (!context_cancelled(context)) {
            multiply_sparse_rows(matrix, task * SPARSE_TASK_ROWS, dense, width, out);
        }
    }
    return context_poll(context);
}
