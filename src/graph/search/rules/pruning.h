/* The rules that let the direct filter of squares skip whole tiles. pruning.c explains it. */
#pragma once

#include "graph/search/rules/dense_filter.h"

enum {
    SORTED_ROW_BITS = 31,
    PROJECTION_BITS = 28
};

/* Sorts the positions of the rows, or the members of a batch, by a random projection. */
typedef struct projection_job {
    comparison how;
    transform space;
    row_block block;
    int64_t stride;         /* for the rows; 0 for queries */
    const int32_t *members; /* of the queries; NULL for all */
    uint64_t *keys;
    int32_t *order;
} projection_job;

/* A row stays within its octave of positions, so that the stages still see fair samples. */
RULE void key_projection(const projection_job *job, int64_t at) {
    bool is_query = job->stride == 0;
    int64_t index = job->members ? job->members[at] : at;
    index = is_query ? index : scattered_row(&job->block, job->stride, at);
    transformed_row row = transform_row(&job->how, &job->space, &job->block, index, is_query);
    double projection = 0;
    for (int64_t col = 0; col < job->space.width; col++) {
        double value = transformed_value(&job->how, &row, col, given_value(&row, col));
        projection += (value - job->space.centre[col]) * (int16_t)mix64((uint64_t)col);
    }
    uint64_t octave = is_query ? 0 : (uint64_t)bits_for(at / PANEL_ROWS + 1);
    uint64_t rank = float_to_ordered((float)(projection * 0x1p-20)) >> (32 - PROJECTION_BITS);
    job->keys[at] = (octave << PROJECTION_BITS | rank) << SORTED_ROW_BITS | (uint64_t)index;
}

RULE void read_projection(const projection_job *job, int64_t at) {
    job->order[at] = (int32_t)(job->keys[at] & INT32_MAX);
}

/* An item is one column of one panel. An absent row has an infinite bias. */
RULE void bound_panel(const packed_rows *packed, int64_t item) {
    const float *values = (const float *)packed->values + item * PANEL_ROWS;
    const float *biases = packed->biases + item / packed->width * PANEL_ROWS;
    value_range range = {FLT_MAX, -FLT_MAX};
    for (int at = 0; at < PANEL_ROWS; at++) {
        range.low = biases[at] == 0 && values[at] < range.low ? values[at] : range.low;
        range.high = biases[at] == 0 && values[at] > range.high ? values[at] : range.high;
    }
    packed->boxes[item] = range;
}

typedef struct tiles_job {
    dense_stage stage;
    float *panel_limits; /* the largest limit in each panel of queries */
} tiles_job;

RULE void find_panel_limit(const tiles_job *job, int64_t panel) {
    float most = -1;
    for (int at = 0; at < PANEL_ROWS; at++) {
        most = fmaxf(most, job->stage.limits[panel * PANEL_ROWS + at]);
    }
    job->panel_limits[panel] = most;
}

/* Rounding is monotone, so the sum over the gaps between two boxes is at most that of any pair. */
RULE void test_tile(const tiles_job *job, int64_t tile) {
    const dense_stage *stage = &job->stage;
    int64_t width = stage->rows.width;
    int64_t panels = divide_up(stage->held.buffers, PANEL_ROWS);
    const value_range *queries = stage->queries.boxes + tile % panels * width;
    const value_range *rows =
        stage->rows.boxes + (stage->begin / PANEL_ROWS + tile / panels) * width;
    float limit = job->panel_limits[tile % panels];
    float sum = 0;
    for (int64_t col = 0; col < width && !(sum > limit); col++) {
        float gap = fmaxf(queries[col].low - rows[col].high, rows[col].low - queries[col].high);
        sum = add_direct(FILTER_WEIGHTED_SQUARE, sum, fmaxf(gap, 0), 0, stage->rows.weights[col], 0,
                         0);
    }
    stage->near_tiles[tile] = !(sum > limit);
}
