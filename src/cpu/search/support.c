/* The search by support on the CPU (rules/support.h). A thread takes a few queries through all the
 * tiles, so it alone writes to their buffers. It reads only the rows that a posting has reached. */
#include "cpu/search/ops.h"
#include "graph/primitives/host_sort.h"

#include <omp.h>

enum {
    /* A thread takes this many queries at a time, which keeps a tile's postings in its cache. */
    CHUNK_QUERIES = 32,
    /* This many buckets are looked up together, so that their cache misses overlap. */
    GROUP_POSTING_LISTS = 64,
    /* A list is too short for the processor to prefetch, so its start is fetched this far ahead. */
    LISTS_AHEAD = 3,
    PREFETCHED_POSTINGS = 64,
    LINE_POSTINGS = 8
};

/* One thread's workspace. The products and the supports are all 0 between tiles. */
typedef struct tile_products {
    double products[CPU_TILE_ROWS];
    int32_t supports[CPU_TILE_ROWS];
    uint16_t reached[CPU_TILE_ROWS + 1];
} tile_products;

/* Returns how many rows have been reached, which was `count` before. */
static int64_t add_posting_list(const support_stage *stage, int64_t first_row,
                                const posting_list *matched, double value, int64_t count,
                                tile_products *own) {
    const row_block rows = stage->held.rows;
    const posting_list list = *matched;
    const posting *entries = stage->index.entries + list.begin;
    for (int64_t at = 0; at < list.length; at++) {
        uint32_t slot = entries[at].place ^ list.tag;
        if (slot < MOST_TILE_ROWS) {
            own->products[slot] +=
                value * exact_posted_value(&rows, first_row + slot, list.col, entries[at].value);
            own->reached[count] = (uint16_t)slot;
            count += own->supports[slot]++ == 0;
        }
    }
    return count;
}

FOLDED_RULE void prefetch_list(const postings *index, const posting_list *list) {
    for (int at = 0; at < PREFETCHED_POSTINGS; at += LINE_POSTINGS) {
        __builtin_prefetch(index->entries + list->begin + min64(at, list->length));
    }
}

/* Returns the number of rows that it reached. */
static int64_t multiply_tile(const support_stage *stage, const support_query *query, int64_t tile,
                             tile_products *own) {
    int64_t reached = 0;
    for (int64_t first = 0; first < query->row.count; first += GROUP_POSTING_LISTS) {
        posting_list group[GROUP_POSTING_LISTS];
        int64_t count = min64(GROUP_POSTING_LISTS, query->row.count - first);
        for (int64_t at = 0; at < count; at++) {
            group[at] = find_support_list(stage, query, tile, first + at);
            __builtin_prefetch(stage->index.entries + group[at].begin);
        }
        for (int64_t at = 0; at < count; at++) {
            if (at + LISTS_AHEAD < count) {
                prefetch_list(&stage->index, &group[at + LISTS_AHEAD]);
            }
            reached = add_posting_list(stage, tile * stage->index.tile_rows, &group[at],
                                       entry_at(&query->row, first + at), reached, own);
        }
    }
    return reached;
}

static void keep_best(const candidates *held, int64_t buffer) {
    int64_t top = held->wanted.top;
    if (top > 0 && held->filled[buffer] >= top && !buffer_overflowed(held, buffer)) {
        held->bounds[buffer] =
            host_select(held->keys + buffer * held->capacity, held->filled[buffer], top);
        held->filled[buffer] = top;
    }
    held->kept[buffer] = held->filled[buffer];
}

static void append_key(const candidates *held, int64_t buffer, support_query *query, uint64_t key) {
    int64_t at = held->filled[buffer]++;
    if (at < held->capacity) {
        held->keys[buffer * held->capacity + at] = key;
    }
    if (buffer_makes_room(held) && at + 1 == 2 * held->wanted.top) {
        keep_best(held, buffer);
        set_support_bound(query, held->bounds[buffer]);
    }
}

static void search_tile(const support_stage *stage, int64_t buffer, int64_t tile,
                        tile_products *own) {
    support_query query = begin_support_query(&stage->held, buffer);
    if (buffer_overflowed(&stage->held, buffer) || !support_tile_is_wanted(stage, &query, tile)) {
        return;
    }
    int64_t reached = multiply_tile(stage, &query, tile, own);
    for (int64_t at = 0; at < reached; at++) {
        int slot = own->reached[at];
        int64_t row = tile * stage->index.tile_rows + slot;
        if (support_may_pass(stage, &query, row, own->products[slot], own->supports[slot])) {
            uint64_t key =
                support_key(stage, &query, row, own->products[slot], own->supports[slot]);
            if (key != NO_KEY) {
                append_key(&stage->held, buffer, &query, key);
            }
        }
        own->products[slot] = 0;
        own->supports[slot] = 0;
    }
}

static void search_chunk(graph_context *context, support_stage stage, int64_t begin, int64_t end,
                         tile_products *own) {
    for (int64_t tile = 0; tile < stage.index.tiles && !context_cancelled(context); tile++) {
        for (int64_t buffer = begin; buffer < end; buffer++) {
            search_tile(&stage, buffer, tile, own);
        }
    }
    for (int64_t buffer = begin; buffer < end; buffer++) {
        keep_best(&stage.held, buffer);
    }
}

graph_status cpu_search_by_support(scope *scratch, const support_stage *stage) {
    graph_context *context = scratch->context;
    int64_t buffers = stage->held.buffers;
    int threads = cpu_threads_that_fit(context, buffers * stage->index.tiles * ROW_WORK,
                                       sizeof(tile_products));
    int64_t chunk = min64(CHUNK_QUERIES, cpu_chunk_rows(buffers, threads));
    tile_products *all = NULL;
    TRY(NEW_ZEROED(scratch, &all, threads));
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (int64_t first = 0; first < buffers; first += chunk) {
        search_chunk(context, *stage, first, min64(buffers, first + chunk),
                     &all[omp_get_thread_num()]);
    }
    return context_poll(context);
}
