/* PCA's steps, and deterministic products of sparse matrices. A Gram matrix is summed in 64-bit
 * fixed point, so the order of the atomic additions does not matter. Each column is first scaled to
 * a norm just below 2^31, so no sum can overflow. */
#include "cuda/pca/kernels.h"
#include "cuda/runtime/grid.cuh"

PCA_STEPS(STEP_KERNEL)

SHAPED_KERNEL(sum_sparse_column, moments_job, WARP_THREADS, ANY_BLOCK, 0) {
    FOR_EACH_WARP_ITEM(col, args.cols) {
        column_sums own = sum_column_entries(&args, col, lane(), WARP_THREADS);
        column_sums all = {own.shift, warp_sum(own.sum), warp_sum(own.square)};
        if (lane() == 0) {
            keep_column_sums(&args, col, all);
        }
    }
}

/* One thread computes each element, so adjacent lanes read adjacent values of a dense row. */
KERNEL(multiply_sparse, sparse_product_args) {
    const csr_view &rows = args.matrix.csr;
    FOR_EACH_ITEM(at, rows.rows * args.width) {
        int64_t row = at / args.width;
        const double *column = args.dense + at % args.width;
        int64_t end = rows.offsets[row + 1];
        double sum = 0;
#pragma unroll 8
        for (int64_t entry = rows.offsets[row]; entry < end; entry++) {
            sum +=
                shifted_value(&args.matrix, row, entry) * column[rows.indices[entry] * args.width];
        }
        args.out[at] = sum;
    }
}

/* A product of one column has too few elements for that, so a warp computes each. */
SHAPED_KERNEL(multiply_sparse_vector, sparse_product_args, WARP_THREADS, ANY_BLOCK, 0) {
    const csr_view &rows = args.matrix.csr;
    FOR_EACH_WARP_ITEM(row, rows.rows) {
        int64_t end = rows.offsets[row + 1];
        double sum = 0;
#pragma unroll 8
        for (int64_t entry = rows.offsets[row] + lane(); entry < end; entry += WARP_THREADS) {
            sum += shifted_value(&args.matrix, row, entry) * args.dense[rows.indices[entry]];
        }
        sum = warp_sum(sum);
        if (lane() == 0) {
            args.out[row] = sum;
        }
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

/* One warp takes each row. A lane multiplies its entry by itself and by every later entry. All
 * lanes start the inner loop at the warp's first entry, so that they read the same address. */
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
    FOR_EACH_ITEM(at, order * order) {
        double sum = (double)__double_as_longlong(args.gram[at]);
        args.gram[at] = sum / (args.scales[at / order] * args.scales[at % order]);
    }
}
