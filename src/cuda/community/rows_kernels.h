/* Rows in classes by length, as the kernels that sum a row by label see them.
 *
 * A row goes to the smallest team that has room for its labels: a thread with registers, or a few
 * lanes, a warp or a block with a table in shared memory. A longer row is a hub: blocks sum its
 * chunks in shared memory, and add those sums to the hub's table in global memory. */
#ifndef GRAPH_SRC_CUDA_COMMUNITY_ROWS_KERNELS_H
#define GRAPH_SRC_CUDA_COMMUNITY_ROWS_KERNELS_H

#include "cuda/community/kernels.h"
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
    ROWS_PER_LISTER = 8 /* a listing thread reads its rows' bytes as one word */
};

/* A table's slot is a label and one or two words of sum. */
RULE int slot_words(bool wide) {
    return wide ? 3 : 2;
}

/* A table is at most two thirds full. */
RULE int64_t entries_for_slots(int64_t slots) {
    return slots * 2 / 3;
}

RULE int64_t hub_slots(int64_t length, int64_t label_count) {
    return min64(length, label_count) * 3 / 2 + 1;
}

typedef struct row_counts {
    int64_t rows[ROW_CLASSES];
    int64_t chunks;
    int64_t slots;
} row_counts;

/* A hub's chunks are adjacent, and the first also holds what they share. */
typedef struct hub_chunk {
    int64_t table; /* its first slot */
    int64_t part;
    int64_t parts;
    int64_t item; /* the hub's place in the list */
    int32_t row;
    uint32_t slots;
    int64_t own_weight; /* shared; starts at 0 */
    int64_t counter;    /* shared; starts at 0 */
    choice best;
} hub_chunk;

typedef struct row_lists {
    const int64_t *offsets;
    int64_t rows;
    int64_t label_count;
    int64_t longest[ROWS_HUB]; /* of each class */
    int64_t chunk_entries;
    uint8_t *classes; /* 1 more than each row's class, and 0 for an empty row */

    int64_t starts[ROW_CLASSES]; /* of each class's list in `items` */
    int32_t *items;
    hub_chunk *chunks;
    uint32_t *hub_tables; /* all free between uses */
    int64_t first_slot;   /* that `hub_tables` holds */
    row_counts *counts;   /* of what is listed */
} row_lists;

#endif
