/* The kernels that prepare matrices. */
#include "cuda/preprocess/kernels.h"
#include "cuda/runtime/grid.cuh"

PREPROCESS_STEPS(STEP_KERNEL)

KERNEL(count_occurrences, prepare_job) {
    FOR_EACH_ITEM(entry, args.matrix.entries) {
        int64_t col = occurring_column(&args.matrix, entry);
        if (col >= 0) {
            atomicAdd(&args.occurrences[col], 1);
        }
    }
}

/* How far ahead of its row a block asks for entries, so that they are cached when it gets there. */
static constexpr int PREFETCHED_ENTRIES = 8192;

/* A block takes each strip. The entries of a row are in different columns, so its threads add them
 * at once, and the barrier keeps each column's additions in the order of the rows. */
SHAPED_KERNEL(sum_long_rows, column_sums_job, WHOLE_BLOCK, MAX_BLOCK_THREADS, 0) {
    const csr_view &rows = args.matrix;
    int64_t entries = rows.offsets[rows.rows];
    for (int64_t strip = blockIdx.x; strip < args.strips; strip += gridDim.x) {
        int64_t end_row = strip_begin(&args, strip + 1);
        for (int64_t row = strip_begin(&args, strip); row < end_row; row++) {
            double factor = row_factor(&args, row);
            int64_t begin = rows.offsets[row];
            int64_t end = rows.offsets[row + 1];
            int64_t ahead = begin + PREFETCHED_ENTRIES;
            int64_t count = min64(end - begin, entries - ahead);
            prefetch_values(rows.indices + ahead, count, threadIdx.x, blockDim.x);
            prefetch_values(rows.values ? rows.values + ahead : nullptr, count, threadIdx.x,
                            blockDim.x);
            for (int64_t entry = begin + threadIdx.x; entry < end; entry += blockDim.x) {
                add_to_strip(&args, strip, rows.indices[entry], factor, real_at(&rows, entry));
            }
            __syncthreads();
        }
    }
}
