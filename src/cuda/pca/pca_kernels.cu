/* Products of sparse rows that repeat exactly. A Gram matrix is summed in 64-bit fixed point, with
 * each column scaled to a length just below 2^31: no sum can overflow, and order does not matter.
 */
#include "cuda/pca/pca_kernels.h"

#include "cuda/runtime/grid.cuh"

/* A thread a cell of the result, so that adjacent lanes read adjacent values of a dense row. */
KERNEL(multiply_sparse, sparse_product_args) {
    const csr_view &rows = args.matrix.csr;
    FOR_EACH_ITEM(cell, rows.rows * args.width) {
        int64_t row = cell / args.width;
        const double *column = args.dense + cell % args.width;
        int64_t end = rows.offsets[row + 1];
        double sum = 0;
#pragma unroll 8
        for (int64_t entry = rows.offsets[row]; entry < end; entry++) {
            sum +=
                shifted_value(&args.matrix, row, entry) * column[rows.indices[entry] * args.width];
        }
        args.out[cell] = sum;
    }
}

SHAPED_KERNEL(scale_gram_columns, sparse_gram_args, WARP_THREADS, ANY_BLOCK, 0) {
    const csr_view &columns = args.transpose.csr;
    FOR_EACH_WARP_ITEM(col, columns.rows) {
        int64_t end = columns.offsets[col + 1];
        double square = 0;
        for (int64_t entry = columns.offsets[col] + lane(); entry < end; entry += WARP_THREADS) {
            double value = shifted_value(&args.transpose, col, entry);
            square += value * value;
        }
        square = warp_sum(square);
        if (lane() == 0) {
            args.scales[col] = square > 0 ? ldexp(1.0, 30 - ilogb(sqrt(square))) : 1.0;
        }
    }
}

DEVICE double scaled_value(const sparse_gram_args &args, int64_t row, int64_t entry) {
    return shifted_value(&args.matrix, row, entry) * args.scales[args.matrix.csr.indices[entry]];
}

/* A warp a row. Each lane holds one entry, and meets it with all from there on. */
SHAPED_KERNEL(add_gram_pairs, sparse_gram_args, WARP_THREADS, ANY_BLOCK, 0) {
    const csr_view &rows = args.matrix.csr;
    int64_t *sums = (int64_t *)args.gram;
    FOR_EACH_WARP_ITEM(row, rows.rows) {
        int64_t end = rows.offsets[row + 1];
        for (int64_t own = rows.offsets[row] + lane(); own < end; own += WARP_THREADS) {
            double value = scaled_value(args, row, own);
            int64_t col = rows.indices[own];
            for (int64_t other = own - lane(); other < end; other++) {
                if (other >= own) {
                    atomic_add64(&sums[rows.indices[other] * rows.cols + col],
                                 llrint(value * scaled_value(args, row, other)));
                }
            }
        }
    }
}

KERNEL(unscale_gram, sparse_gram_args) {
    int64_t order = args.matrix.csr.cols;
    FOR_EACH_ITEM(cell, order * order) {
        double sum = (double)__double_as_longlong(args.gram[cell]);
        args.gram[cell] = sum / (args.scales[cell / order] * args.scales[cell % order]);
    }
}
