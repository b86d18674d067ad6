/* The product filter's second test in a mirrored stage, which graph/search/mirror.c explains.
 *
 * An accumulator ends at q.x less the query's limit. The query is a candidate of the row if that,
 * less the row's limit, reaches the query's margin, which is |q|^2 / 2 less its limit.
 *
 * The queries are sorted by margin, so that those of a lane have nearly the same. One comparison
 * with a row's largest accumulator then rules out both tests, almost always. */
#pragma once

#include "cuda/search/product.cuh"

/* The `Queries` of a span, for a panel of consecutive candidate buffers. */
struct adjacent_queries {
    int64_t first_buffer;

    __device__ float limit(const dense_stage *stage, int at) const {
        return stage->limits[first_buffer + at];
    }

    __device__ panel_words words(const dense_stage *stage) const {
        return {lane_words(stage->queries, first_buffer)};
    }

    __device__ void emit(const dense_stage *stage, int at, int64_t position) const {
        emit_position(stage, first_buffer + at, position);
    }
};

/* The error of a sum, relative to the squares of the points' lengths. */
DEVICE float sum_error(const dense_stage *stage) {
    return (float)product_sum_error(stage);
}

/* A query that has overflowed still serves the rows, so its limit must be finite. */
DEVICE float mirrored_limit(const dense_stage *stage, int64_t query) {
    return fminf(stage->limits[query], -stage->queries.biases[query] * (1 - 2 * sum_error(stage)));
}

/* The row's limit does not allow for the error that the query's limit brings into the sum. */
DEVICE float mirrored_margin(const dense_stage *stage, int64_t query) {
    float half_square = -stage->queries.biases[query];
    float error = sum_error(stage);
    return fmaxf(0,
                 (half_square - mirrored_limit(stage, query)) * (1 - error) - half_square * error);
}

/* The `Queries` of a span, for a panel of the sorted queries. */
struct mirrored_queries : adjacent_queries {
    __device__ float limit(const dense_stage *stage, int at) const {
        return mirrored_limit(stage, first_buffer + at);
    }

    __device__ void emit(const dense_stage *stage, int at, int64_t position) const {
        static_assert(offsetof(product_args, stage.dense) == 0, "the cast needs it first");
        const product_args *args = (const product_args *)stage;
        int64_t buffer = args->sorted_buffers[first_buffer + at % PANEL_ROWS];
        if (at < PANEL_ROWS) {
            emit_position(stage, buffer, position);
        } else {
            emit_mirrored(&args->stage, buffer, position);
        }
    }
};

/* The `Test` of a span that serves its rows too. */
struct mirrored_test {
    float margins[LANE_QUERIES];
    float least_margin = INFINITY; /* lowered by the rounding of the second test */

    __device__ explicit mirrored_test(const span<mirrored_queries> &work) {
#pragma unroll
        for (int query = 0; query < LANE_QUERIES; query++) {
            margins[query] = mirrored_margin(work.stage, work.queries.first_buffer +
                                                             query_in_panel(lane() / 4, query));
            least_margin = fminf(least_margin, margins[query] * (1 - 0x1p-22F));
        }
    }

    /* Half as far as a one-way test, which makes room for this test's registers. */
    static __device__ constexpr int groups_ahead(int steps) {
        return steps <= 2 ? 2 : 1;
    }

    /* The limits of the lane's four rows in the group from `first`. */
    static __device__ float4 load(const span<mirrored_queries> &work, int first) {
        const float *limits = ((const product_args *)work.stage)->stage.row_limits;
        return __ldg((const float4 *)(limits + work.begin + first) + lane() % 4);
    }

    /* A negative threshold always passes, since the largest accumulator is taken to be at least 0.
     */
    __device__ bool may_pass(const group_sums &sums, int row, float half_square,
                             float limit) const {
        int most = 0;
#pragma unroll
        for (int query = 0; query < LANE_QUERIES; query += 2) {
            most = __vimax3_s32(most, sums.bits(query, row), sums.bits(query + 1, row));
        }
        return most >= __float_as_int(fminf(half_square, __fadd_rd(limit, least_margin)));
    }

    __device__ void apply(span<mirrored_queries> *work, const group_sums &sums, float4 biases,
                          float4 loaded, int first) const {
        const float half_squares[4] = {0 - biases.x, 0 - biases.y, 0 - biases.z, 0 - biases.w};
        const float limits[4] = {loaded.x, loaded.y, loaded.z, loaded.w};
        bool passes[4];
#pragma unroll
        for (int row = 0; row < 4; row++) {
            passes[row] = may_pass(sums, row, half_squares[row], limits[row]);
        }
        if (!__any_sync(ALL_LANES, passes[0] | passes[1] | passes[2] | passes[3])) {
            return;
        }
#pragma unroll
        for (int row = 0; row < 4; row++) {
            if (__any_sync(ALL_LANES, passes[row])) {
                uint32_t served_queries = 0;
                uint32_t serving_queries = 0;
#pragma unroll
                for (int query = 0; query < LANE_QUERIES; query++) {
                    float sum = __int_as_float(sums.bits(query, row));
                    served_queries |= (sum >= half_squares[row]) << query;
                    serving_queries |= (sum - limits[row] >= margins[query]) << query;
                }
                queue_hit(work, first, row, 0, served_queries);
                queue_hit(work, first, row, SECOND_TEST, serving_queries);
            }
            if (row % 2 == 1) {
                emit_if_full(work); /* the queue has room for the hits of two rows */
            }
        }
    }
};
