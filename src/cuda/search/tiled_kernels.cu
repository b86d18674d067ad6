/* The product filter for rows that are too wide for the registers, as a tiled matrix product.
 *
 * The warps of a block form a grid of panels of queries by panels of rows, and each multiplies its
 * own pair. A slice of columns of all those panels is copied to shared memory asynchronously, a few
 * slices ahead of the one that is being multiplied. The packed order needs no rearranging. */
#include "cuda/search/mirror.cuh"

#include <cuda_pipeline.h>

constexpr int SLICE_GROUP_WORDS = SLICE_STEPS * WARP_THREADS;
constexpr int SLICE_PANEL_WORDS = PANEL_GROUPS * SLICE_GROUP_WORDS;

/* The room for slices. It holds DEEP_PIPELINE of them for the usual grids, and 2 for any. */
constexpr int SLICE_WORDS_PER_THREAD = 32;
constexpr int DEEP_PIPELINE = 4;

/* The blocks that run at once take this many tiles of queries, which then stay in the L2 cache. */
constexpr int BAND_TILES = 16;

/* A warp's place in its block's grid. */
struct warp_place {
    int row_panels = tile_row_panels(blockDim.x);
    int query_panels = blockDim.x / WARP_THREADS / row_panels;
    int row_panel = threadIdx.x / WARP_THREADS % row_panels;
    int query_panel = threadIdx.x / WARP_THREADS / row_panels;
};

/* The ring of slices in shared memory. The warps that share a panel each copy some of its groups.
 */
struct slice_ring {
    uint4 *query_words; /* the lane's first word of the warp's panels, in the first slice */
    uint4 *row_words;
    int slice_words;
    int depth;
    unsigned query_groups = 0; /* a bit for each group that this warp copies */
    unsigned row_groups = 0;

    __device__ explicit slice_ring(const warp_place &place) {
        uint4 *words = (uint4 *)(shared_words + blockDim.x * HITS_PER_LANE) + lane();
        query_words = words + place.query_panel * SLICE_PANEL_WORDS;
        row_words = words + (place.query_panels + place.row_panel) * SLICE_PANEL_WORDS;
        slice_words = (place.query_panels + place.row_panels) * SLICE_PANEL_WORDS;
        bool is_roomy = DEEP_PIPELINE * slice_words <= (int)blockDim.x * SLICE_WORDS_PER_THREAD;
        depth = is_roomy ? DEEP_PIPELINE : 2;
        for (int group = 0; group < PANEL_GROUPS; group++) {
            query_groups |= (group % place.row_panels == place.row_panel) << group;
            row_groups |= (group % place.query_panels == place.query_panel) << group;
        }
    }

    __device__ int after(int offset) const {
        return offset + slice_words == depth * slice_words ? 0 : offset + slice_words;
    }

    /* Waits until the oldest slice that is on its way has arrived, for the whole block. */
    __device__ void wait() const {
        depth == DEEP_PIPELINE ? __pipeline_wait_prior(DEEP_PIPELINE - 2)
                               : __pipeline_wait_prior(0);
        __syncthreads();
    }
};

DEVICE void copy_groups(uint4 *to, const uint4 *from, int64_t group_words, unsigned groups) {
#pragma unroll
    for (int group = 0; group < PANEL_GROUPS; group++) {
        if (groups >> group & 1) {
#pragma unroll
            for (int word = 0; word < SLICE_GROUP_WORDS; word += WARP_THREADS) {
                __pipeline_memcpy_async(to + group * SLICE_GROUP_WORDS + word,
                                        from + group * group_words + word, sizeof(uint4));
            }
        }
    }
}

/* Copies a warp's part of each slice of a span in turn: all columns of one tile, then the next. */
struct slice_copier {
    const uint4 *queries; /* NULL if the warp's panel is past the last query */
    const uint4 *rows;
    int64_t group_words;
    int64_t word = 0;
    int rows_left; /* from the start of this tile to the end of the span */
    int tile_rows;
    int own_first; /* the first row of the warp's panel, in a tile */
    int offset = 0;

    __device__ void copy_next(const slice_ring &ring) {
        copy_groups(ring.query_words + offset, queries + word, group_words,
                    queries && rows_left > 0 ? ring.query_groups : 0);
        copy_groups(ring.row_words + offset, rows + word, group_words,
                    rows_left > own_first ? ring.row_groups : 0);
        __pipeline_commit();
        offset = ring.after(offset);
        word += SLICE_GROUP_WORDS;
        if (word == group_words) {
            word = 0;
            rows += tile_rows / GROUP_ROWS * group_words;
            rows_left -= tile_rows;
        }
    }
};

/* One step of columns of both panels, in registers. */
struct step_words {
    uint4 queries[PANEL_GROUPS];
    uint4 rows[PANEL_GROUPS];

    __device__ void load(const slice_ring &ring, int offset) {
#pragma unroll
        for (int group = 0; group < PANEL_GROUPS; group++) {
            queries[group] = ring.query_words[offset + group * SLICE_GROUP_WORDS];
            rows[group] = ring.row_words[offset + group * SLICE_GROUP_WORDS];
        }
    }

    __device__ void add_to(group_sums (&sums)[PANEL_GROUPS]) const {
#pragma unroll
        for (int group = 0; group < PANEL_GROUPS; group++) {
            sums[group].add(queries, rows[group]);
        }
    }
};

template <typename Second, typename Queries>
DEVICE void test_panel(span<Queries> *work, const group_sums (&sums)[PANEL_GROUPS], int first) {
    Second second(*work);
#pragma unroll
    for (int group = 0; group < PANEL_GROUPS; group++) {
        int row = first + group * GROUP_ROWS;
        queue_hits(work, sums[group], __ldg(lane_biases(*work) + row / 4), row);
        second.queue_hits(work, sums[group], second.load(*work, row), row);
    }
}

/* All warps of the block call it. One with no panel multiplies stale words, and tests nothing. Each
 * step's words are loaded while the step before is multiplied. */
template <typename Second, typename Queries>
DEVICE void scan_tiles(span<Queries> work, const warp_place &place, bool has_queries) {
    static_assert(SLICE_STEPS == 2, "the loop alternates between two sets of registers");
    const dense_stage *stage = work.stage;
    slice_ring ring(place);
    int own_first = place.row_panel * PANEL_ROWS;
    slice_copier copier = {has_queries ? work.queries.words(stage).first : nullptr,
                           lane_words(stage->rows, work.begin + own_first),
                           stage->rows.width / STEP_COLUMNS * WARP_THREADS};
    copier.rows_left = work.rows;
    copier.own_first = own_first;
    copier.tile_rows = place.row_panels * PANEL_ROWS;
    for (int ahead = 1; ahead < ring.depth; ahead++) {
        copier.copy_next(ring);
    }
    ring.wait();
    int offset = 0;
    int slices = (int)(stage->rows.width / (SLICE_STEPS * STEP_COLUMNS));
    for (int first = own_first; first - own_first < work.rows; first += copier.tile_rows) {
        group_sums sums[PANEL_GROUPS];
        float4 starts[PANEL_GROUPS];
        load_starts(work, starts);
#pragma unroll
        for (int group = 0; group < PANEL_GROUPS; group++) {
            sums[group].start(starts);
        }
        step_words even;
        step_words odd;
        even.load(ring, offset);
#pragma unroll 1
        for (int slice = 0; slice < slices; slice++) {
            odd.load(ring, offset + WARP_THREADS);
            copier.copy_next(ring);
            even.add_to(sums);
            ring.wait();
            offset = ring.after(offset);
            even.load(ring, offset);
            odd.add_to(sums);
        }
        if (has_queries && first < work.rows) {
            test_panel<Second>(&work, sums, first);
        }
    }
    emit_hits(work);
    __syncthreads();
}

template <typename Queries, typename Second>
DEVICE void filter_tiles(const product_args &args) {
    const dense_stage &stage = args.stage.dense;
    warp_place place;
    int64_t tiles = divide_up(stage.held.buffers, place.query_panels * PANEL_ROWS);
    int64_t spans = divide_up(stage.end - stage.begin, args.span_rows);
    for (int64_t item = blockIdx.x; item < tiles * spans; item += gridDim.x) {
        int64_t first_tile = item / (BAND_TILES * spans) * BAND_TILES;
        int64_t band_tiles = min64(BAND_TILES, tiles - first_tile);
        int64_t in_band = item - first_tile * spans;
        int64_t tile = first_tile + in_band % band_tiles;
        int64_t buffer = (tile * place.query_panels + place.query_panel) * PANEL_ROWS;
        int64_t begin = stage.begin + in_band / band_tiles * args.span_rows;
        int rows = (int)min64(args.span_rows, round_up(stage.end - begin, PANEL_ROWS));
        bool has_queries = buffer < stage.held.buffers;
        span<Queries> work = {&stage, {}, begin, rows, 0};
        work.queries.first_buffer = has_queries ? buffer : 0;
        if (__syncthreads_or(has_queries && is_searching(work))) {
            scan_tiles<Second>(work, place, has_queries);
        }
    }
}

#define TILED_KERNEL(name, queries_type, second_test)                                              \
    SHAPED_KERNEL(name, product_args, WHOLE_BLOCK, TILED_BLOCK,                                    \
                  HITS_PER_LANE * sizeof(uint32_t) + SLICE_WORDS_PER_THREAD * sizeof(uint4)) {     \
        filter_tiles<queries_type, second_test>(args);                                             \
    }

TILED_KERNEL(filter_product_tiled, adjacent_queries, no_second_test)
TILED_KERNEL(filter_mirrored_tiled, mirrored_queries, mirrored_test)
