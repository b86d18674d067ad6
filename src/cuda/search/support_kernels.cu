/* The search by support on the GPU (rules/support.h). A warp takes one query through all the tiles,
 * with the tile's accumulators in shared memory, so it alone writes to the query's buffer. */
#include "cuda/search/kernels.h"
#include "cuda/search/select.cuh"

/* A warp's accumulators, which are all 0 between tiles. */
struct tile_products {
    double products[GPU_SUPPORT_ROWS];
    int32_t supports[GPU_SUPPORT_ROWS];
};

/* Adds the term of each lane whose `slot` is not -1. Lanes with the same slot take turns from the
 * lowest, which has the earliest column. */
DEVICE void add_in_order(tile_products *own, int slot, double term) {
    int earlier = count_lanes_below(__match_any_sync(ALL_LANES, slot));
    int turn = slot < 0 ? -1 : earlier;
    for (int now = 0; __any_sync(ALL_LANES, turn >= now); now++) {
        if (turn == now) {
            own->products[slot] += term;
            own->supports[slot]++;
        }
        __syncwarp();
    }
}

/* Each lane finds the posting list of one column, and the warp then shares out their postings.
 * Returns whether there were any. */
DEVICE bool multiply_tile(const support_stage &stage, const support_query &query, int64_t tile,
                          tile_products *own) {
    bool reached = false;
    for (int64_t entry = lane(); entry - lane() < query.row.count; entry += WARP_THREADS) {
        posting_list list = find_support_list(&stage, &query, tile, entry);
        double own_value = list.length > 0 ? entry_at(&query.row, entry) : 0;
        prefetch_values(stage.index.entries + list.begin, list.length);
        for_each_in_ranges(list.begin, (int)list.length, [&](int owner, int64_t at, bool valid) {
            uint32_t tag = __shfl_sync(ALL_LANES, list.tag, owner);
            int32_t col = __shfl_sync(ALL_LANES, list.col, owner);
            double term = __shfl_sync(ALL_LANES, own_value, owner);
            int slot = -1;
            if (valid) {
                posting posted = stage.index.entries[at];
                if ((posted.place ^ tag) < MOST_TILE_ROWS) {
                    slot = (int)(posted.place ^ tag);
                    int64_t row = tile * stage.index.tile_rows + slot;
                    term *= exact_posted_value(&stage.held.rows, row, col, posted.value);
                }
            }
            add_in_order(own, slot, term);
            reached = true;
        });
    }
    return reached;
}

/* Keeps the best `top` of the `filled` keys, lowers the bound, and returns how many are left. */
DEVICE int64_t keep_best_keys(uint64_t *keys, int64_t filled, int64_t top, support_query *query) {
    __syncwarp();
    set_support_bound(query, min(query->bound, warp_select(keys, filled, top)));
    int64_t kept = compact_keys(keys, filled, query->bound);
    __syncwarp();
    return kept;
}

/* Appends each lane's key unless it is NO_KEY, and returns the new `filled`. That stays above the
 * capacity after an overflow. */
DEVICE int64_t append_keys(const candidates &held, uint64_t *keys, int64_t filled, uint64_t key,
                           support_query *query) {
    unsigned lanes = __ballot_sync(ALL_LANES, key != NO_KEY);
    int64_t at = filled + count_lanes_below(lanes);
    if (key != NO_KEY && at < held.capacity) {
        keys[at] = key;
    }
    filled += __popc(lanes);
    if (buffer_makes_room(&held) && filled >= 2 * held.wanted.top && filled <= held.capacity) {
        return keep_best_keys(keys, filled, held.wanted.top, query);
    }
    return filled;
}

/* Returns the key of a row of the tile or NO_KEY, and clears its accumulators. */
DEVICE uint64_t take_key(const support_stage &stage, const support_query &query, int64_t tile,
                         int slot, tile_products *own) {
    int32_t support = own->supports[slot];
    if (support == 0) {
        return NO_KEY;
    }
    double products = own->products[slot];
    own->products[slot] = 0;
    own->supports[slot] = 0;
    int64_t row = tile * stage.index.tile_rows + slot;
    return support_may_pass(&stage, &query, row, products, support)
               ? support_key(&stage, &query, row, products, support)
               : NO_KEY;
}

DEVICE void search_query(const support_stage &stage, int64_t buffer, tile_products *own) {
    const candidates &held = stage.held;
    support_query query = begin_support_query(&held, buffer);
    uint64_t *keys = held.keys + buffer * held.capacity;
    int64_t filled = 0;
    for (int64_t tile = 0; tile < stage.index.tiles && filled <= held.capacity; tile++) {
        __syncwarp();
        if (support_tile_is_wanted(&stage, &query, tile) &&
            multiply_tile(stage, query, tile, own)) {
            for (int slot = lane(); slot < stage.index.tile_rows; slot += WARP_THREADS) {
                uint64_t key = take_key(stage, query, tile, slot, own);
                filled = append_keys(held, keys, filled, key, &query);
            }
        }
    }
    if (filled <= held.capacity) {
        filled = keep_best_keys(keys, filled, held.wanted.top, &query);
    }
    if (lane() == 0) {
        held.kept[buffer] = held.filled[buffer] = filled;
    }
}

SHAPED_KERNEL(search_by_support, support_stage, WARP_THREADS, ANY_BLOCK,
              sizeof(tile_products) / WARP_THREADS) {
    tile_products *own = (tile_products *)shared_words + threadIdx.x / WARP_THREADS;
    for (int slot = lane(); slot < GPU_SUPPORT_ROWS; slot += WARP_THREADS) {
        own->products[slot] = 0;
        own->supports[slot] = 0;
    }
    FOR_EACH_WARP_ITEM(buffer, args.held.buffers) {
        search_query(args, buffer, own);
    }
}
