/* The sums of a dense matrix on the GPU. A warp takes a patch, and each lane sums 8 queries
 * by 4 rows in registers, in the order of the columns. A column so costs it six loads for 32 terms.
 */
#include "cuda/runtime/grid.cuh"
#include "cuda/search/pairwise/kernels.h"

static constexpr int LANE_QUERIES = 8;
static constexpr int LANE_ROWS = 4;
static constexpr int ACROSS = SQUARE_ROWS / PATCH_ROWS;

/* A lane's queries and rows come in adjacent twos, which it loads together. */
DEVICE int lane_query(int query) {
    return query / 2 * 8 + lane() / 8 * 2 + query % 2;
}

DEVICE int lane_row(int row) {
    return row / 2 * 16 + lane() % 8 * 2 + row % 2;
}

/* A lane's values in one column. */
struct column {
    double x[LANE_QUERIES];
    double y[LANE_ROWS];
};

DEVICE column load_column(const double *queries, const double *rows) {
    column values;
#pragma unroll
    for (int query = 0; query < LANE_QUERIES; query += 2) {
        double2 two = __ldg((const double2 *)(queries + lane_query(query)));
        values.x[query] = two.x;
        values.x[query + 1] = two.y;
    }
#pragma unroll
    for (int row = 0; row < LANE_ROWS; row += 2) {
        double2 two = __ldg((const double2 *)(rows + lane_row(row)));
        values.y[row] = two.x;
        values.y[row + 1] = two.y;
    }
    return values;
}

template <term_kind TERM, int WHOLE, bool WEIGHTED>
DEVICE void sum_columns(const pairwise_job &job, int64_t first_query, int64_t first_row,
                        pair_sums (&sums)[LANE_QUERIES][LANE_ROWS]) {
    int64_t width = job.row_points.width;
    const double *queries = job.query_points.values + first_query * width;
    const double *rows = job.row_points.values + first_row * width;
    constexpr bool LONG_TERM = TERM == TERM_CANBERRA || TERM == TERM_CENTRED ||
                               TERM == TERM_ENTROPY || (TERM == TERM_POWER && WHOLE == 0);
    column totals;
#pragma unroll
    for (int at = 0; at < LANE_QUERIES; at++) {
        totals.x[at] = padded_stats(&job.queries, first_query + lane_query(at)).total;
        totals.y[at % LANE_ROWS] =
            padded_stats(&job.rows, first_row + lane_row(at % LANE_ROWS)).total;
    }
#pragma unroll(LONG_TERM ? 1 : 2)
    for (int64_t col = 0; col < width; col++) {
        column values = load_column(queries + col * PATCH_ROWS, rows + col * PATCH_ROWS);
        column_rule rule = {TERM, WHOLE, job.how.p, WEIGHTED ? __ldg(job.how.weights + col) : 1};
#pragma unroll
        for (int pair = 0; pair < LANE_QUERIES * LANE_ROWS; pair++) {
            int query = pair / LANE_ROWS;
            int row = pair % LANE_ROWS;
            add_point_term(rule, &sums[query][row], values.x[query], values.y[row], totals.x[query],
                           totals.y[row]);
        }
    }
}

template <term_kind TERM, int WHOLE>
DEVICE void sum_weighted_or_not(const pairwise_job &job, int64_t query, int64_t row,
                                pair_sums (&sums)[LANE_QUERIES][LANE_ROWS]) {
    if constexpr (TERM != TERM_ROOTS && TERM != TERM_ENTROPY) {
        if (job.how.weights) {
            return sum_columns<TERM, WHOLE, true>(job, query, row, sums);
        }
    }
    sum_columns<TERM, WHOLE, false>(job, query, row, sums);
}

static __device__ __noinline__ float settle(const pairwise_job &job, int64_t query, int64_t row) {
    return exact_value(&job, query, row);
}

/* The last loop shifts the sums up instead of indexing them, so that they stay in registers. */
template <term_kind TERM>
DEVICE void sum_patch(const pairwise_job &job, int64_t first_query, int64_t first_row) {
    pair_sums sums[LANE_QUERIES][LANE_ROWS] = {};
    int whole = TERM == TERM_POWER ? whole_power(job.how.p) : 0;
    if (whole == 3) {
        sum_weighted_or_not<TERM, 3>(job, first_query, first_row, sums);
    } else if (whole == 4) {
        sum_weighted_or_not<TERM, 4>(job, first_query, first_row, sums);
    } else {
        sum_weighted_or_not<TERM, 0>(job, first_query, first_row, sums);
    }
#pragma unroll 1
    for (int own = 0; own < LANE_QUERIES; own++) {
        int64_t query = first_query + lane_query(own);
#pragma unroll
        for (int at = 0; at < LANE_ROWS; at++) {
            int64_t row = first_row + lane_row(at);
            pair_sums done = sums[0][at];
            done.second = HAS_TWO_SUMS(TERM) ? done.second : 0;
            if (element_is_wanted(&job, query, row)) {
                float value = summed_value(TERM, &job, query, row, done);
                value = is_estimated(TERM) && isnan(value) ? settle(job, query, row) : value;
                write_element(&job, query, row, value);
            }
#pragma unroll
            for (int next = 1; next < LANE_QUERIES; next++) {
                sums[next - 1][at] = sums[next][at];
            }
        }
    }
}

template <term_kind TERM>
DEVICE void sum_patches(const pairwise_job &job) {
    FOR_EACH_WARP_ITEM(item, count_squares(&job) * ACROSS * ACROSS) {
        int64_t query = 0;
        int64_t row = 0;
        find_square(&job, item / (ACROSS * ACROSS), &query, &row);
        query += item / ACROSS % ACROSS * PATCH_ROWS;
        row += item % ACROSS * PATCH_ROWS;
        if (patch_needs_sums(&job, query, row)) {
            sum_patch<TERM>(job, query, row);
        }
    }
}

/* With one short sum for a pair, 128 registers suffice, and let a fourth warp hide the loads'
 * latency. */
#define PATCH_KERNEL(term, name)                                                                   \
    LEAN_KERNEL(HAS_TWO_SUMS(term) || (term) == TERM_POWER || (term) == TERM_ENTROPY ? 255 : 128,  \
                name, pairwise_job, WARP_THREADS, ANY_BLOCK, 0) {                                  \
        sum_patches<term>(args);                                                                   \
    }

PATCH_TERMS(PATCH_KERNEL)
