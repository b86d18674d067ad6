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

/* The number of teams in a group of blocks, and this team's index among them. */
template <int LANES>
DEVICE int64_t team_count(block_group group) {
    return (int64_t)group.blocks * (blockDim.x / team_size<LANES>());
}

template <int LANES>
DEVICE int64_t team_index(block_group group) {
    return LANES == WHOLE_BLOCK
               ? group.block
               : ((int64_t)group.block * blockDim.x + threadIdx.x) / TEAM_LANES<LANES>;
}

/* Calls visit(item, valid) for each item. A team past the end still calls it, with `valid`
 * false. */
template <int LANES, typename Visit>
DEVICE void for_each_team_item(int64_t count, Visit visit, block_group group = whole_grid()) {
    for (int64_t item = team_index<LANES>(group); item - lane() / TEAM_LANES<LANES> < count;
         item += team_count<LANES>(group)) {
        visit(item, item < count);
    }
}

/* The same, but each lane of a team gets another of the team's items. In a whole block, all warps
 * get the same ones. */
template <int LANES, typename Visit>
DEVICE void for_each_lane_item(int64_t count, Visit visit, block_group group) {
    constexpr int WIDTH = TEAM_LANES<LANES>;
    int64_t teams = team_count<LANES>(group);
    for (int64_t first = team_index<LANES>(group); first - lane() / WIDTH < count;
         first += teams * WIDTH) {
        int64_t item = first + lane() % WIDTH * teams;
        visit(item, item < count);
    }
}

/* A bit for each lane of a team, which is set if the condition holds there in any team of the
 * warp. */
template <int WIDTH>
DEVICE uint32_t lanes_where(bool condition) {
    uint32_t lanes = __ballot_sync(ALL_LANES, condition);
    for (int half = WARP_THREADS / 2; half >= WIDTH; half /= 2) {
        lanes = (lanes | lanes >> half) & ((1U << half) - 1);
    }
    return lanes;
}

/* The value that one lane of the team has. */
template <int WIDTH, typename T>
DEVICE T from_lane(const T &value, int source) {
    uint32_t words[sizeof(T) / sizeof(uint32_t)];
    memcpy(words, &value, sizeof words);
#pragma unroll
    for (uint32_t &word : words) {
        word = __shfl_sync(ALL_LANES, word, source, WIDTH);
    }
    T copy;
    memcpy(&copy, words, sizeof words);
    return copy;
}

/* Gives lane i of every warp the value of the last lane of warp i, or `neutral` if there is none.
 * The block must pass another barrier before it exchanges values of the same type again. */
template <typename T>
DEVICE T exchange_between_warps(T value, T neutral) {
    __shared__ T values[MAX_BLOCK_THREADS / WARP_THREADS];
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

/* The exclusive prefix sum over the team. It is a barrier too. */
template <int LANES>
DEVICE int team_sum_before(int value) {
    int through = warp_prefix_sum<TEAM_LANES<LANES>>(value);
    if constexpr (LANES == WHOLE_BLOCK) {
        int of_warp = exchange_between_warps(through, 0);
        through += warp_sum(lane() < threadIdx.x / WARP_THREADS ? of_warp : 0);
    } else {
        __syncwarp();
    }
    return through - value;
}

template <int WIDTH>
DEVICE uint32_t lanes_max(uint32_t value) {
    for (int half = WIDTH / 2; half > 0; half /= 2) {
        value = max(value, __shfl_xor_sync(ALL_LANES, value, half));
    }
    return value;
}

#if __CUDA_ARCH__ >= 800
template <>
inline __device__ uint32_t lanes_max<WARP_THREADS>(uint32_t value) {
    return __reduce_max_sync(ALL_LANES, value);
}
#endif

/* The best choice of WIDTH lanes, in the order of choice_better. That is the order of three words:
 * the halves of the score, and the label's hash. No lane's label ties with staying, since each has
 * compared the two. Most often all choose to stay, and no reduction is needed. */
template <int WIDTH>
DEVICE choice warp_best(choice mine, uint32_t salt) {
    if (__all_sync(ALL_LANES, mine.label == STAY)) {
        return mine;
    }
    int64_t bits = __double_as_longlong(mine.score);
    uint64_t ordered = bits < 0 ? ~bits : bits ^ INT64_MIN;
    const uint32_t words[] = {(uint32_t)(ordered >> 32), (uint32_t)ordered,
                              ~mix32((uint32_t)mine.label, ~salt)};
    bool leads = true;
#pragma unroll
    for (uint32_t word : words) {
        leads &= word == lanes_max<WIDTH>(leads ? word : 0);
    }
    uint32_t leaders = __ballot_sync(ALL_LANES, leads) >> lane() / WIDTH * WIDTH;
    return from_lane<WIDTH>(mine, __ffs(leaders) - 1);
}

/* The best of the threads' choices. It is a barrier too. */
template <int LANES>
DEVICE choice team_best(choice best, uint32_t salt) {
    best = warp_best<TEAM_LANES<LANES>>(best, salt);
    if constexpr (LANES == WHOLE_BLOCK) {
        return warp_best<WARP_THREADS>(exchange_between_warps(best, best), salt);
    } else {
        __syncwarp();
        return best;
    }
}
