/* Top-k selection on the GPU, by bisecting the keys' range until `top` keys are within a bound. */
#pragma once

#include "cuda/runtime/grid.cuh"
#include "graph/search/rules/candidates.h"

struct key_range {
    uint64_t low;
    uint64_t high;
    int count;
};

/* The smallest and largest of the keys up to `limit`, and their number. The whole warp calls it. */
DEVICE key_range range_of_keys(const uint64_t *keys, int64_t count, uint64_t limit) {
    key_range range = {NO_KEY, 0, 0};
    for (int64_t at = lane(); at < count; at += WARP_THREADS) {
        uint64_t key = keys[at];
        if (key <= limit) {
            range = {min(range.low, key), max(range.high, key), range.count + 1};
        }
    }
    for (int half = WARP_THREADS / 2; half > 0; half /= 2) {
        range.low = min(range.low, __shfl_xor_sync(ALL_LANES, range.low, half));
        range.high = max(range.high, __shfl_xor_sync(ALL_LANES, range.high, half));
    }
    range.count = warp_sum(range.count);
    return range;
}

/* Returns a bound with from `least` to `most` keys within it, or `range.high` if there are too few.
 * Keys must be distinct. It calls count_up_to(key) about log2(count) times, and at most 64. */
template <typename Count>
DEVICE uint64_t bisect_keys(key_range range, int64_t least, int64_t most, Count count_up_to) {
    while (range.count > most) {
        uint64_t middle = range.low + (range.high - range.low) / 2;
        int below = count_up_to(middle);
        range = below < least ? key_range{middle + 1, range.high, range.count}
                              : key_range{range.low, middle, below};
    }
    return range.high;
}

/* The largest of the `top` smallest keys, or NO_KEY if there are fewer. */
DEVICE uint64_t warp_select(const uint64_t *keys, int64_t count, int64_t top) {
    key_range all = range_of_keys(keys, count, NO_KEY - 1);
    if (top == 0 || all.count < top) {
        return NO_KEY;
    }
    uint64_t bound = bisect_keys(all, top, top, [&](uint64_t limit) {
        int below = 0;
        for (int64_t at = lane(); at < count; at += WARP_THREADS) {
            below += keys[at] <= limit;
        }
        return warp_sum(below);
    });
    return range_of_keys(keys, count, bound).high;
}

/* Moves the keys up to `bound` to the front, in order, and returns how many there are. */
DEVICE int64_t compact_keys(uint64_t *keys, int64_t filled, uint64_t bound) {
    int64_t kept = 0;
    for (int64_t at = lane(); at - lane() < filled; at += WARP_THREADS) {
        uint64_t key = at < filled ? keys[at] : NO_KEY;
        unsigned keeping = __ballot_sync(ALL_LANES, key <= bound);
        __syncwarp();
        if (key <= bound) {
            keys[kept + count_lanes_below(keeping)] = key;
        }
        kept += __popc(keeping);
    }
    return kept;
}
