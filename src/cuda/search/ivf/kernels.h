/* The kernels of the IVF search for wide rows and for lookups, and their arguments. */
#pragma once

#include "cuda/search/kernels.h"
#include "graph/search/rules/ivf/steps.h"

enum {
    /* A tile has a multiple of TILE_STEP_ROWS rows, and a warp's registers hold sums for the most.
     */
    TILE_STEP_ROWS = 2 * GROUP_ROWS,
    LARGEST_TILE_ROWS = 4 * TILE_STEP_ROWS,
    /* A tile's columns are padded to a multiple of this, the columns that a warp loads at once. */
    TILE_STEP_COLUMNS = 4 * STEP_COLUMNS,
    /* The queries that a warp multiplies by a tile at once. */
    WARP_QUERIES = 2 * GROUP_ROWS,
    /* So many queries repay loading a tile, and still divide the work evenly. */
    MOST_TILE_QUERIES = 2048,
    /* select_ivf_lists reads keys in words of this many. */
    KEYS_PER_WORD = 4
};

/* A block's work: some rows of one IVF list, against some of the list's visitors. */
typedef struct list_tile {
    position_range range; /* the positions that count; the tile starts at the group of the first */
    const int32_t *buffers;
    int64_t count;
} list_tile;

typedef struct tiles_args {
    probe_stage stage;
    int64_t ivf_lists;
    int64_t tile_rows;
    list_tile *tiles;
    int64_t *listed; /* the number of tiles */
    int64_t *taken;  /* how many of them blocks have started */
} tiles_args;

typedef struct tiled_keys_args {
    nearest_args nearest; /* for a `count` of 1, each point has one word of keys, all the largest */
    int64_t tile_rows;
    int64_t tile_points; /* a multiple of WARP_QUERIES */
} tiled_keys_args;

typedef struct scan_args {
    lookup_job job;
    int64_t list_warps; /* the warps that share one list */
} scan_args;

#define IVF_KERNELS(X)                                                                             \
    X(list_tiles)                                                                                  \
    X(estimate_tiles) X(key_tiles) X(keep_estimates) X(encode_points) X(key_centres) X(scan_codes)

IVF_KERNELS(DECLARE_KERNEL)
IVF_STEPS(DECLARE_STEP_KERNEL)
