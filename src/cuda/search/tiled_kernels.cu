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
    int row_panels;
    int query_panels;
    int row_panel;
    int query_panel;

    __device__ explicit warp_place(int block)
        : row_panels(tile_row_panels(block)), query_panels(block / WARP_THREADS / row_panels),
          row_panel(threadIdx.x / WARP_THREADS % row_panels),
          query_panel(threadIdx.x / WARP_THREADS / row_panels) {
    }
};

/* The ring of slices in shared memory. */
struct slice_ring {
    uint4 *query_words; /* the lane's first word of the warp's panels, in the first slice */
    uint4 *row_words;
    int slice_words;
    int depth;

    __device__ slice_ring(int block, const warp_place &place) {
        uint4 *words = (uint4 *)(shared_words + block * HITS_PER_LANE) + lane();
        query_words = words + place.query_panel * SLICE_PANEL_WORDS;
        row_words = words + (place.query_panels + place.row_panel) * SLICE_PANEL_WORDS;
        slice_words = (place.query_panels + place.row_panels) * SLICE_PANEL_WORDS;
        depth = DEEP_PIPELINE * slice_words <= block * SLICE_WORDS_PER_THREAD ? DEEP_PIPELINE : 2;
    }

    __device__ int after(int offset) const {
        return offset == (depth - 1) * slice_words ? 0 : offset + slice_words;
    }

    /* Waits until the oldest slice that is on its way has arrived, for the whole block. */
    __device__ void wait() const {
        depth == DEEP_PIPELINE ? __pipeline_wait_prior(DEEP_PIPELINE - 2)
                               : __pipeline_wait_prior(0);
        __syncthreads();
    }
};

/* One warp's part of a panel, which is every `sharers`th group from `first_group`. */
struct panel_part {
    uint4 *to;
    const uint4 *from;
    int first_group;
    int sharers;

    __device__ panel_part(uint4 *to, const uint4 *from, int group_words, int first_group,
                          int sharers)
        : to(to + first_group * SLICE_GROUP_WORDS), from(from + (int64_t)first_group * group_words),
          first_group(first_group), sharers(sharers) {
    }

    __device__ void copy(int offset, int group_words) const {
        for (int group = 0; group < PANEL_GROUPS; group += sharers) {
            if (PANEL_GROUPS % sharers == 0 || first_group + group < PANEL_GROUPS) {
#pragma unroll
                for (int word = 0; word < SLICE_GROUP_WORDS; word += WARP_THREADS) {
                    __pipeline_memcpy_async(to + offset + group * SLICE_GROUP_WORDS + word,
                                            from + (int64_t)group * group_words + word,
                                            sizeof(uint4));
                }
            }
        }
    }
};

/* Copies a warp's part of each slice of a span in turn: all columns of one tile, then the next. */
struct slice_copier {
    panel_part queries;
    panel_part rows;
    int group_words;
    int tile_rows;
    int own_first; /* the first row of the warp's panel, in a tile */
    int rows_left; /* from the start of this tile to the end of the span */
    int word = 0;
    int offset = 0;

    __device__ void copy_next(const slice_ring &ring) {
        if (rows_left > 0) {
            queries.copy(offset, group_words);
        }
        if (rows_left > own_first) {
            rows.copy(offset, group_words);
        }
        __pipeline_commit();
        offset = ring.after(offset);
        queries.from += SLICE_GROUP_WORDS;
        rows.from += SLICE_GROUP_WORDS;
        word += SLICE_GROUP_WORDS;
        if (word == group_words) {
            word = 0;
            queries.from -= group_words;
            rows.from += (int64_t)(tile_rows / GROUP_ROWS - 1) * group_words;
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

/* No warp multiplies meanwhile, so all loads are started at once. */
template <typename Test, typename Queries>
DEVICE void test_panel(span<Queries> *work, const group_sums (&sums)[PANEL_GROUPS], int first) {
    float4 biases[PANEL_GROUPS];
    float4 extras[PANEL_GROUPS];
#pragma unroll
    for (int group = 0; group < PANEL_GROUPS; group++) {
        biases[group] = __ldg(lane_biases(*work) + (first + group * GROUP_ROWS) / 4);
        extras[group] = Test::load(*work, first + group * GROUP_ROWS);
    }
    Test test(*work);
#pragma unroll
    for (int group = 0; group < PANEL_GROUPS; group++) {
        test.apply(work, sums[group], biases[group], extras[group], first + group * GROUP_ROWS);
    }
}

/* All warps of the block call it. One with no panel multiplies other words, and tests nothing. Each
 * step's words are loaded while the step before is multiplied. */
template <typename Test, typename Queries>
static __device__ __forceinline__ void scan_tiles(span<Queries> work, int block, bool has_queries) {
    static_assert(SLICE_STEPS == 2, "the loop alternates between two sets of registers");
    const dense_stage *stage = work.stage;
    warp_place place(block);
    slice_ring ring(block, place);
    int own_first = place.row_panel * PANEL_ROWS;
    int group_words = (int)(stage->rows.width / STEP_COLUMNS * WARP_THREADS);
    slice_copier copier = {{ring.query_words, work.queries.words(stage).first, group_words,
                            place.row_panel, place.row_panels},
                           {ring.row_words, lane_words(stage->rows, work.begin + own_first),
                            group_words, place.query_panel, place.query_panels},
                           group_words,
                           place.row_panels * PANEL_ROWS,
                           own_first,
                           work.rows};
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
            even.add_to(sums);
            copier.copy_next(ring);
            ring.wait();
            offset = ring.after(offset);
            even.load(ring, offset);
            odd.add_to(sums);
        }
        if (has_queries && first < work.rows) {
            test_panel<Test>(&work, sums, first);
        }
    }
    emit_hits(work);
    __syncthreads();
}

template <typename Queries, typename Test>
DEVICE void filter_tiles(const product_args &args) {
    const dense_stage &stage = args.stage.dense;
    warp_place place(blockDim.x);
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
        if (!__syncthreads_or(has_queries && is_searching(work))) {
            continue;
        }
        /* The usual block gets a copy of the loop whose addresses are constants. */
        if (blockDim.x == TILED_BLOCK) {
            scan_tiles<Test>(work, TILED_BLOCK, has_queries);
        } else {
            scan_tiles<Test>(work, blockDim.x, has_queries);
        }
    }
}

#define TILED_KERNEL(name, queries_type, test_type)                                                \
    SHAPED_KERNEL(name, product_args, WHOLE_BLOCK, TILED_BLOCK,                                    \
                  HITS_PER_LANE * sizeof(uint32_t) + SLICE_WORDS_PER_THREAD * sizeof(uint4)) {     \
        filter_tiles<queries_type, test_type>(args);                                               \
    }

TILED_KERNEL(filter_product_tiled, adjacent_queries, one_way_test)
TILED_KERNEL(filter_mirrored_tiled, mirrored_queries, mirrored_test)
