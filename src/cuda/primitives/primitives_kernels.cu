/* Gathers, scatters and sums by label on the GPU. */
#include "cuda/primitives/kernels.h"
#include "cuda/runtime/grid.cuh"

KERNEL(gather, gather_args) {
    FOR_EACH_ITEM(at, args.count) {
        args.out[at] = args.table ? args.table[args.keys[at]] : (int32_t)at;
    }
}

KERNEL(scatter, scatter_args) {
    FOR_EACH_ITEM(at, args.count) {
        args.table[args.keys[at]] = args.values[at];
    }
}

/* The last lane of each run of lanes with the same label gets the run's sum, and the others 0. */
DEVICE int64_t sum_runs(int32_t label, int64_t amount) {
    bool ends = __shfl_down_sync(ALL_LANES, label, 1) != label || lane() == WARP_THREADS - 1;
    unsigned ends_below = __ballot_sync(ALL_LANES, ends) & ((1U << lane()) - 1);
    int64_t through = warp_prefix_sum(amount);
    int64_t before = __shfl_sync(ALL_LANES, through, WARP_THREADS - 1 - __clz(ends_below));
    return ends ? through - (ends_below ? before : 0) : 0;
}

/* Global atomics on a few frequent labels would contend. So each block sums in shared memory for
 * the first labels that it sees, which very probably include the frequent ones. */
KERNEL(sum_by_label, sum_by_label_args) {
    constexpr int CACHE_BITS = 9;
    constexpr int32_t FREE = -1;
    __shared__ int32_t cached_labels[1 << CACHE_BITS];
    __shared__ int64_t cached_sums[1 << CACHE_BITS];
    for (int slot = threadIdx.x; slot < 1 << CACHE_BITS; slot += blockDim.x) {
        cached_labels[slot] = FREE;
        cached_sums[slot] = 0;
    }
    __syncthreads();
    FOR_EACH_ITEM_IN_LOCKSTEP(vertex, args.vertices) {
        bool valid = vertex < args.vertices;
        int32_t label = valid ? args.labels[vertex] : FREE;
        int64_t amount = sum_runs(label, valid && args.amounts ? args.amounts[vertex] : valid);
        if (amount == 0) {
            continue;
        }
        uint32_t slot = (uint32_t)label * 0x9e3779b1U >> (32 - CACHE_BITS);
        int32_t holder = atomicCAS(&cached_labels[slot], FREE, label);
        if (holder == FREE || holder == label) {
            uint32_t *halves = (uint32_t *)&cached_sums[slot];
            atomic_add_halves(&halves[0], &halves[1], amount);
        } else {
            atomic_add64(&args.sums[label], amount);
        }
    }
    __syncthreads();
    for (int slot = threadIdx.x; slot < 1 << CACHE_BITS; slot += blockDim.x) {
        if (cached_labels[slot] != FREE) {
            atomic_add64(&args.sums[cached_labels[slot]], cached_sums[slot]);
        }
    }
}
