/* Keeps the smallest keys that a warp has seen in sorted order, by bitonic networks over its lanes.
 * Keys other than NO_KEY are distinct. All lanes of the warp call each function. */
#pragma once

#include "cuda/runtime/grid.cuh"
#include "graph/search/rules/candidates.h"

DEVICE uint32_t least_word(uint32_t word) {
#if __CUDA_ARCH__ >= 800
    return __reduce_min_sync(ALL_LANES, word);
#else
    for (int half = WARP_THREADS / 2; half > 0; half /= 2) {
        word = min(word, __shfl_xor_sync(ALL_LANES, word, half));
    }
    return word;
#endif
}

/* The lane that has the least key. */
DEVICE int lane_of_least(uint64_t key) {
    uint32_t high = (uint32_t)(key >> 32);
    uint32_t low = high == least_word(high) ? (uint32_t)key : UINT32_MAX;
    return lowest_bit(__ballot_sync(ALL_LANES, low == least_word(low)));
}

/* Compares with the lane at `lane() ^ flip`. The one whose `bit` is clear keeps the smaller key. */
DEVICE uint64_t exchange_keys(uint64_t key, int flip, int bit) {
    uint64_t other = __shfl_xor_sync(ALL_LANES, key, flip);
    return (other < key) == ((lane() & bit) == 0) ? other : key;
}

/* Sorts each run of `size` lanes, if it is bitonic. */
DEVICE uint64_t sort_bitonic(uint64_t key, int size) {
#pragma unroll
    for (int half = size / 2; half > 0; half /= 2) {
        key = exchange_keys(key, half, half);
    }
    return key;
}

DEVICE uint64_t sort_lanes(uint64_t key) {
#pragma unroll
    for (int size = 2; size <= WARP_THREADS; size *= 2) {
        key = sort_bitonic(exchange_keys(key, size - 1, size / 2), size / 2);
    }
    return key;
}

/* A sorted list in chunks of a key for each lane. The last chunk is in a register, and the others
 * are in the list's place among the results. Each lane touches only its own key of a chunk. */
struct sorted_keys {
    /* Inserting up to this many keys one by one takes fewer instructions than sorting them. */
    static constexpr int MOST_INSERTED = 10;

    uint64_t *keys;
    int stored; /* the keys before the last chunk */
    uint64_t last;

    __device__ void open(uint64_t *place, int length) {
        keys = place + lane();
        stored = (length - 1) / WARP_THREADS * WARP_THREADS;
        last = NO_KEY;
        for (int at = 0; at < stored; at += WARP_THREADS) {
            keys[at] = NO_KEY;
        }
    }

    __device__ void insert(uint64_t key, unsigned lanes) {
        for (; lanes != 0; lanes &= lanes - 1) {
            uint64_t added = __shfl_sync(ALL_LANES, key, lowest_bit(lanes));
            uint64_t before = __shfl_up_sync(ALL_LANES, last, 1);
            if (last > added) {
                last = lane() > 0 && before > added ? before : added;
            }
        }
    }

    /* Each chunk keeps the smaller half of itself and the new keys, and passes on the larger. */
    __device__ void merge(uint64_t key) {
        key = sort_lanes(key);
        for (int at = 0; at < stored; at += WARP_THREADS) {
            uint64_t held = keys[at];
            uint64_t mirrored = __shfl_xor_sync(ALL_LANES, key, WARP_THREADS - 1);
            if (__any_sync(ALL_LANES, mirrored < held)) {
                keys[at] = sort_bitonic(min(held, mirrored), WARP_THREADS);
                key = sort_bitonic(max(held, mirrored), WARP_THREADS);
            }
        }
        if (__all_sync(ALL_LANES, last == NO_KEY)) {
            last = key;
        } else {
            uint64_t mirrored = __shfl_xor_sync(ALL_LANES, key, WARP_THREADS - 1);
            last = sort_bitonic(min(last, mirrored), WARP_THREADS);
        }
    }

    /* Adds the keys of `lanes`. The other lanes have NO_KEY. */
    __device__ void add(uint64_t key, unsigned lanes) {
        if (stored == 0 && __popc(lanes) <= MOST_INSERTED) {
            insert(key, lanes);
        } else {
            merge(key);
        }
    }

    __device__ uint64_t worst(int length) const {
        return __shfl_sync(ALL_LANES, last, length - 1 - stored);
    }

    __device__ void close(int length) const {
        if (stored + lane() < length) {
            keys[stored] = last;
        }
    }
};
