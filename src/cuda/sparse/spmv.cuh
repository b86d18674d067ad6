/* The product of a sparse matrix and a vector on the GPU. graph/sparse/rules/spmv.h says what it
 * does.
 *
 * A warp takes 32 adjacent rows, whose entries are adjacent too. It reads them a window at a time,
 * whatever rows they are in, and takes the prefix sums of their terms. Each lane's row then gains
 * the difference of two of those. The tiles within a hub's row were summed by an earlier kernel. */
#pragma once

#include "cuda/runtime/grid.cuh"
#include "cuda/sparse/spmv.h"

constexpr int LANE_ENTRIES = 4;
constexpr int WINDOW_ENTRIES = LANE_ENTRIES * WARP_THREADS;

/* The columns of the four entries from `first`, which exists. They are read once, so they should
 * not displace the vector from the cache. */
DEVICE int4 load_columns(const csr_view &matrix, int64_t first) {
    const int32_t *cols = matrix.indices + first;
    int64_t left = matrix.entries - first;
    if (left >= LANE_ENTRIES) {
        return __ldcs((const int4 *)cols);
    }
    return {cols[0], cols[min64(1, left - 1)], cols[left - 1], 0};
}

/* The terms of the four entries from `first`, a multiple of 4, with 0 for those that are outside
 * the range from `begin` to before `end`. */
DEVICE void load_terms(const spmv &product, int64_t first, int begin, int end,
                       int64_t (&terms)[LANE_ENTRIES]) {
    int4 loaded = end > 0 ? load_columns(product.matrix, first) : int4{};
    const int32_t cols[LANE_ENTRIES] = {loaded.x, loaded.y, loaded.z, loaded.w};
#pragma unroll
    for (int at = 0; at < LANE_ENTRIES; at++) {
        terms[at] = at >= begin && at < end ? product.vector[cols[at]] : 0;
    }
    if (product.matrix.doubles) {
#pragma unroll
        for (int at = 0; at < LANE_ENTRIES; at++) {
            terms[at] = at >= begin && at < end
                            ? spmv_weigh(terms[at], __ldcs(product.matrix.doubles + first + at))
                            : 0;
        }
    }
}

/* Sums the warp's entries from `begin` to before `end`, and gives each lane the part that lies in
 * its row. Positions are counted from the first window. */
DEVICE int64_t sum_range(const spmv &product, int64_t begin, int64_t end, int64_t row_begin,
                         int64_t row_end) {
    int64_t *prefixes = (int64_t *)shared_words + threadIdx.x / WARP_THREADS * WINDOW_ENTRIES;
    int64_t base = begin & ~(int64_t)(LANE_ENTRIES - 1);
    int length = (int)(end - base);
    int low = (int)(min64(max64(row_begin, base), end) - base);
    int high = (int)(min64(max64(row_end, base), end) - base);
    int64_t sum = 0;
    for (int window = 0; window < length; window += WINDOW_ENTRIES) {
        int first = window + lane() * LANE_ENTRIES;
        int64_t terms[LANE_ENTRIES];
        load_terms(product, base + first, (int)(begin - base) - first, length - first, terms);
        int64_t own = terms[0] + terms[1] + terms[2] + terms[3];
        int64_t prefix = warp_prefix_sum(own) - own;
#pragma unroll
        for (int at = 0; at < LANE_ENTRIES; at++) {
            prefix += terms[at];
            prefixes[at * WARP_THREADS + lane()] = prefix;
        }
        __syncwarp();
        auto sum_before = [&](int position) {
            int last = min(position - window, WINDOW_ENTRIES) - 1;
            return last < 0 ? 0
                            : prefixes[last % LANE_ENTRIES * WARP_THREADS + last / LANE_ENTRIES];
        };
        sum += sum_before(high) - sum_before(low);
        __syncwarp();
    }
    return sum;
}

/* Gives each lane the sum of its row, whose entries begin where those of the lane before end. */
DEVICE int64_t sum_adjacent_rows(const spmv &product, int64_t begin, int64_t end) {
    int64_t sum = 0;
    int64_t at = __shfl_sync(ALL_LANES, begin, 0);
    unsigned hubs = __ballot_sync(ALL_LANES, (uint64_t)(begin + SPMV_TILE - 1) / SPMV_TILE <
                                                 (uint64_t)end / SPMV_TILE);
    for (;; hubs &= hubs - 1) {
        int hub = hubs ? lowest_bit(hubs) : WARP_THREADS - 1;
        int64_t hub_end = __shfl_sync(ALL_LANES, end, hub);
        int64_t stop = hubs ? round_up(__shfl_sync(ALL_LANES, begin, hub), SPMV_TILE) : hub_end;
        sum += sum_range(product, at, stop, begin, end);
        if (!hubs) {
            return sum;
        }
        int64_t tiles = 0;
        for (int64_t tile = stop / SPMV_TILE + lane(); tile < hub_end / SPMV_TILE;
             tile += WARP_THREADS) {
            tiles += product.tile_sums[tile];
        }
        tiles = warp_sum(tiles);
        sum += lane() == hub ? tiles : 0;
        at = hub_end / SPMV_TILE * SPMV_TILE;
    }
}

#define SPMV_KERNEL(rule, job_type)                                                                \
    SHAPED_KERNEL(rule, rule##_args, 1, ANY_BLOCK, LANE_ENTRIES * sizeof(int64_t)) {               \
        const csr_view &matrix = args.rows.product.matrix;                                         \
        tally part = {};                                                                           \
        FOR_EACH_ITEM_IN_LOCKSTEP(row, matrix.rows) {                                              \
            int64_t sum =                                                                          \
                sum_adjacent_rows(args.rows.product, matrix.offsets[min64(row, matrix.rows)],      \
                                  matrix.offsets[min64(row + 1, matrix.rows)]);                    \
            if (row < matrix.rows) {                                                               \
                rule(&args.job, row, sum, &part);                                                  \
            }                                                                                      \
        }                                                                                          \
        publish_tally(args.rows.counters, part);                                                   \
    }
