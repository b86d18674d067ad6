/* Checks and measures sparse matrices on the GPU. */
#include "cuda/sparse/csr_entries.cuh"
#include "cuda/sparse/kernels.h"

KERNEL(find_bad_index, probe_args) {
    find_first(args.result, args.matrix.entries, [&](int64_t at) {
        return args.matrix.indices[at] < 0 || args.matrix.indices[at] >= args.matrix.cols;
    });
}

KERNEL(find_bad_value, probe_args) {
    find_first(args.result, args.matrix.entries,
               [&](int64_t at) { return !float_is_finite(args.matrix.values[at]); });
}

KERNEL(find_bad_offset, probe_args) {
    find_first(args.result, args.matrix.rows + 1,
               [&](int64_t at) { return csr_offset_is_wrong(&args.matrix, at); });
}

KERNEL(find_noncanonical_row, probe_args) {
    const csr_view &matrix = args.matrix;
    int64_t first = NOWHERE;
    for_each_entry(matrix.offsets, matrix.rows, matrix.entries,
                   [&](int32_t row, int64_t entry, bool valid) {
                       if (valid && entry > matrix.offsets[row] &&
                           matrix.indices[entry - 1] >= matrix.indices[entry]) {
                           first = min64(first, row);
                       }
                   });
    publish_first(args.result, first);
}

KERNEL(survey_values, survey_args) {
    value_survey part = value_survey_empty();
    FOR_EACH_ITEM(entry, args.matrix.entries) {
        value_survey_add(&part, entry, args.matrix.values[entry]);
    }
    for (int half = WARP_THREADS / 2; half > 0; half /= 2) {
        part.largest = max(part.largest, __shfl_xor_sync(ALL_LANES, part.largest, half));
        part.finest_bit = min(part.finest_bit, __shfl_xor_sync(ALL_LANES, part.finest_bit, half));
    }
    if (lane() == 0) {
        atomicMax(&args.survey->largest, part.largest);
        atomicMin(&args.survey->finest_bit, part.finest_bit);
    }
    publish_sum(&args.survey->zeros, part.zeros);
    publish_first(&args.survey->first_negative, part.first_negative);
}

/* An entry's term in a sum that is 0 only for a symmetric matrix. An entry below the diagonal adds
 * 1. An entry above it subtracts 1 if its mirror image is equal, and else adds 1. */
DEVICE int64_t csr_asymmetry(const csr_view *matrix, int64_t row, int64_t entry) {
    int64_t col = matrix->indices[entry];
    if (col <= row) {
        return col < row;
    }
    int64_t mirror = csr_find(matrix, col, row);
    return mirror >= 0 && value_at(matrix->values, mirror) == value_at(matrix->values, entry) ? -1
                                                                                              : 1;
}

KERNEL(count_asymmetry, probe_args) {
    const csr_view &matrix = args.matrix;
    int64_t count = 0;
    for_each_entry(matrix.offsets, matrix.rows, matrix.entries,
                   [&](int32_t row, int64_t entry, bool valid) {
                       count += valid ? csr_asymmetry(&matrix, row, entry) : 0;
                   });
    publish_sum(args.result, count);
}

KERNEL(count_loops, probe_args) {
    int64_t count = 0;
    FOR_EACH_ITEM(row, args.matrix.rows) {
        count += csr_has_loop(&args.matrix, row);
    }
    publish_sum(args.result, count);
}

SHAPED_KERNEL(sum_rows, sum_rows_args, WARP_THREADS, ANY_BLOCK, 0) {
    static_assert((int)ROW_SUM_PARTS == (int)WARP_THREADS, "a lane sums one part");
    const csr_view &matrix = args.matrix;
    FOR_EACH_WARP_ITEM(row, matrix.rows) {
        int64_t count = 0;
        double sum = 0;
        int64_t end = matrix.offsets[row + 1];
        for (int64_t entry = matrix.offsets[row] + lane(); entry < end; entry += WARP_THREADS) {
            csr_add_degree(&matrix, row, entry, args.loops_twice, &count, &sum);
        }
        count = warp_sum(count);
        sum = warp_sum(sum);
        if (lane() == 0) {
            args.counts[row] = count;
            args.sums[row] = sum;
        }
    }
}

KERNEL(expand_rows, expand_args) {
    for_each_entry(args.matrix.offsets, args.matrix.rows, args.matrix.entries,
                   [&](int32_t row, int64_t entry, bool valid) {
                       if (valid) {
                           args.rows[entry] = row;
                       }
                   });
}
