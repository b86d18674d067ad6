/* A stage of the product filter in which each pair serves both of its rows. mirror.c explains it.
 */
#pragma once

#include "graph/runtime/rules/step.h"
#include "graph/search/rules/dense_filter.h"

typedef struct mirror_stage {
    dense_stage dense;       /* its rows all come before its queries */
    candidates earlier;      /* a buffer for each of those rows' positions */
    const float *row_limits; /* their limits, as set_limit makes them */
} mirror_stage;

/* Makes the query of `buffer` a candidate of the row at `position`. */
RULE void emit_mirrored(const mirror_stage *stage, int64_t buffer, int64_t position) {
    if (buffer < stage->dense.held.buffers) {
        emit_candidate(&stage->earlier, position, buffer_query(&stage->dense.held, buffer));
    }
}

typedef struct positions_job {
    row_block rows;
    int64_t stride;
    int32_t *order;
} positions_job;

RULE void list_position(const positions_job *job, int64_t position) {
    job->order[position] = (int32_t)scattered_row(&job->rows, job->stride, position);
}

/* Moves a batch's refined buffers to the small ones that follow those of `earlier`. */
RULE void shelve_buffer(const mirror_stage *stage, int64_t buffer) {
    const candidates *from = &stage->dense.held;
    const candidates *to = &stage->earlier;
    int64_t shelf = to->buffers + buffer;
    bool overflowed = buffer_overflowed(from, buffer);
    int64_t kept = overflowed ? 0 : from->kept[buffer];
    for (int64_t at = 0; at < kept; at++) {
        to->keys[shelf * to->capacity + at] = from->keys[buffer * from->capacity + at];
    }
    to->kept[shelf] = kept;
    to->filled[shelf] = overflowed ? to->capacity + 1 : kept;
    to->bounds[shelf] = from->bounds[buffer];
}

RULE void count_overflow(const candidates *held, int64_t buffer, tally *part) {
    part->sums[0] += buffer_overflowed(held, buffer);
}
