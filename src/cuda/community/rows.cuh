/* Lists selected rows by class: a stream compaction into one list for each class. */
#pragma once

#include "cuda/community/kernels.h"
#include "cuda/runtime/grid.cuh"

/* A 64-bit word packs a count for each class, so that one prefix sum serves all classes. */
static constexpr int COUNT_BITS = 10;
static_assert(WARP_THREADS * ROWS_PER_LISTER < 1 << COUNT_BITS && ROW_CLASSES * COUNT_BITS <= 64);

DEVICE uint64_t one_of_class(int kind) {
    return (uint64_t)1 << kind * COUNT_BITS;
}

DEVICE int count_of_class(uint64_t counts, int kind) {
    return (int)(counts >> kind * COUNT_BITS) & ((1 << COUNT_BITS) - 1);
}

DEVICE int byte_of(uint64_t word, int index) {
    return (int)(word >> 8 * index) & 0xff;
}

/* Gives a listed hub its chunks and its table. */
DEVICE void list_hub(const row_lists &lists, row_counts *counts, int32_t row, int64_t item) {
    int64_t length = lists.offsets[row + 1] - lists.offsets[row];
    hub_chunk chunk = {};
    chunk.parts = divide_up(length, lists.chunk_entries);
    chunk.item = item;
    chunk.row = row;
    chunk.slots = (uint32_t)hub_slots(length, lists.label_count);
    chunk.table = atomic_add64(&counts->slots, chunk.slots);
    hub_chunk *chunks = lists.chunks + atomic_add64(&counts->chunks, chunk.parts);
    for (; chunk.part < chunk.parts; chunk.part++) {
        chunks[chunk.part] = chunk;
    }
}

/* Reserves room in each class's list for a block's rows, with one global atomic for each class.
 * `through` is the warp's inclusive prefix sum of packed counts. Lane i gets the position at which
 * its warp's rows of class i start. */
DEVICE int64_t reserve_places(const row_lists &lists, row_counts *counts, uint64_t through) {
    __shared__ int block_counts[ROW_CLASSES];
    __shared__ int64_t block_places[ROW_CLASSES];
    uint64_t warp_counts = __shfl_sync(ALL_LANES, through, WARP_THREADS - 1);
    int kind = lane();
    if (threadIdx.x < ROW_CLASSES) {
        block_counts[kind] = 0;
    }
    __syncthreads();
    int in_block =
        kind < ROW_CLASSES ? atomicAdd(&block_counts[kind], count_of_class(warp_counts, kind)) : 0;
    __syncthreads();
    if (threadIdx.x < ROW_CLASSES) {
        int count = block_counts[kind];
        block_places[kind] =
            lists.starts[kind] + (count > 0 ? atomic_add64(&counts->rows[kind], count) : 0);
    }
    __syncthreads();
    return kind < ROW_CLASSES ? block_places[kind] + in_block : 0;
}

/* Writes a thread's rows to their lists. `before` packs the counts of the lower lanes. */
DEVICE void write_rows(const row_lists &lists, row_counts *counts, int64_t group, uint64_t classes,
                       uint32_t warp_place, uint64_t before) {
    for (int index = 0; index < ROWS_PER_LISTER; index++) {
        int kind = byte_of(classes, index) - 1;
        int64_t item = __shfl_sync(ALL_LANES, warp_place, max(kind, 0));
        if (kind < 0) {
            continue;
        }
        item += count_of_class(before, kind);
        before += one_of_class(kind);
        int32_t row = (int32_t)(group * ROWS_PER_LISTER + index);
        lists.items[item] = row;
        if (kind == ROWS_HUB) {
            list_hub(lists, counts, row, item);
        }
    }
}

/* Lists the rows that `choose` selects, and counts them in `counts`. choose(group) gives a word
 * with a byte for each of the rows from group * ROWS_PER_LISTER on, which is 0xff to list the row
 * and 0 to skip it. */
template <typename Choose>
DEVICE void list_rows(const row_lists &lists, row_counts *counts, Choose choose) {
    int64_t groups = divide_up(lists.rows, ROWS_PER_LISTER);
    for (int64_t group = grid_thread(); group - threadIdx.x < groups; group += grid_threads()) {
        uint64_t classes =
            group < groups ? ((const uint64_t *)lists.classes)[group] & choose(group) : 0;
        uint64_t mine = 0;
        for (int index = 0; index < ROWS_PER_LISTER; index++) {
            mine += byte_of(classes, index) ? one_of_class(byte_of(classes, index) - 1) : 0;
        }
        uint64_t through = warp_prefix_sum(mine);
        write_rows(lists, counts, group, classes, (uint32_t)reserve_places(lists, counts, through),
                   through - mine);
    }
}
