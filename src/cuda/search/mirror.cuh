/* The product filter's second test in a mirrored stage, which graph/search/mirror.c explains.
 *
 * An accumulator ends at q.x less the query's limit. The query is a candidate of the row if that,
 * less the row's limit, reaches the query's margin, which is |q|^2 / 2 less its limit. A margin is
 * never negative, so this test too compares floats by their bits. */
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

DEVICE const mirror_stage *mirror_of(const dense_stage *stage) {
    static_assert(offsetof(mirror_stage, dense) == 0, "the cast needs it first");
    return (const mirror_stage *)stage;
}

struct mirrored_queries : adjacent_queries {
    __device__ float half_square(const dense_stage *stage, int at) const {
        return -stage->queries.biases[first_buffer + at];
    }

    /* A query that has overflowed still serves the rows, so its limit must be finite. */
    __device__ float limit(const dense_stage *stage, int at) const {
        float error = (float)product_sum_error(stage);
        return fminf(adjacent_queries::limit(stage, at), half_square(stage, at) * (1 - 2 * error));
    }

    /* The row's limit does not allow for the error that the query's limit brings into the sum. */
    __device__ float margin(const dense_stage *stage, int at) const {
        float error = (float)product_sum_error(stage);
        float half = half_square(stage, at);
        return fmaxf(0, (half - limit(stage, at)) * (1 - error) - half * error);
    }

    __device__ void emit(const dense_stage *stage, int at, int64_t position) const {
        if (at < PANEL_ROWS) {
            adjacent_queries::emit(stage, at, position);
        } else {
            emit_mirrored(mirror_of(stage), first_buffer + at - PANEL_ROWS, position);
        }
    }
};

/* The `Second` test of a span. */
struct mirrored_test {
    int margins[LANE_QUERIES];

    __device__ explicit mirrored_test(const span<mirrored_queries> &work) {
#pragma unroll
        for (int query = 0; query < LANE_QUERIES; query++) {
            margins[query] =
                __float_as_int(work.queries.margin(work.stage, query_in_panel(lane() / 4, query)));
        }
    }

    /* The limits of the lane's four rows in the group from `first`. */
    static __device__ float4 load(const span<mirrored_queries> &work, int first) {
        return __ldg((const float4 *)(mirror_of(work.stage)->row_limits + work.begin + first) +
                     lane() % 4);
    }

    __device__ void queue_hits(span<mirrored_queries> *work, const group_sums &sums, float4 loaded,
                               int first) const {
        const float limits[4] = {loaded.x, loaded.y, loaded.z, loaded.w};
        auto excess = [&](int query, int row) {
            return __float_as_int(__int_as_float(sums.bits(query, row)) - limits[row]);
        };
        bool passes = false;
#pragma unroll
        for (int query = 0; query < LANE_QUERIES; query++) {
            int most = __vimax3_s32(excess(query, 0), excess(query, 1), excess(query, 2));
            passes |= max(most, excess(query, 3)) >= margins[query];
        }
        if (__any_sync(ALL_LANES, passes)) {
            queue_passing(work, first, SECOND_TEST,
                          [&](int query, int row) { return excess(query, row) >= margins[query]; });
        }
    }
};
