/* The inner loop of the product filter, on tensor cores (mma.sync). It tests q.x - |x|^2 / 2
 * against each query's limit, which rules/dense_filter.h derives.
 *
 * Points are packed as float16 in the order of the instruction's fragments. A lane so loads its
 * part of 16 rows by 16 columns as one 16-byte word, and no operand passes through shared memory. A
 * warp holds a panel of 64 queries and streams a span of rows past them. The warps of a block
 * stream the same rows, so that all but the first find them in the cache.
 *
 * Each accumulator starts at minus its query's limit, and passes if it ends at |x|^2 / 2 or more.
 * That threshold is never negative, so floats can be compared by their bits as integers, and one
 * instruction takes the maximum of three. */
#pragma once

#include "cuda/runtime/grid.cuh"
#include "cuda/search/kernels.h"

#include <cuda_fp16.h>

static constexpr int PANEL_GROUPS = PANEL_ROWS / GROUP_ROWS;
static constexpr int LANE_QUERIES = 2 * PANEL_GROUPS;

/* A quad is four adjacent lanes. Each lane holds four adjacent columns of two rows of a group, one
 * from each half of the fragment. Rows are permuted so that the accumulators of lane `i` of a quad
 * belong to the four adjacent rows from 4 * i. */
DEVICE int row_in_group(int quad, int half) {
    return quad / 2 * 4 + 2 * half + quad % 2;
}

/* Interleaves a lane's columns of two queries into the instruction's A fragment. */
DEVICE uint4 query_word(uint2 first, uint2 second) {
    return {first.x, second.x, first.y, second.y};
}

/* Multiplies 16 queries by 8 rows over 16 columns. In the result, x and y belong to the first of
 * the lane's two queries, and z and w to the second. Before sm_80 it takes two instructions. */
DEVICE float4 multiply_add(uint4 queries, uint32_t low, uint32_t high, float4 sums) {
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
        "{%8, %9}, {%0, %1, %2, %3};"
        : "+f"(sums.x), "+f"(sums.y), "+f"(sums.z), "+f"(sums.w)
        : "r"(queries.x), "r"(queries.y), "r"(queries.z), "r"(queries.w), "r"(low), "r"(high));
#else
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%8}, "
        "{%0, %1, %2, %3};\n"
        "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%6, %7}, {%9}, "
        "{%0, %1, %2, %3};"
        : "+f"(sums.x), "+f"(sums.y), "+f"(sums.z), "+f"(sums.w)
        : "r"(queries.x), "r"(queries.y), "r"(queries.z), "r"(queries.w), "r"(low), "r"(high));
#endif
    return sums;
}

/* A lane's accumulators for a panel of queries and a group of rows. */
struct group_sums {
    float4 parts[PANEL_GROUPS][2];

    __device__ void start(const float4 (&starts)[PANEL_GROUPS]) {
#pragma unroll
        for (int group = 0; group < PANEL_GROUPS; group++) {
            parts[group][0] = parts[group][1] = starts[group];
        }
    }

    __device__ void add(const uint4 (&queries)[PANEL_GROUPS], uint4 rows) {
#pragma unroll
        for (int group = 0; group < PANEL_GROUPS; group++) {
            parts[group][0] = multiply_add(queries[group], rows.x, rows.y, parts[group][0]);
            parts[group][1] = multiply_add(queries[group], rows.z, rows.w, parts[group][1]);
        }
    }

    /* The bits of the accumulator for one of the lane's 8 queries and one of its 4 rows. */
    __device__ int bits(int query, int row) const {
        float4 part = parts[query / 2][row / 2];
        return __float_as_int(query % 2 ? (row % 2 ? part.w : part.z)
                                        : (row % 2 ? part.y : part.x));
    }
};

/* The index in its panel of one of a lane's 8 queries. */
DEVICE int query_in_panel(int quad, int query) {
    return query / 2 * GROUP_ROWS + row_in_group(quad, query % 2);
}

/* Emitting a candidate waits for an atomic, so a warp queues its hits until every lane has one. A
 * hit holds a bit for each of a lane's 8 queries, then the quad in 3 bits, then a bit that is set
 * if it comes from a second test, then the span's row. */
static constexpr int HITS_PER_LANE = 5;
static constexpr uint32_t SECOND_TEST = 1 << 11;
static constexpr int HIT_ROW_SHIFT = 12;

/* A warp's work: a panel of queries against `rows` packed rows from `begin`, which starts a group.
 * `Queries` gives each query's limit and packed words, and emits its candidates. It is given
 * PANEL_ROWS more than the query's index for a hit of a second test. */
template <typename Queries>
struct span {
    const dense_stage *stage;
    Queries queries;
    int64_t begin;
    int rows;
    int hits; /* how many are queued */
};

DEVICE uint32_t *hit_queue() {
    return shared_words + (threadIdx.x - lane()) * HITS_PER_LANE;
}

template <typename Queries>
static __device__ __noinline__ void emit_hits(span<Queries> work) {
    __syncwarp();
    for (int at = lane(); at < work.hits; at += WARP_THREADS) {
        uint32_t hit = hit_queue()[at];
        for (uint32_t queries = hit & 255; queries != 0; queries &= queries - 1) {
            int query = query_in_panel(hit >> 8 & 7, lowest_bit(queries));
            work.queries.emit(work.stage, hit & SECOND_TEST ? PANEL_ROWS + query : query,
                              work.begin + (hit >> HIT_ROW_SHIFT));
        }
    }
    __syncwarp();
}

template <typename Queries>
DEVICE void emit_if_full(span<Queries> *work) {
    if (work->hits >= WARP_THREADS) {
        emit_hits(*work);
        work->hits = 0;
    }
}

/* Queues a hit of one of the lane's four rows for the `queries` whose bits are set, if any are. */
template <typename Queries>
DEVICE void queue_hit(span<Queries> *work, int first, int row, uint32_t test, uint32_t queries) {
    unsigned hitting = __ballot_sync(ALL_LANES, queries != 0);
    if (queries != 0) {
        hit_queue()[work->hits + count_lanes_below(hitting)] =
            (first + lane() % 4 * 4 + row) << HIT_ROW_SHIFT | test | lane() / 4 << 8 | queries;
    }
    work->hits += __popc(hitting);
}

/* Tests a group's accumulators, and queues those that pass. `first` is the group's first row in the
 * span, and `biases` are -|x|^2 / 2 for the lane's four rows. */
template <typename Queries>
DEVICE void queue_hits(span<Queries> *work, const group_sums &sums, float4 biases, int first) {
    const int needed[4] = {__float_as_int(0 - biases.x), __float_as_int(0 - biases.y),
                           __float_as_int(0 - biases.z), __float_as_int(0 - biases.w)};
    bool passes[4];
#pragma unroll
    for (int row = 0; row < 4; row++) {
        int most = max(sums.bits(0, row), sums.bits(1, row));
#pragma unroll
        for (int query = 2; query < 8; query += 2) {
            most = __vimax3_s32(most, sums.bits(query, row), sums.bits(query + 1, row));
        }
        passes[row] = most >= needed[row];
    }
    if (!__any_sync(ALL_LANES, passes[0] | passes[1] | passes[2] | passes[3])) {
        return;
    }
#pragma unroll
    for (int row = 0; row < 4; row++) {
        unsigned hitting = __ballot_sync(ALL_LANES, passes[row]);
        if (passes[row]) {
            uint32_t hit = (first + lane() % 4 * 4 + row) << HIT_ROW_SHIFT | lane() / 4 << 8;
#pragma unroll
            for (int query = 0; query < 8; query++) {
                hit |= (sums.bits(query, row) >= needed[row]) << query;
            }
            hit_queue()[work->hits + count_lanes_below(hitting)] = hit;
        }
        work->hits += __popc(hitting);
    }
    emit_if_full(work);
}

/* The `Test` of a span whose products serve only its queries. mirror.cuh has the other. */
struct one_way_test {
    template <typename Span>
    __device__ explicit one_way_test(const Span &) {
    }

    static __device__ constexpr int groups_ahead(int steps) {
        return steps == 1 ? PANEL_GROUPS : MOST_RESIDENT_STEPS / steps;
    }

    /* Whatever the test needs of the lane's four rows, beside their biases. */
    template <typename Span>
    static __device__ float4 load(const Span &, int) {
        return {};
    }

    template <typename Span>
    __device__ void apply(Span *work, const group_sums &sums, float4 biases, float4,
                          int first) const {
        queue_hits(work, sums, biases, first);
    }
};

/* The lane's word of the first step of the group at `position`. */
DEVICE const uint4 *lane_words(const packed_rows &packed, int64_t position) {
    return (const uint4 *)((const __half *)packed.values + position * packed.width) + lane();
}

/* Reads a lane's words of a packed panel. Consecutive steps are WARP_THREADS words apart. */
struct panel_words {
    const uint4 *first;

    __device__ uint4 load(int group, int64_t group_words, int64_t word) const {
        return __ldg(first + group * group_words + word);
    }
};

template <typename Queries>
DEVICE const float4 *lane_biases(const span<Queries> &work) {
    return (const float4 *)(work.stage->rows.biases + work.begin) + lane() % 4;
}

/* Each thread of a block prefetches one sector this many rows ahead, so that no warp waits. */
static constexpr int PREFETCHED_ROWS = PANEL_ROWS;

/* Scans a span with the queries in registers. The loads are software-pipelined: as soon as a word
 * of the rows has been multiplied, its register is refilled from AHEAD groups further on. */
template <int STEPS, typename Test, typename Queries>
DEVICE void scan_narrow(span<Queries> *work, const float4 (&starts)[PANEL_GROUPS]) {
    constexpr int AHEAD = Test::groups_ahead(STEPS);
    auto query_words = work->queries.words(work->stage);
    const uint4 *row_words = lane_words(work->stage->rows, work->begin);
    const float4 *row_biases = lane_biases(*work);
    const __half *prefetched =
        (const __half *)(row_words - lane()) +
        (PREFETCHED_ROWS * STEPS + threadIdx.x % (AHEAD * GROUP_ROWS * STEPS)) * STEP_COLUMNS;
    uint4 queries[STEPS][PANEL_GROUPS];
    uint4 rows[AHEAD * STEPS];
    float4 biases[AHEAD];
    float4 extras[AHEAD];
    Test test(*work);
#pragma unroll
    for (int word = 0; word < PANEL_GROUPS * STEPS; word++) {
        queries[word % STEPS][word / STEPS] =
            query_words.load(word / STEPS, STEPS * WARP_THREADS, word % STEPS * WARP_THREADS);
    }
#pragma unroll
    for (int word = 0; word < AHEAD * STEPS; word++) {
        rows[word] = __ldg(row_words + word * WARP_THREADS);
        biases[word / STEPS] = __ldg(row_biases + word / STEPS * 4);
        extras[word / STEPS] = Test::load(*work, word / STEPS * GROUP_ROWS);
    }
    for (int first = 0; first < work->rows; first += AHEAD * GROUP_ROWS) {
        if (first + AHEAD * GROUP_ROWS < work->rows) {
            row_words += AHEAD * STEPS * WARP_THREADS;
            row_biases += AHEAD * 4;
        }
        if (first + PREFETCHED_ROWS < work->rows) {
            asm volatile("prefetch.global.L1 [%0];"
                         :
                         : "l"(prefetched + first * STEPS * STEP_COLUMNS));
        }
#pragma unroll
        for (int group = 0; group < AHEAD; group++) {
            group_sums sums;
            sums.start(starts);
#pragma unroll
            for (int word = group * STEPS; word < (group + 1) * STEPS; word++) {
                sums.add(queries[word % STEPS], rows[word]);
                rows[word] = __ldg(row_words + word * WARP_THREADS);
            }
            int row = first + group * GROUP_ROWS;
            test.apply(work, sums, biases[group], extras[group], row);
            biases[group] = __ldg(row_biases + group * 4);
            extras[group] =
                Test::load(*work, min(row + AHEAD * GROUP_ROWS, work->rows - GROUP_ROWS));
        }
    }
}

/* Multiplies a panel of queries by the panel of rows at `position`, loading both step by step. */
template <typename Words>
DEVICE void multiply_panels(const Words &query_words, const packed_rows &rows, int64_t position,
                            const float4 (&starts)[PANEL_GROUPS],
                            group_sums (&sums)[PANEL_GROUPS]) {
    int64_t group_words = rows.width / STEP_COLUMNS * WARP_THREADS;
    panel_words row_words = {lane_words(rows, position)};
#pragma unroll
    for (int group = 0; group < PANEL_GROUPS; group++) {
        sums[group].start(starts);
    }
#pragma unroll 1
    for (int64_t word = 0; word < group_words; word += WARP_THREADS) {
        uint4 queries[PANEL_GROUPS];
#pragma unroll
        for (int group = 0; group < PANEL_GROUPS; group++) {
            queries[group] = query_words.load(group, group_words, word);
        }
#pragma unroll
        for (int group = 0; group < PANEL_GROUPS; group++) {
            sums[group].add(queries, row_words.load(group, group_words, word));
        }
    }
}

template <typename Queries>
DEVICE void scan_wide(span<Queries> *work, const float4 (&starts)[PANEL_GROUPS]) {
    auto query_words = work->queries.words(work->stage);
    for (int first = 0; first < work->rows; first += PANEL_ROWS) {
        group_sums sums[PANEL_GROUPS];
        multiply_panels(query_words, work->stage->rows, work->begin + first, starts, sums);
#pragma unroll
        for (int group = 0; group < PANEL_GROUPS; group++) {
            int row = first + group * GROUP_ROWS;
            queue_hits(work, sums[group], __ldg(lane_biases(*work) + row / 4), row);
        }
    }
}

/* Sets the accumulators' start values to minus the limits. Each duplicate comes from a separate
 * shuffle. If the compiler knew two were equal, it would keep one and copy it before every mma. */
template <typename Queries>
DEVICE void load_starts(const span<Queries> &work, float4 (&starts)[PANEL_GROUPS]) {
#pragma unroll
    for (int group = 0; group < PANEL_GROUPS; group++) {
        float start = -work.queries.limit(work.stage, group * GROUP_ROWS + lane() % GROUP_ROWS);
        int first = row_in_group(lane() / 4, 0);
        int second = row_in_group(lane() / 4, 1);
        starts[group] = {__shfl_sync(ALL_LANES, start, first),
                         __shfl_sync(ALL_LANES, start, first + GROUP_ROWS),
                         __shfl_sync(ALL_LANES, start, second),
                         __shfl_sync(ALL_LANES, start, second + GROUP_ROWS)};
    }
}

/* Calls filter(item) with one warp for each item. */
template <typename Filter>
DEVICE void for_each_span(int64_t items, Filter filter) {
    int warp = threadIdx.x / WARP_THREADS;
    for (int64_t item = grid_thread() / WARP_THREADS; item - warp < items;
         item += grid_threads() / WARP_THREADS) {
        __syncthreads(); /* only for speed: it keeps the warps on the same cached rows */
        if (item < items) {
            filter(item);
        }
    }
}

/* STEPS is 0 for rows that are too wide for the registers. */
template <int STEPS, typename Queries, typename Test = one_way_test>
DEVICE void filter_span(span<Queries> work) {
    float4 starts[PANEL_GROUPS];
    load_starts(work, starts);
    if constexpr (STEPS == 0) {
        scan_wide(&work, starts);
    } else {
        scan_narrow<STEPS, Test>(&work, starts);
    }
    emit_hits(work);
}

/* Whether any of the panel's queries still takes candidates. */
template <typename Queries>
DEVICE bool is_searching(const span<Queries> &work) {
    return __any_sync(ALL_LANES,
                      work.queries.limit(work.stage, lane()) != INFINITY ||
                          work.queries.limit(work.stage, WARP_THREADS + lane()) != INFINITY);
}

/* Takes every panel of a stage's queries through every span of its rows. */
template <int STEPS, typename Queries, typename Test>
DEVICE void filter_panels(const product_args &args) {
    const dense_stage &stage = args.stage.dense;
    int64_t panels = divide_up(stage.held.buffers, PANEL_ROWS);
    for_each_span(panels * divide_up(stage.end - stage.begin, args.span_rows), [&](int64_t item) {
        int64_t begin = stage.begin + item / panels * args.span_rows;
        int rows = (int)min64(args.span_rows, round_up(stage.end - begin, PANEL_ROWS));
        span<Queries> work = {&stage, {}, begin, rows, 0};
        work.queries.first_buffer = item % panels * PANEL_ROWS;
        if (is_searching(work)) {
            filter_span<STEPS, Queries, Test>(work);
        }
    });
}

/* Defines a kernel for each width. Its body is filter<STEPS>(args). */
#define PRODUCT_KERNEL(name, args_type, filter, steps)                                             \
    SHAPED_KERNEL(name, args_type, WARP_THREADS, ANY_BLOCK, HITS_PER_LANE * sizeof(uint32_t)) {    \
        filter<steps>(args);                                                                       \
    }

#define PRODUCT_KERNELS(name, args_type)                                                           \
    PRODUCT_KERNEL(name##_16, args_type, name, 1)                                                  \
    PRODUCT_KERNEL(name##_32, args_type, name, 2)                                                  \
    PRODUCT_KERNEL(name##_48, args_type, name, 3)                                                  \
    PRODUCT_KERNEL(name##_64, args_type, name, 4)                                                  \
    PRODUCT_KERNEL(name##_80, args_type, name, 5)                                                  \
    PRODUCT_KERNEL(name##_96, args_type, name, 6)                                                  \
    PRODUCT_KERNEL(name##_112, args_type, name, 7)                                                 \
    PRODUCT_KERNEL(name##_128, args_type, name, 8)                                                 \
    PRODUCT_KERNEL(name##_wide, args_type, name, 0)
