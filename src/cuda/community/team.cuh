/* A team is the threads that share a row: LANES lanes of a warp, or for WHOLE_BLOCK a block. The
 * teams of a warp run in lockstep, so all its lanes must call any function that combines values. */
#pragma once

#include "cuda/community/kernels.h"
#include "cuda/runtime/grid.cuh"

template <int LANES>
static constexpr int TEAM_LANES = LANES == WHOLE_BLOCK ? WARP_THREADS : LANES;

template <int LANES>
DEVICE int team_size() {
    return LANES == WHOLE_BLOCK ? blockDim.x : LANES;
}

template <int LANES>
DEVICE int team_rank() {
    return LANES == WHOLE_BLOCK ? threadIdx.x : threadIdx.x % TEAM_LANES<LANES>;
}

template <int LANES>
DEVICE void team_sync() {
    if constexpr (LANES == WHOLE_BLOCK) {
        __syncthreads();
    } else {
        __syncwarp();
    }
}

/* True if the condition holds for a thread of this team, or of another team of the warp. */
template <int LANES>
DEVICE bool team_any(bool condition) {
    if constexpr (LANES == WHOLE_BLOCK) {
        return __syncthreads_or(condition);
    } else {
        return __any_sync(ALL_LANES, condition);
    }
}

/* The number of blocks that share a list, and this block's index among them. */
struct block_group {
    uint32_t block;
    uint32_t blocks;
};

DEVICE block_group whole_grid() {
    return {blockIdx.x, gridDim.x};
}

/* Whether this block gets any of `count` items. */
template <int LANES>
DEVICE bool block_has_items(int64_t count, block_group group = whole_grid()) {
    return (int64_t)group.block * (blockDim.x / team_size<LANES>()) < count;
}

/* Calls visit(item, valid) for each item. A team past the end still calls it, with `valid`
 * false. */
template <int LANES, typename Visit>
DEVICE void for_each_team_item(int64_t count, Visit visit, block_group group = whole_grid()) {
    constexpr int WIDTH = TEAM_LANES<LANES>;
    int64_t in_block = LANES == WHOLE_BLOCK ? 1 : blockDim.x / WIDTH;
    int64_t item = group.block * in_block + (LANES == WHOLE_BLOCK ? 0 : threadIdx.x / WIDTH);
    for (; item - lane() / WIDTH < count; item += group.blocks * in_block) {
        visit(item, item < count);
    }
}

/* Gives lane i of every warp the value of the last lane of warp i, or `neutral` if there is
 * none. */
template <typename T>
DEVICE T exchange_between_warps(T value, T neutral) {
    __shared__ T values[MAX_BLOCK_THREADS / WARP_THREADS];
    __syncthreads();
    if (lane() == WARP_THREADS - 1) {
        values[threadIdx.x / WARP_THREADS] = value;
    }
    __syncthreads();
    return lane() < blockDim.x / WARP_THREADS ? values[lane()] : neutral;
}

/* The sum over the team. It is also a barrier between the team's writes and its later reads. */
template <int LANES, typename T>
DEVICE T team_sum(T value) {
    value = warp_sum<TEAM_LANES<LANES>>(value);
    if constexpr (LANES == WHOLE_BLOCK) {
        return warp_sum(exchange_between_warps<T>(value, 0));
    } else {
        __syncwarp();
        return value;
    }
}

/* The exclusive prefix sum over the team. */
template <int LANES>
DEVICE int team_sum_before(int value) {
    int through = warp_prefix_sum<TEAM_LANES<LANES>>(value);
    if constexpr (LANES == WHOLE_BLOCK) {
        int of_warp = exchange_between_warps(through, 0);
        through += warp_sum(lane() < threadIdx.x / WARP_THREADS ? of_warp : 0);
    }
    return through - value;
}

template <int WIDTH>
DEVICE choice warp_best(choice best, uint32_t salt) {
    for (int half = WIDTH / 2; half > 0; half /= 2) {
        choice other = {__shfl_xor_sync(ALL_LANES, best.score, half),
                        __shfl_xor_sync(ALL_LANES, best.label, half)};
        best = choice_better(best, other, salt);
    }
    return best;
}

/* The best of the threads' choices. Most often all choose to stay, and no reduction is needed. */
template <int LANES>
DEVICE choice team_best(choice best, uint32_t salt) {
    if (!team_any<LANES>(best.label != STAY)) {
        return best;
    }
    best = warp_best<TEAM_LANES<LANES>>(best, salt);
    if constexpr (LANES == WHOLE_BLOCK) {
        best = warp_best<WARP_THREADS>(exchange_between_warps(best, best), salt);
    }
    return best;
}
