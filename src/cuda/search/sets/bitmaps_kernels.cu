/* The bitmap filter on the GPU. Eight lanes take a query through a tile, each with a strip of its
 * own, so that together they read whole cache lines. A block fills a multiprocessor and takes
 * thousands of queries through the same tile, whose bitmaps then stay in the L1 cache. The lanes
 * exchange nothing. */
#include "cuda/runtime/grid.cuh"
#include "cuda/search/sets/kernels.h"

static constexpr int STRIP_WORDS = GPU_STRIP_ROWS / WORD_ROWS;

/* A query with a strip. */
struct strip_visit {
    int64_t buffer;
    int64_t first; /* the strip's first position */
    const uint4 *lines;
    set_query query;
    int32_t allowed;
};

static __device__ __noinline__ void emit_row(const bitmap_stage &stage, int64_t buffer,
                                             int64_t position, int32_t shared) {
    emit_shared(&stage, buffer, &stage.queries[buffer], position, shared);
}

template <int DIGITS>
struct strip_counters {
    uint32_t digits[STRIP_WORDS][DIGITS];
    uint32_t alive[STRIP_WORDS]; /* the rows that have not been rejected */

    __device__ sliced_counters of(int word) {
        return {digits[word], DIGITS, 1};
    }

    /* Adds the bitmaps of a column_group, and returns whether any row is left. */
    __device__ bool add(const uint4 *lines, uint4 group) {
        const uint32_t pairs[] = {group.x, group.y, group.z, group.w};
        uint32_t words[STRIP_WORDS][GROUP_COLUMNS];
#pragma unroll
        for (int at = 0; at < GROUP_COLUMNS; at++) {
            uint32_t col = at % 2 ? pairs[at / 2] >> 16 : pairs[at / 2] & 0xffffU;
            uint4 line = __ldg(lines + (size_t)col * TILE_STRIPS);
            words[0][at] = line.x;
            words[1][at] = line.y;
            words[2][at] = line.z;
            words[3][at] = line.w;
        }
        uint32_t any = 0;
#pragma unroll
        for (int word = 0; word < STRIP_WORDS; word++) {
            alive[word] &= ~add_group(of(word), words[word]);
            any |= alive[word];
        }
        return any != 0;
    }
};

template <int DIGITS>
DEVICE void filter_strip(const bitmap_stage &stage, const strip_visit &visit) {
    strip_counters<DIGITS> strip;
#pragma unroll
    for (int word = 0; word < STRIP_WORDS; word++) {
        start_counters(strip.of(word), visit.allowed);
        strip.alive[word] = UINT32_MAX;
    }
    /* The queries bypass the L1 cache, which the tile needs, and so are loaded one group ahead. */
    const uint4 *groups = (const uint4 *)(stage.groups + visit.query.first_group);
    uint4 next = visit.query.size > 0 ? __ldcg(groups) : uint4{};
    bool any = true;
#pragma unroll 1
    for (int32_t left = visit.query.size; left > 0 && any; left -= GROUP_COLUMNS) {
        uint4 group = next;
        if (left > GROUP_COLUMNS) {
            next = __ldcg(++groups);
        }
        any = strip.add(visit.lines, group);
    }
    if (!any) {
        return;
    }
#pragma unroll
    for (int word = 0; word < STRIP_WORDS; word++) {
        int64_t first = visit.first + word * WORD_ROWS;
        for (uint32_t rows = strip.alive[word] & staged_rows(&stage, first); rows != 0;
             rows &= rows - 1) {
            int32_t spare = spare_misses(strip.of(word), lowest_bit(rows));
            emit_row(stage, visit.buffer, first + lowest_bit(rows),
                     visit.query.size - visit.allowed + spare);
        }
    }
}

/* Wide counters have a function of their own, so that only they spill registers. */
static __device__ __noinline__ void filter_strip_widely(const bitmap_stage &stage,
                                                        strip_visit visit) {
    filter_strip<MOST_DIGITS>(stage, visit);
}

DEVICE void visit_strip(const bitmap_stage &stage, int64_t buffer, int64_t tile) {
    int part = lane() % TILE_STRIPS;
    int64_t strip = tile * TILE_STRIPS + part;
    strip_visit visit = {buffer, strip * GPU_STRIP_ROWS,
                         (const uint4 *)stage.index.words +
                             tile * (stage.index.cols + 1) * TILE_STRIPS + part};
    uint4 query = __ldcg((const uint4 *)&stage.queries[buffer]);
    memcpy(&visit.query, &query, sizeof query);
    visit.allowed = allowed_misses(&stage.held, &visit.query, stage.index.strip_sizes[strip]);
    if (visit.allowed < 0 || visit.first >= stage.end ||
        visit.first + GPU_STRIP_ROWS <= stage.begin) {
        return;
    }
    if (visit.allowed < 1 << FEW_DIGITS) {
        filter_strip<FEW_DIGITS>(stage, visit);
    } else {
        filter_strip_widely(stage, visit);
    }
}

LEAN_KERNEL(96, filter_bitmaps, filter_bitmaps_args, WHOLE_BLOCK, MAX_BLOCK_THREADS, 0) {
    const bitmap_stage &stage = args.stage;
    int64_t buffers = stage.held.buffers;
    int step = blockDim.x / TILE_STRIPS;
    for (int64_t first = blockIdx.x * args.span; first < args.visits;
         first += gridDim.x * args.span) {
        int count = (int)min64(args.span, args.visits - first);
        int64_t tile = stage.begin / GPU_TILE_ROWS + first / buffers;
        uint32_t buffer = (uint32_t)(first % buffers) + threadIdx.x / TILE_STRIPS;
        for (int at = threadIdx.x / TILE_STRIPS; at - lane() / TILE_STRIPS < count;
             at += step, buffer += step) {
            if (buffer >= buffers) {
                tile += buffer / (uint32_t)buffers;
                buffer %= (uint32_t)buffers;
            }
            if (at < count) {
                visit_strip(stage, buffer, tile);
            }
            __syncwarp();
        }
        __syncthreads(); /* only for speed: it keeps the warps on the same tile */
    }
}
