/* The direct filters on the GPU, which sum a metric's own terms in float32. A warp takes 32 queries
 * and a panel of 64 rows. Each lane sums an 8 by 8 tile of those pairs in registers, so a column
 * costs it four loads for 64 terms. */
#include "cuda/runtime/grid.cuh"
#include "cuda/search/kernels.h"

static constexpr int SIDE = 8;

struct eight {
    float values[SIDE];
};

/* Loads four adjacent values, and four more that start `offset` values after the first. */
DEVICE eight load_eight(const float *first, int offset) {
    float4 a = *(const float4 *)first;
    float4 b = *(const float4 *)(first + offset);
    return {{a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w}};
}

/* A warp sums one slab of columns from shared memory while it loads the next into registers. */
static constexpr int SLAB_COLUMNS = 8;

struct __align__(16) slab {
    float rows[SLAB_COLUMNS][PANEL_ROWS];
    float queries[SLAB_COLUMNS][DIRECT_QUERIES];
    float weights[WARP_THREADS];
};

/* A lane's part of the next slab of ROWS rows, held in registers until it is stored. */
template <int ROWS>
struct slab_part {
    static constexpr int WORDS = SLAB_COLUMNS * ROWS / 4 / WARP_THREADS;
    float4 words[WORDS];

    const float *values;
    int col; /* the column of the lane's first word, within the slab */

    /* `panel` points to the first column of the first of the rows. */
    __device__ explicit slab_part(const float *panel) : words(), col(lane() * 4 / ROWS) {
        values = panel + col * PANEL_ROWS + lane() * 4 % ROWS;
    }

    /* Loads the next slab, of which only `columns` exist. */
    __device__ void load(int columns) {
        constexpr int WORD_COLUMNS = SLAB_COLUMNS / WORDS;
#pragma unroll
        for (int word = 0; word < WORDS; word++) {
            if (word * WORD_COLUMNS < columns - col) {
                words[word] = __ldg((const float4 *)(values + word * WORD_COLUMNS * PANEL_ROWS));
            }
        }
        values += SLAB_COLUMNS * PANEL_ROWS;
    }

    __device__ void store(float (&columns)[SLAB_COLUMNS][ROWS]) const {
#pragma unroll
        for (int word = 0; word < WORDS; word++) {
            ((float4 *)columns)[word * WARP_THREADS + lane()] = words[word];
        }
    }
};

/* The first of a lane's 8 consecutive queries, among the warp's 32. */
DEVICE int first_query() {
    return lane() / SIDE * SIDE;
}

/* A lane's rows are the 4 from this one, and the 4 that are half a panel further on. */
DEVICE int first_row() {
    return lane() % SIDE * 4;
}

/* Adds one column's terms for a query and two rows. Reciprocals are the GPU's slowest arithmetic,
 * so canberra's two terms share one. */
template <filter_kind KIND>
DEVICE void add_two(float *sums, float x, const float *y, float weight, float limit, float p) {
    if constexpr (KIND == FILTER_CANBERRA) {
        float first = canberra_divisor(x, y[0]);
        float second = canberra_divisor(x, y[1]);
        float inverse = 0;
        asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(first * second));
        sums[0] = fmaf(weight, fabsf(x - y[0]) * (inverse * second), sums[0]);
        sums[1] = fmaf(weight, fabsf(x - y[1]) * (inverse * first), sums[1]);
    } else {
        sums[0] = add_direct(KIND, sums[0], x, y[0], weight, limit, p);
        sums[1] = add_direct(KIND, sums[1], x, y[1], weight, limit, p);
    }
}

template <filter_kind KIND>
DEVICE void add_slab(const slab &held, int columns, const eight &limits, float p,
                     eight (&sums)[SIDE]) {
#pragma unroll 2
    for (int col = 0; col < columns; col++) {
        eight x = load_eight(&held.queries[col][first_query()], 4);
        eight y = load_eight(&held.rows[col][first_row()], PANEL_ROWS / 2);
#pragma unroll
        for (int pair = 0; pair < SIDE * SIDE; pair += 2) {
            add_two<KIND>(&sums[pair / SIDE].values[pair % SIDE], x.values[pair / SIDE],
                          &y.values[pair % SIDE], held.weights[col], limits.values[pair / SIDE], p);
        }
    }
}

template <filter_kind KIND>
DEVICE void sum_columns(const dense_stage &stage, int64_t buffer, int64_t position,
                        eight (&sums)[SIDE]) {
    slab &held = ((slab *)shared_words)[threadIdx.x / WARP_THREADS];
    int64_t width = stage.rows.width;
    slab_part<PANEL_ROWS> rows((const float *)stage.rows.values + position * width);
    slab_part<DIRECT_QUERIES> queries((const float *)stage.queries.values +
                                      buffer / PANEL_ROWS * PANEL_ROWS * width +
                                      buffer % PANEL_ROWS);
    eight limits = load_eight(stage.limits + buffer + first_query(), 4);
    float p = direct_power(&stage.held.how);
    for (int64_t left = width, columns = 0;; left -= SLAB_COLUMNS) {
        int next = (int)min64(SLAB_COLUMNS, left);
        rows.load(next);
        queries.load(next);
        float weight = lane() < next ? __ldg(stage.rows.weights + (width - left) + lane()) : 0;
        add_slab<KIND>(held, (int)columns, limits, p, sums);
        __syncwarp();
        if (next <= 0) {
            return;
        }
        rows.store(held.rows);
        queries.store(held.queries);
        held.weights[lane()] = weight;
        columns = next;
        __syncwarp();
    }
}

/* Returns a bit for each of the lane's 64 pairs, which is set unless its sum exceeds the limit. */
template <filter_kind KIND>
DEVICE uint64_t filter_pairs(const dense_stage &stage, int64_t buffer, int64_t position) {
    eight sums[SIDE];
    sums[0] = load_eight(stage.rows.biases + position + first_row(), PANEL_ROWS / 2);
#pragma unroll
    for (int query = 1; query < SIDE; query++) {
        sums[query] = sums[0];
    }
    sum_columns<KIND>(stage, buffer, position, sums);
    eight limits = load_eight(stage.limits + buffer + first_query(), 4);
    uint32_t passed[2] = {0, 0};
#pragma unroll
    for (int pair = 0; pair < SIDE * SIDE; pair++) {
        if (!(sums[pair / SIDE].values[pair % SIDE] >
              largest_sum(KIND, limits.values[pair / SIDE]))) {
            passed[pair / 32] |= 1U << pair % 32;
        }
    }
    return (uint64_t)passed[1] << 32 | passed[0];
}

/* Most tiles may be pruned, so the lanes look up a warp's next 32 items at once. */
template <filter_kind KIND>
DEVICE void filter_direct(const dense_stage &stage) {
    int64_t query_groups = divide_up(stage.held.buffers, DIRECT_QUERIES);
    int64_t items = query_groups * divide_up(stage.end - stage.begin, PANEL_ROWS);
    int64_t warps = grid_threads() / WARP_THREADS;
    for (int64_t first = grid_thread() / WARP_THREADS; first < items;
         first += WARP_THREADS * warps) {
        int64_t own = first + lane() * warps;
        int32_t own_buffer = (int32_t)(own % query_groups * DIRECT_QUERIES);
        int32_t own_position = (int32_t)(stage.begin + own / query_groups * PANEL_ROWS);
        for (unsigned near = __ballot_sync(
                 ALL_LANES, own < items && tile_is_near(&stage, own_buffer, own_position));
             near != 0; near &= near - 1) {
            int64_t buffer = __shfl_sync(ALL_LANES, own_buffer, lowest_bit(near));
            int64_t position = __shfl_sync(ALL_LANES, own_position, lowest_bit(near));
            for (uint64_t passed = filter_pairs<KIND>(stage, buffer, position); passed != 0;
                 passed &= passed - 1) {
                int pair = __ffsll(passed) - 1;
                emit_position(&stage, buffer + first_query() + pair / SIDE,
                              position + first_row() + pair % SIDE / 4 * (PANEL_ROWS / 2) +
                                  pair % 4);
            }
        }
    }
}

#define DIRECT_KERNEL(name, kind)                                                                  \
    LEAN_KERNEL(168, name, dense_stage, WARP_THREADS, ANY_BLOCK, sizeof(slab) / WARP_THREADS) {    \
        filter_direct<kind>(args);                                                                 \
    }

DIRECT_KERNEL(filter_square, FILTER_SQUARE)
DIRECT_KERNEL(filter_weighted_square, FILTER_WEIGHTED_SQUARE)
DIRECT_KERNEL(filter_absolute, FILTER_ABSOLUTE)
DIRECT_KERNEL(filter_largest, FILTER_LARGEST)
DIRECT_KERNEL(filter_canberra, FILTER_CANBERRA)
DIRECT_KERNEL(filter_unequal, FILTER_UNEQUAL)
DIRECT_KERNEL(filter_entropy, FILTER_ENTROPY)
DIRECT_KERNEL(filter_cube, FILTER_CUBE)
DIRECT_KERNEL(filter_fourth, FILTER_FOURTH)
DIRECT_KERNEL(filter_power, FILTER_POWER)
DIRECT_KERNEL(filter_bray, FILTER_BRAY)
DIRECT_KERNEL(filter_tanimoto, FILTER_TANIMOTO)
