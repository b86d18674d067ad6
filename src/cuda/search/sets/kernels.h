/* The kernels for rows that are sets, their arguments, and the shapes that their launches need. */
#pragma once

#include "cuda/runtime/kernel.h"
#include "graph/search/rules/sets/steps.h"

enum {
    /* A lane loads 16 bytes of a bitmap, and eight lanes a cache line. */
    GPU_STRIP_ROWS = 128,
    TILE_STRIPS = 8,
    GPU_TILE_ROWS = TILE_STRIPS * GPU_STRIP_ROWS
};

/* A visit is one query with one tile. Visits are numbered tile by tile. */
typedef struct filter_bitmaps_args {
    bitmap_stage stage;
    int64_t visits;
    int64_t span; /* the visits that a block takes at a time */
} filter_bitmaps_args;

/* An owner with those of its partners from a place in the list, as many as a block takes. */
typedef struct owner_task {
    int32_t owner;
    int32_t first;
} owner_task;

typedef struct task_counts {
    int32_t listed;
    int32_t taken;
} task_counts;

typedef struct partners_args {
    partners_job job;
    int32_t warp_row;      /* the longest owner that a warp takes */
    int32_t task_partners; /* the most partners in a block's task */
    int32_t table_share;   /* a table has at least this many slots for each column in it */
    owner_task *tasks;
    task_counts *counts;
} partners_args;

enum {
    /* A thread's share of a table in words, and of a task's partners. */
    WARP_TABLE_WORDS = 32,
    BLOCK_TABLE_WORDS = 32,
    THREAD_PARTNERS = 4
};

/* clang-format off */
#define SETS_KERNELS(X) \
    X(filter_bitmaps) X(count_by_warps) X(count_by_blocks) X(multiply_by_warps) \
    X(multiply_by_blocks)
/* clang-format on */

SETS_KERNELS(DECLARE_KERNEL)
SETS_STEPS(DECLARE_STEP_KERNEL)
SETS_REDUCTIONS(DECLARE_REDUCTION_KERNEL)
