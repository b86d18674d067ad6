/* The product of many queries with a few wide rows, on tensor cores.
 *
 * A block copies a tile of packed rows into shared memory, with all of their columns. Each of its
 * warps then takes 32 queries at a time, and loads them straight into registers. So the warps never
 * wait for each other, and a query may lie anywhere.
 *
 * The loop takes 32 columns at a time, of which a lane loads 8 adjacent ones as one word. It gives
 * the first four to one instruction and the others to the next. That permutes the columns, so the
 * tile is permuted in the same way as it is copied. */
#pragma once

#include "cuda/search/ivf/kernels.h"
#include "cuda/search/product.cuh"

#include <cuda_pipeline.h>

/* A lane has sums for four queries, and for four adjacent rows of each group. */
static constexpr int TILE_LANE_QUERIES = 4;

/* Eight warps leave each thread all the registers that it can address. */
#define TILE_KERNEL(name, args_type) SHAPED_KERNEL(name, args_type, WHOLE_BLOCK, 256, ALL_SHARED)

DEVICE int count_tile_steps(int64_t width) {
    return (int)divide_up(width, TILE_STEP_COLUMNS);
}

/* Copies `groups` groups of rows from `position`. The whole block calls it. */
DEVICE void load_tile(const packed_rows &rows, int64_t position, int groups) {
    int steps = (int)(rows.width / STEP_COLUMNS);
    const uint4 *from = lane_words(rows, position);
    uint4 *to = (uint4 *)shared_words + lane() % 2 * WARP_THREADS + lane() / 4 * 4 + lane() % 4 / 2;
    __syncthreads();
    for (int step = threadIdx.x / WARP_THREADS; step < steps + steps % 2;
         step += blockDim.x / WARP_THREADS) {
        for (int group = 0; group < groups; group++) {
            uint4 *word = to + (step / 2 * groups + group) * 2 * WARP_THREADS + step % 2 * 2;
            if (step < steps) {
                __pipeline_memcpy_async(word, from + (group * steps + step) * WARP_THREADS,
                                        sizeof(uint4));
            } else {
                *word = {};
            }
        }
    }
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
}

/* A lane's 8 columns of its four queries, in the order in which `Queries` loads them. */
struct query_words {
    uint4 words[TILE_LANE_QUERIES];
};

/* Queries that are stored row-major. */
struct scattered_queries {
    const uint4 *firsts[TILE_LANE_QUERIES];

    __device__ void point_at(int query, const packed_rows &packed, int64_t buffer) {
        firsts[query] =
            (const uint4 *)((const __half *)packed.values + buffer * packed.width) + lane() % 4;
    }

    __device__ uint4 load(int word, int step) const {
        return __ldg(firsts[word] + 4 * step);
    }

    __device__ static uint4 fragment(const query_words &loaded, int group, int half) {
        uint4 first = loaded.words[2 * group];
        uint4 second = loaded.words[2 * group + 1];
        return half == 0 ? query_word({first.x, first.y}, {second.x, second.y})
                         : query_word({first.z, first.w}, {second.z, second.w});
    }
};

/* Two consecutive groups of queries, which are packed as fragments. */
struct grouped_queries {
    const uint4 *firsts[2];

    __device__ grouped_queries(const packed_rows &packed, int64_t buffer) {
        int word = lane() % 4 / 2 * WARP_THREADS + lane() / 4 * 4 + lane() % 2 * 2;
        firsts[0] = lane_words(packed, buffer) - lane() + word;
        firsts[1] = lane_words(packed, buffer + GROUP_ROWS) - lane() + word;
    }

    __device__ uint4 load(int word, int step) const {
        return __ldg(firsts[word / 2] + step * 2 * WARP_THREADS + word % 2);
    }

    __device__ static uint4 fragment(const query_words &loaded, int group, int half) {
        return loaded.words[2 * group + half];
    }
};

template <int GROUPS>
struct tile_products {
    float4 parts[GROUPS][2][2]; /* by group of rows, group of queries, and pair of rows */

    __device__ float &at(int query, int group, int row) {
        float4 &part = parts[group][query / 2][row / 2];
        return query % 2 ? (row % 2 ? part.w : part.z) : (row % 2 ? part.y : part.x);
    }

    /* Calls visit(row in the tile, sum) for each of the lane's rows. */
    template <typename Visit>
    __device__ void for_each_row(int query, Visit visit) {
#pragma unroll
        for (int group = 0; group < GROUPS; group++) {
#pragma unroll
            for (int row = 0; row < 4; row++) {
                visit(group * GROUP_ROWS + lane() % 4 * 4 + row, at(query, group, row));
            }
        }
    }

    template <typename Queries>
    __device__ void add_step(const query_words &loaded, const uint4 *rows) {
#pragma unroll
        for (int half = 0; half < 2; half++) {
            uint4 queries[2] = {Queries::fragment(loaded, 0, half),
                                Queries::fragment(loaded, 1, half)};
#pragma unroll
            for (int group = 0; group < GROUPS; group++) {
                uint4 word = rows[(2 * group + half) * WARP_THREADS];
#pragma unroll
                for (int which = 0; which < 2; which++) {
                    float4(&sums)[2] = parts[group][which];
                    sums[0] = multiply_add(queries[which], word.x, word.y, sums[0]);
                    sums[1] = multiply_add(queries[which], word.z, word.w, sums[1]);
                }
            }
        }
    }

    /* Multiplies the queries by the block's tile. Their loads run AHEAD steps before their use. */
    template <typename Queries>
    __device__ tile_products(const Queries &queries, int64_t width) : parts{} {
        constexpr int AHEAD = 3;
        int steps = count_tile_steps(width);
        int own_steps = (int)divide_up(width - lane() % 4 * 8, TILE_STEP_COLUMNS);
        query_words ring[AHEAD];
        auto load = [&](query_words *loaded, int step) {
#pragma unroll
            for (int word = 0; word < TILE_LANE_QUERIES; word++) {
                loaded->words[word] = step < own_steps ? queries.load(word, step) : uint4{};
            }
        };
#pragma unroll
        for (int slot = 0; slot < AHEAD; slot++) {
            load(&ring[slot], slot);
        }
        const uint4 *rows = (const uint4 *)shared_words + lane();
#pragma unroll 1
        for (int first = 0; first < steps; first += AHEAD) {
#pragma unroll
            for (int slot = 0; slot < AHEAD; slot++) {
                if (first + slot < steps) {
                    add_step<Queries>(ring[slot],
                                      rows + (first + slot) * GROUPS * 2 * WARP_THREADS);
                    load(&ring[slot], first + slot + AHEAD);
                }
            }
        }
    }

    /* Adds the rows' biases. A row of the tile below `begin` or from `end` on becomes absent. */
    __device__ void add_biases(const float *biases, int begin, int end) {
#pragma unroll
        for (int group = 0; group < GROUPS; group++) {
            int first = group * GROUP_ROWS + lane() % 4 * 4;
            float4 word = __ldg((const float4 *)(biases + first));
            const float four[] = {word.x, word.y, word.z, word.w};
#pragma unroll
            for (int row = 0; row < 4; row++) {
                float bias = first + row >= begin && first + row < end ? four[row] : ABSENT_BIAS;
#pragma unroll
                for (int query = 0; query < TILE_LANE_QUERIES; query++) {
                    at(query, group, row) += bias;
                }
            }
        }
    }
};

/* Loads the tile of `rows` rows from `position`, which starts a group, and then has the warps call
 * Work::run<GROUPS>(first) for every WARP_QUERIES of `queries`. The whole block calls it. */
template <typename Work>
DEVICE void run_tile(const packed_rows &packed, int64_t position, int64_t rows, int64_t queries,
                     const Work &work) {
    static_assert(LARGEST_TILE_ROWS == 8 * GROUP_ROWS, "each even number of groups needs a case");
    int groups = (int)(round_up(rows, TILE_STEP_ROWS) / GROUP_ROWS);
    load_tile(packed, position, groups);
    for (int first = threadIdx.x - lane(); first < queries; first += blockDim.x) {
        static_assert(WARP_QUERIES == WARP_THREADS, "the loop counts them as threads");
        switch (groups) {
        case 2:
            work.template run<2>(first);
            break;
        case 4:
            work.template run<4>(first);
            break;
        case 6:
            work.template run<6>(first);
            break;
        default:
            work.template run<8>(first);
        }
    }
}
