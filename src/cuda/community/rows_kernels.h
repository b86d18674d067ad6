/* Load balancing for the kernels that sum a row's weights by label: rows are binned by length.
 *
 * A row goes to the smallest team of threads that has room for its labels: one thread with
 * registers, or a few lanes, a warp or a block with a table in shared memory. A longer row is a
 * hub. Blocks sum its chunks in shared memory, and add those sums to its table in global memory. */
#pragma once

#include "graph/community/rules/louvain_leiden.h"

typedef enum row_class {
    ROWS_THREAD,
    ROWS_LANES,
    ROWS_WARP,
    ROWS_BLOCK,
    ROWS_LARGE,
    ROWS_HUB,
    ROW_CLASSES
} row_class;

enum {
    THREAD_ROW_ENTRIES = 8, /* a thread compares all pairs, which is cheap only up to here */
    FEW_LANES = 8,
    TABLE_BLOCK = 256,  /* the threads that share a row of ROWS_BLOCK, or a chunk of a hub */
    ROWS_PER_LISTER = 8 /* a thread that lists rows reads this many one-byte flags as a word */
};

/* A table's slot is a label and one or two words of sum. */
RULE int slot_words(bool wide) {
    return wide ? 3 : 2;
}

/* A table is at most two thirds full. So in shared memory an entry of a row takes a slot and a
 * half, and two bytes in the list of the slots that its thread has claimed. */
#define TABLE_ENTRY_BYTES(wide)                                                                    \
    (((wide) ? 3 : 2) * (int)sizeof(uint32_t) * 3 / 2 + (int)sizeof(uint16_t))

RULE int64_t hub_slots(int64_t length, int64_t label_count) {
    return min64(length, label_count) * 3 / 2 + 1;
}

typedef struct row_counts {
    int64_t rows[ROW_CLASSES];
    int64_t chunks;
    int64_t slots;
} row_counts;

/* A part of a hub's row. A hub's chunks are adjacent, and the first holds their shared sums. */
typedef struct hub_chunk {
    int64_t table; /* the first slot of the hub's table */
    int64_t part;
    int64_t parts;
    int64_t item; /* the hub's place in the list */
    int32_t row;
    uint32_t slots;
    int64_t own_weight; /* in the first chunk: the weight to the hub's own community */
    int64_t counter;    /* in the first chunk: the chunks finished, or the entries written */
    choice best;
} hub_chunk;

typedef struct row_lists {
    const int64_t *offsets;
    int64_t rows;
    int64_t label_count;
    int64_t longest[ROWS_HUB]; /* the longest row that each class takes */
    int64_t chunk_entries;
    uint8_t *classes; /* 1 more than each row's class, and 0 for an empty row */

    int64_t starts[ROW_CLASSES]; /* where each class's list starts in `items` */
    int32_t *items;
    hub_chunk *chunks;
    uint32_t *hub_tables; /* every slot is free between uses */
    int64_t first_slot;   /* the number of the slot at the start of `hub_tables` */
    row_counts *counts;   /* the lengths of the lists, unless each round of a pass has its own */
} row_lists;
