/* Loops over the entries of a CSR with the work divided evenly by entries, not by rows, so that a
 * row with many entries holds up no warp. All lanes of a warp must call the loop and the sum. */
#pragma once

#include "cuda/runtime/grid.cuh"
#include "graph/sparse/rules/sparse.h"

/* Calls visit(row, entry, valid) for every entry of a CSR, with the lanes of a warp in lockstep on
 * adjacent entries. Lanes past the last entry get `valid` false. A warp takes a span of up to 31
 * steps of 32 entries. Lane i first finds the row at which step i begins, so that the search for
 * each entry's row covers only the rows of its step. */
template <typename Visit>
DEVICE void for_each_entry(const int64_t *offsets, int64_t rows, int64_t entries, Visit visit) {
    int steps = (int)min64(WARP_THREADS - 1, divide_up(entries, grid_threads()));
    int64_t span_entries = steps * WARP_THREADS;
    FOR_EACH_WARP_ITEM(span, divide_up(entries, span_entries)) {
        int64_t begin = span * span_entries;
        int64_t step_begin = min64(begin + min(lane(), steps) * WARP_THREADS, entries - 1);
        int32_t step_row = row_of(offsets, 0, (int32_t)(rows - 1), step_begin);
        for (int step = 0; step < steps; step++) {
            int64_t entry = begin + step * WARP_THREADS + lane();
            int32_t low = __shfl_sync(ALL_LANES, step_row, step);
            int32_t high = __shfl_sync(ALL_LANES, step_row, step + 1);
            visit(row_of(offsets, low, high, entry), entry, entry < entries);
        }
    }
}

/* Adds each lane's amount to sums[row] by a segmented scan, with one atomic for each row. `row`
 * must not decrease from one lane to the next. */
DEVICE void add_by_row(int64_t *sums, int32_t row, int64_t amount) {
    for (int distance = 1; distance < WARP_THREADS; distance *= 2) {
        int64_t amount_below = __shfl_up_sync(ALL_LANES, amount, distance);
        int32_t row_below = __shfl_up_sync(ALL_LANES, row, distance);
        amount += lane() >= distance && row_below == row ? amount_below : 0;
    }
    int32_t row_above = __shfl_down_sync(ALL_LANES, row, 1);
    if ((lane() == WARP_THREADS - 1 || row_above != row) && amount != 0) {
        atomic_add64(&sums[row], amount);
    }
}
