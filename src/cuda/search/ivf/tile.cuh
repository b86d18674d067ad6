/* The product of many queries with a few wide rows, on tensor cores.
 *
 * A block copies a tile of packed rows into shared memory, with all of their columns. Each of its
 * warps then takes 32 queries at a time, and loads them straight into registers. So the warps never
 * wait for each other, and a query may lie anywhere.
 *
 * The rows are the instruction's first operand and the queries its second, whose two registers are
 * adjacent in a query's memory. A lane loads 8 adjacent columns of a query as one word, and gives
 * four to one instruction and four to the next. That permutes the columns, so the tile is permuted
 * in the same way as it is copied. */
#pragma once

#include "cuda/search/ivf/kernels.h"
#include "cuda/search/product.cuh"

/* An instruction takes 8 queries. A lane loads one of them, and gets sums for two. */
static constexpr int OCTETS = WARP_QUERIES / 8;
static constexpr int TILE_LANE_QUERIES = 2 * OCTETS;
static constexpr int WORD_COLUMNS = 8;
static constexpr int TILE_STEP_WORDS = TILE_STEP_COLUMNS / (4 * WORD_COLUMNS);

/* Eight warps leave each thread all the registers that it can address. */
#define TILE_KERNEL(name, args_type) SHAPED_KERNEL(name, args_type, WHOLE_BLOCK, 256, ALL_SHARED)

/* Copies `groups` groups of rows from `position`. The whole block calls it. A warp takes two of the
 * packed steps at a time, which hold the columns of one word of the queries. */
DEVICE void load_tile(const packed_rows &rows, int64_t position, int groups) {
    constexpr int MOST_GROUPS = LARGEST_TILE_ROWS / GROUP_ROWS;
    int steps = (int)(rows.width / STEP_COLUMNS);
    int pairs = (int)divide_up(rows.width, TILE_STEP_COLUMNS) * TILE_STEP_WORDS;
    const uint4 *from = lane_words(rows, position) - lane() + lane() / 4 * 4 + lane() % 2 * 2;
    __syncthreads();
    for (int pair = threadIdx.x / WARP_THREADS; pair < pairs; pair += blockDim.x / WARP_THREADS) {
        int step = 2 * pair + lane() % 4 / 2;
        uint4 words[2 * MOST_GROUPS];
#pragma unroll
        for (int at = 0; at < 2 * MOST_GROUPS; at++) {
            words[at] = at < 2 * groups && step < steps
                            ? __ldg(from + (at / 2 * steps + step) * WARP_THREADS + at % 2)
                            : uint4{};
        }
        uint4 *to = (uint4 *)shared_words + pair * groups * 2 * WARP_THREADS + lane();
#pragma unroll
        for (int at = 0; at < 2 * MOST_GROUPS; at++) {
            if (at < 2 * groups) {
                to[at * WARP_THREADS] = {words[at].x, words[at].z, words[at].y, words[at].w};
            }
        }
    }
    __syncthreads();
}

/* Which of the warp's queries one of a lane's is. */
DEVICE int query_in_warp(int query) {
    return query / 2 * 8 + lane() % 4 * 2 + query % 2;
}

/* A lane's part of a step of the warp's queries. */
struct query_step {
    uint4 words[TILE_STEP_WORDS][OCTETS];
};

/* A load that also brings the following columns into the L2 cache, where the GPU can. */
DEVICE uint4 load_word(const uint4 *from) {
#if __CUDA_ARCH__ >= 800
    uint4 word;
    asm volatile("ld.global.L2::256B.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(word.x), "=r"(word.y), "=r"(word.z), "=r"(word.w)
                 : "l"(from));
    return word;
#else
    return *from;
#endif
}

/* Reads the warp's queries, which are stored row-major. */
struct query_reader {
    const uint4 *firsts[OCTETS];
    int last_word;

    /* Each lane names one of the queries. */
    __device__ query_reader(const packed_rows &packed, int32_t buffer)
        : last_word((int)(packed.width / WORD_COLUMNS) - 1) {
#pragma unroll
        for (int octet = 0; octet < OCTETS; octet++) {
            int64_t own = __shfl_sync(ALL_LANES, buffer, 8 * octet + lane() / 4);
            firsts[octet] = (const uint4 *)((const __half *)packed.values + own * packed.width);
        }
    }

    /* Past the last column the tile has zeros, so any finite values will do. */
    __device__ void load(int step, query_step *out) const {
#pragma unroll
        for (int word = 0; word < TILE_STEP_WORDS; word++) {
            int at = min(4 * (step * TILE_STEP_WORDS + word) + lane() % 4, last_word);
#pragma unroll
            for (int octet = 0; octet < OCTETS; octet++) {
                out->words[word][octet] = load_word(firsts[octet] + at);
            }
        }
    }
};

/* Where a warp's groups of rows lie among those of the tile. */
struct tile_part {
    int first_group;
    int all_groups;
};

/* A lane's sums, for its 8 queries and for two rows of each group. */
template <int GROUPS>
struct tile_products {
    float4 parts[GROUPS][OCTETS];

    /* Calls visit(row in the tile, sum) for each of the lane's rows. */
    template <typename Visit>
    __device__ void for_each_row(int query, Visit visit) const {
#pragma unroll
        for (int group = 0; group < GROUPS; group++) {
            float4 part = parts[group][query / 2];
            visit(group * GROUP_ROWS + row_in_group(lane() / 4, 0), query % 2 ? part.y : part.x);
            visit(group * GROUP_ROWS + row_in_group(lane() / 4, 1), query % 2 ? part.w : part.z);
        }
    }

    __device__ void add_step(const query_step &queries, tile_part part, int step) {
        const uint4 *rows =
            (const uint4 *)shared_words + lane() +
            (step * TILE_STEP_WORDS * part.all_groups + part.first_group) * 2 * WARP_THREADS;
#pragma unroll
        for (int half = 0; half < 2 * TILE_STEP_WORDS; half++) {
#pragma unroll
            for (int group = 0; group < GROUPS; group++) {
                uint4 fragment =
                    rows[((half / 2 * part.all_groups + group) * 2 + half % 2) * WARP_THREADS];
#pragma unroll
                for (int octet = 0; octet < OCTETS; octet++) {
                    uint4 word = queries.words[half / 2][octet];
                    parts[group][octet] =
                        multiply_add(fragment, half % 2 ? word.z : word.x,
                                     half % 2 ? word.w : word.y, parts[group][octet]);
                }
            }
        }
    }

    /* Multiplies the queries by the block's tile. One step is loaded while another is multiplied.
     */
    __device__ tile_products(const query_reader &queries, tile_part part, int64_t width) : parts{} {
        int steps = (int)divide_up(width, TILE_STEP_COLUMNS);
        query_step next;
        queries.load(0, &next);
#pragma unroll 1
        for (int step = 0; step < steps; step++) {
            query_step current = next;
            queries.load(step + 1, &next);
            __syncwarp(); /* only for speed: it keeps the compiler from putting off the loads */
            add_step(current, part, step);
        }
    }

    /* Adds the rows' biases. A row of the tile below `begin` or from `end` on becomes absent. */
    __device__ void add_biases(const float *biases, int begin, int end) {
        auto bias = [&](int group, int half) {
            int row = group * GROUP_ROWS + row_in_group(lane() / 4, half);
            return row >= begin && row < end ? __ldg(biases + row) : ABSENT_BIAS;
        };
#pragma unroll
        for (int group = 0; group < GROUPS; group++) {
            float first = bias(group, 0);
            float second = bias(group, 1);
#pragma unroll
            for (float4 &part : parts[group]) {
                part = {part.x + first, part.y + first, part.z + second, part.w + second};
            }
        }
    }
};

/* Loads the tile of `rows` rows from `position`, which starts a group, and then has the warps call
 * Work::run<GROUPS>(first, part) for every WARP_QUERIES of `queries`. The whole block calls it. */
template <typename Work>
DEVICE void run_tile(const packed_rows &packed, int64_t position, int64_t rows, int64_t queries,
                     const Work &work) {
    static_assert(LARGEST_TILE_ROWS == 8 * GROUP_ROWS, "each even number of groups needs a case");
    int groups = (int)(round_up(rows, TILE_STEP_ROWS) / GROUP_ROWS);
    load_tile(packed, position, groups);
    static_assert(WARP_QUERIES == WARP_THREADS, "the loops count them as threads");
    /* Few queries would leave most warps idle, so then each warp takes only two of the groups. */
    int parts = groups / 2;
    if (parts == 1 || 2 * queries <= blockDim.x) {
        int items = (int)divide_up(queries, WARP_QUERIES) * parts;
        for (int item = threadIdx.x / WARP_THREADS; item < items;
             item += blockDim.x / WARP_THREADS) {
            work.template run<2>(item / parts * WARP_QUERIES, {item % parts * 2, groups});
        }
        return;
    }
    for (int first = threadIdx.x - lane(); first < queries; first += blockDim.x) {
        if (groups == 4) {
            work.template run<4>(first, {0, 4});
        } else if (groups == 6) {
            work.template run<6>(first, {0, 6});
        } else {
            work.template run<8>(first, {0, 8});
        }
    }
}
