/* Exact sums for one query and a group of rows. A pair's terms must be added in the order of the
 * columns, so dense rows are transposed and each SIMD lane sums one pair. */
#include "cpu/search/ops.h"

enum {
    /* How many columns of a group's rows are transposed at a time. */
    CHUNK_COLUMNS = 128
};

typedef struct lane_sums {
    double first[CPU_GROUP_PAIRS];
    double second[CPU_GROUP_PAIRS];
    int32_t shared[CPU_GROUP_PAIRS];
    double totals[CPU_GROUP_PAIRS];
} lane_sums;

typedef struct lane_chunk {
    int64_t first;
    int64_t count;
    union {
        float values[CHUNK_COLUMNS][CPU_GROUP_PAIRS];
        double doubles[CHUNK_COLUMNS][CPU_GROUP_PAIRS]; /* if either side has doubles */
    };
} lane_chunk;

/* Only the terms of similarities need to record whether the rows share a non-zero column. */
FOLDED_RULE void add_chunk_as(term_kind term, bool weighted, bool float64, const comparison *how,
                              const row_pair *query, const lane_chunk *chunk, lane_sums *lanes) {
    bool notes_shared = term == TERM_PRODUCT || term == TERM_CENTRED;
    double total = query->a_stats.total;
    lane_sums own = *lanes;
    for (int64_t at = 0; at < chunk->count; at++) {
        double x =
            float64 ? entry_at(&query->a, chunk->first + at) : query->a.values[chunk->first + at];
        double weight = weighted ? how->weights[chunk->first + at] : 1;
#pragma GCC unroll 1
        for (int lane = 0; lane < CPU_GROUP_PAIRS; lane++) {
            pair_sums sums = {own.first[lane], own.second[lane], false};
            double y = float64 ? chunk->doubles[at][lane] : chunk->values[at][lane];
            add_term(term, how, &sums, x, y, weight, total, own.totals[lane]);
            own.first[lane] = sums.first;
            own.second[lane] = sums.second;
            own.shared[lane] |= notes_shared && sums.shared;
        }
    }
    *lanes = own;
}

FOLDED_RULE void add_chunk(bool float64, const comparison *how, const row_pair *query,
                           const lane_chunk *chunk, lane_sums *lanes) {
    switch (how->term) {
#define X(term)                                                                                    \
    case term:                                                                                     \
        how->weights ? add_chunk_as(term, true, float64, how, query, chunk, lanes)                 \
                     : add_chunk_as(term, false, float64, how, query, chunk, lanes);               \
        break;
        ALL_TERMS(X)
#undef X
    }
}

VECTORISED static void add_float32_chunk(const comparison *how, const row_pair *query,
                                         const lane_chunk *chunk, lane_sums *lanes) {
    add_chunk(false, how, query, chunk, lanes);
}

VECTORISED static void add_float64_chunk(const comparison *how, const row_pair *query,
                                         const lane_chunk *chunk, lane_sums *lanes) {
    add_chunk(true, how, query, chunk, lanes);
}

/* Here and in add_float64_rows, unused lanes repeat the last row. */
static void add_float32_rows(const comparison *how, const row_pair *pairs, int count,
                             lane_sums *lanes) {
    lane_chunk chunk;
    const float *rows[CPU_GROUP_PAIRS];
    for (int lane = 0; lane < CPU_GROUP_PAIRS; lane++) {
        rows[lane] = pairs[min64(lane, count - 1)].b.values;
    }
    for (chunk.first = 0; chunk.first < pairs->a.count; chunk.first += CHUNK_COLUMNS) {
        chunk.count = min64(CHUNK_COLUMNS, pairs->a.count - chunk.first);
        for (int64_t at = 0; at < chunk.count; at++) {
            for (int lane = 0; lane < CPU_GROUP_PAIRS; lane++) {
                chunk.values[at][lane] = rows[lane][chunk.first + at];
            }
        }
        add_float32_chunk(how, pairs, &chunk, lanes);
    }
}

static void add_float64_rows(const comparison *how, const row_pair *pairs, int count,
                             lane_sums *lanes) {
    lane_chunk chunk;
    for (chunk.first = 0; chunk.first < pairs->a.count; chunk.first += CHUNK_COLUMNS) {
        chunk.count = min64(CHUNK_COLUMNS, pairs->a.count - chunk.first);
        for (int lane = 0; lane < CPU_GROUP_PAIRS; lane++) {
            row_view row = pairs[min64(lane, count - 1)].b;
            for (int64_t at = 0; at < chunk.count; at++) {
                chunk.doubles[at][lane] = entry_at(&row, chunk.first + at);
            }
        }
        add_float64_chunk(how, pairs, &chunk, lanes);
    }
}

static void sum_side_by_side(const comparison *how, row_pair *pairs, int count) {
    lane_sums lanes = {0};
    for (int lane = 0; lane < count; lane++) {
        lanes.totals[lane] = pairs[lane].b_stats.total;
    }
    if (pairs->a.doubles || pairs->b.doubles) {
        add_float64_rows(how, pairs, count, &lanes);
    } else {
        add_float32_rows(how, pairs, count, &lanes);
    }
    for (int lane = 0; lane < count; lane++) {
        pairs[lane].sums = (pair_sums){lanes.first[lane], lanes.second[lane], lanes.shared[lane]};
    }
}

void cpu_sum_pairs(const comparison *how, row_pair *pairs, int count) {
    bool takes_logarithms = how->term == TERM_POWER || how->term == TERM_ENTROPY;
    if (!how->sparse && !takes_logarithms && count > 1) {
        sum_side_by_side(how, pairs, count);
        return;
    }
    for (int at = 0; at < count; at++) {
        sum_pair(how, &pairs[at]);
    }
}
