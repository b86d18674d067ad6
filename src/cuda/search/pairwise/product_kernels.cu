/* The float64 product of points, on tensor cores where the GPU has them for float64.
 *
 * A warp multiplies 64 queries by 32 rows, which are two patches, and keeps the sums in registers.
 * Points are packed in the order of the instruction's fragments, so no operand passes through
 * shared memory. The warps of a block start a square together, and so share its points in the L1
 * cache. */
#include "cuda/runtime/grid.cuh"
#include "cuda/search/pairwise/kernels.h"

static constexpr int WARP_QUERIES = 2 * PATCH_ROWS;
static constexpr int QUERY_GROUPS = WARP_QUERIES / FRAGMENT_ROWS;
static constexpr int ROW_GROUPS = PATCH_ROWS / FRAGMENT_ROWS;
static constexpr int SQUARE_WARPS = SQUARE_ROWS / WARP_QUERIES * (SQUARE_ROWS / PATCH_ROWS);
/* A lane has the sums of this many queries with as many rows. */
static constexpr int SIDE = 8;

/* A lane's part of four columns. It has one column of the rows lane / 4 and 8 + lane / 4 in each
 * group of 16. */
struct fragments {
    double2 queries[QUERY_GROUPS];
    double2 rows[ROW_GROUPS];
};

/* The query and the row, within the warp's, of a lane's sums[query][row]. */
DEVICE int lane_query(int query) {
    return 8 * query + lane() / 4;
}

DEVICE int lane_row(int row) {
    return row / 2 * 8 + lane() % 4 * 2 + row % 2;
}

#if __CUDA_ARCH__ >= 800
/* Multiplies 16 queries by 8 rows. `low` and `high` are two sums of each of the lane's queries. */
DEVICE void multiply_add(double2 queries, double row, double *low, double *high) {
#if __CUDA_ARCH__ >= 900
    asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, "
        "{%0, %1, %2, %3};"
#else
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%4}, {%6}, {%0, %1};\n"
        "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%2, %3}, {%5}, {%6}, {%2, %3};"
#endif
        : "+d"(low[0]), "+d"(low[1]), "+d"(high[0]), "+d"(high[1])
        : "d"(queries.x), "d"(queries.y), "d"(row));
}

DEVICE void add_fragments(const fragments &held, double (&sums)[SIDE][SIDE]) {
#pragma unroll
    for (int query = 0; query < SIDE; query += 2) {
#pragma unroll
        for (int row = 0; row < SIDE; row += 2) {
            double2 rows = held.rows[row / 4];
            multiply_add(held.queries[query / 2], row % 4 == 0 ? rows.x : rows.y, &sums[query][row],
                         &sums[query + 1][row]);
        }
    }
}
#else
/* Without the instruction, each lane fetches its operands from the lanes that hold them. */
DEVICE void add_fragments(const fragments &held, double (&sums)[SIDE][SIDE]) {
#pragma unroll 1
    for (int col = 0; col < FRAGMENT_COLUMNS; col++) {
        double y[SIDE];
#pragma unroll
        for (int row = 0; row < SIDE; row++) {
            double2 rows = held.rows[row / 4];
            y[row] = __shfl_sync(ALL_LANES, row % 4 < 2 ? rows.x : rows.y,
                                 lane_row(row) % 8 * FRAGMENT_COLUMNS + col);
        }
#pragma unroll
        for (int query = 0; query < SIDE; query++) {
            double2 queries = held.queries[query / 2];
            double x = __shfl_sync(ALL_LANES, query % 2 == 0 ? queries.x : queries.y, col,
                                   FRAGMENT_COLUMNS);
#pragma unroll
            for (int row = 0; row < SIDE; row++) {
                sums[query][row] = fma(x, y[row], sums[query][row]);
            }
        }
    }
}
#endif

DEVICE void multiply(const pairwise_job &job, int64_t query, int64_t row,
                     double (&sums)[SIDE][SIDE]) {
    int64_t width = job.row_points.width;
    const double2 *queries = (const double2 *)(job.query_points.values + query * width) + lane();
    const double2 *rows = (const double2 *)(job.row_points.values + row * width) + lane();
    int steps = (int)(width / FRAGMENT_COLUMNS);
    auto load = [&](int step, fragments &into) {
        step = min(step, steps - 1);
#pragma unroll
        for (int group = 0; group < QUERY_GROUPS; group++) {
            into.queries[group] = __ldg(queries + (group * steps + step) * WARP_THREADS);
        }
#pragma unroll
        for (int group = 0; group < ROW_GROUPS; group++) {
            into.rows[group] = __ldg(rows + (group * steps + step) * WARP_THREADS);
        }
    };
    fragments held[HELD_FRAGMENTS];
#pragma unroll
    for (int at = 0; at < HELD_FRAGMENTS - 1; at++) {
        load(at, held[at]);
    }
#pragma unroll 1
    for (int step = 0; step < steps; step += HELD_FRAGMENTS) {
#pragma unroll
        for (int at = 0; at < HELD_FRAGMENTS; at++) {
            load(step + at + HELD_FRAGMENTS - 1, held[(at + HELD_FRAGMENTS - 1) % HELD_FRAGMENTS]);
            add_fragments(held[at], sums);
        }
    }
}

/* Writes the elements that are certain, and returns a bit for each of the lane's doubts. The loop
 * shifts the sums up instead of indexing them, so that they stay in registers. */
template <graph_metric METRIC>
DEVICE uint64_t write_certain(const pairwise_job &job, int64_t first_query, int64_t first_row,
                              double (&sums)[SIDE][SIDE]) {
    double unit = product_error(job.rows.cols);
    double sizes[SIDE];
#pragma unroll
    for (int row = 0; row < SIDE; row++) {
        sizes[row] = __ldg(job.row_points.sizes + first_row + lane_row(row));
    }
    uint64_t doubts = 0;
#pragma unroll 1
    for (int own = 0; own < SIDE; own++) {
        int64_t query = first_query + lane_query(own);
        double size = __ldg(job.query_points.sizes + query);
        float values[SIDE];
#pragma unroll
        for (int row = 0; row < SIDE; row++) {
            values[row] =
                certain_value(METRIC, job.how.similarities, unit, sums[0][row], size, sizes[row]);
#pragma unroll
            for (int next = 1; next < SIDE; next++) {
                sums[next - 1][row] = sums[next][row];
            }
        }
        uint32_t bits = 0;
#pragma unroll
        for (int row = 0; row < SIDE; row++) {
            if (element_is_wanted(&job, query, first_row + lane_row(row))) {
                write_element(&job, query, first_row + lane_row(row), values[row]);
                bits |= (uint32_t)isnan(values[row]) << row;
            }
        }
        doubts |= (uint64_t)bits << own * SIDE;
    }
    return doubts;
}

/* Lists the doubts of one patch, of which each lane has a mask. */
DEVICE void list_doubts(const pairwise_job &job, int64_t query, int64_t row, uint32_t doubts) {
    if (!__any_sync(ALL_LANES, doubts != 0)) {
        return;
    }
    int end = warp_prefix_sum(__popc(doubts));
    int64_t at = lane() == WARP_THREADS - 1 ? reserve_doubts(&job, query, row, end) : 0;
    at = __shfl_sync(ALL_LANES, at, WARP_THREADS - 1) + end - __popc(doubts);
    for (; doubts != 0; doubts &= doubts - 1) {
        int bit = lowest_bit(doubts);
        list_doubt(&job, at++, query + lane_query(bit / SIDE), row + lane_row(bit % SIDE));
    }
}

DEVICE void multiply_patches(const pairwise_job &job, int64_t query, int64_t row) {
    double sums[SIDE][SIDE] = {};
    multiply(job, query, row, sums);
    uint64_t doubts = 0;
    switch (product_metric(&job.how)) {
#define X(metric)                                                                                  \
    case metric:                                                                                   \
        doubts = write_certain<metric>(job, query, row, sums);                                     \
        break;
        PRODUCT_METRICS(X)
#undef X
    default:
        break;
    }
    list_doubts(job, query, row, (uint32_t)doubts);
    list_doubts(job, query + PATCH_ROWS, row, (uint32_t)(doubts >> 32));
}

SHAPED_KERNEL(multiply_points, pairwise_job, WHOLE_BLOCK, SQUARE_WARPS *WARP_THREADS, 0) {
    constexpr int ACROSS = SQUARE_ROWS / PATCH_ROWS;
    for (int64_t square = blockIdx.x; square < count_squares(&args); square += gridDim.x) {
        int64_t first_query = 0;
        int64_t first_row = 0;
        find_square(&args, square, &first_query, &first_row);
        __syncthreads();
        for (int warp = threadIdx.x / WARP_THREADS; warp < SQUARE_WARPS;
             warp += blockDim.x / WARP_THREADS) {
            int64_t query = first_query + warp / ACROSS * WARP_QUERIES;
            int64_t row = first_row + warp % ACROSS * PATCH_ROWS;
            if (rectangle_is_wanted(&args, query, row, PATCH_ROWS)) {
                multiply_patches(args, query, row);
            }
        }
    }
}

PAIRWISE_STEPS(STEP_KERNEL)
