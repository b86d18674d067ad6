/* Sums one query against one tile of postings, with a block, in its shared memory.
 *
 * Finding a query's buckets is a chain of loads that one warp can follow as fast as eight. So a
 * block takes as many visits as it has warps, each warp prepares one, and then the whole block sums
 * them in turn, a warp to each chunk of a bucket. */
#ifndef GRAPH_SRC_CUDA_SEARCH_TILE_SUMS_CUH
#define GRAPH_SRC_CUDA_SEARCH_TILE_SUMS_CUH

#include "cuda/runtime/grid.cuh"
#include "cuda/search/search_kernels.h"

#include <type_traits>

/* Part of a meeting, as it waits in shared memory. A segment has fewer than 2^32 postings. */
struct __align__(16) chunk {
    uint32_t begin;
    int32_t length;
    int32_t col;
    float value;
};

struct __align__(8) listed_accumulator {
    int32_t accumulator;
    int32_t sum;
};

/* A bucket is cut into chunks of two postings a lane, but into no more than a block has warps. */
static constexpr int CHUNK_LINES = 2;
static constexpr int CHUNK_POSTINGS = CHUNK_LINES * WARP_THREADS;
static constexpr int BUCKET_CHUNKS = 8;

/* For each warp. Two hide too little latency, and four spill registers and are often half empty. */
static constexpr int CHUNKS_UNDER_WAY = 3;

/* What is left of Hopper's shared memory beside the sums of three blocks. */
static constexpr int WAITING_CHUNKS = 78;
static constexpr int LISTED_ACCUMULATORS = 2 * WAITING_CHUNKS;

/* A query's visit to a tile. Its accumulators are listed once its chunks are summed. */
struct visit {
    union {
        chunk chunks[WAITING_CHUNKS];
        listed_accumulator listed[LISTED_ACCUMULATORS];
    };
    tile_query at;
    int32_t tile;
    int32_t unmet; /* the query's last entries, whose chunks found no room */
    int32_t chunk_count;
    int32_t listed_count;
    int32_t accumulators; /* 0 if there is nothing to do */
};

static constexpr int TILE_BYTES_PER_THREAD =
    THREAD_ACCUMULATORS * sizeof(int32_t) + (sizeof(visit) + WARP_THREADS - 1) / WARP_THREADS;

/* They are all 0 between visits. */
DEVICE int32_t *tile_sums() {
    return (int32_t *)shared_words;
}

/* A thread's four accumulators in one of its groups, from this one on. */
DEVICE int group_accumulator(int group) {
    return 4 * (group * blockDim.x + threadIdx.x);
}

DEVICE int4 &group_sums(int group) {
    return *(int4 *)(tile_sums() + group_accumulator(group));
}

DEVICE void choose_skipped(const sparse_stage &stage, tile_query *at, const row_view &query,
                           int64_t tile) {
    float squares[HEAVY_TIERS] = {};
    for (int64_t entry = lane(); entry - lane() < query.count; entry += WARP_THREADS) {
        posting_list matched = find_posting_list(&stage.held.how, &stage.index, tile, &query,
                                                 at->query.terms.factor, entry);
        add_heavy(&stage.index, matched.length, matched.value, squares);
    }
    for (int tier = 0; tier < HEAVY_TIERS; tier++) {
        squares[tier] = warp_sum(squares[tier]);
    }
    skip_heavy(&stage, at, tile, squares, query.count);
}

/* An entry's whole bucket, which is empty if it is skipped. */
DEVICE chunk find_postings(const sparse_stage &stage, const tile_query &at, const row_view &query,
                           int64_t tile, int64_t entry) {
    posting_list matched = find_posting_list(&stage.held.how, &stage.index, tile, &query,
                                             at.query.terms.factor, entry);
    return {(uint32_t)matched.begin,
            matched.length < skipped_length(&stage, &at) ? (int32_t)matched.length : 0, matched.col,
            matched.value};
}

/* Lists the chunks of as many of the query's entries as have room. */
DEVICE void list_chunks(const sparse_stage &stage, const tile_query &at, const row_view &query,
                        int64_t tile, visit *made) {
    int unmet = (int)query.count;
    int count = 0;
    for (int taken = WARP_THREADS; unmet > 0 && taken == WARP_THREADS; unmet -= taken) {
        chunk whole = find_postings(stage, at, query, tile, query.count - unmet + lane());
        uint32_t length = whole.length;
        int chunks = min(BUCKET_CHUNKS, (int)((length + CHUNK_POSTINGS - 1) / CHUNK_POSTINGS));
        int through = count + warp_prefix_sum(chunks);
        taken = __popc(__ballot_sync(ALL_LANES, through <= WAITING_CHUNKS));
        count = taken > 0 ? __shfl_sync(ALL_LANES, through, taken - 1) : count;
        uint32_t each = max((uint32_t)CHUNK_POSTINGS, (length + BUCKET_CHUNKS - 1) / BUCKET_CHUNKS);
        prefetch_values(stage.index.entries + whole.begin, min(whole.length, CHUNK_POSTINGS));
        for (int part = 0; part < chunks && lane() < taken; part++) {
            made->chunks[through - chunks + part] = {whole.begin + part * each,
                                                     (int32_t)min(each, length - part * each),
                                                     whole.col, whole.value};
        }
        __syncwarp();
    }
    if (lane() == 0) {
        made->unmet = unmet;
        made->chunk_count = count;
    }
}

/* By one warp. A stage that fills a matrix has no bounds. */
DEVICE void prepare_visit(const sparse_stage &stage, int64_t buffer, int64_t tile, visit *made) {
    tile_query at = begin_tile_query(&stage, buffer, tile);
    row_view query = row_at(&stage.held.queries, at.member);
    bool wanted = tile_is_wanted(&stage, &at);
    query.count = wanted ? query.count : 0;
    if (stage.held.bounds) {
        set_bound(&stage, &at, stage.held.bounds[buffer]);
        if (may_skip(&stage, &at)) {
            choose_skipped(stage, &at, query, tile);
        }
    }
    if (lane() == 0) {
        made->at = at;
        made->tile = (int32_t)tile;
        made->listed_count = 0;
        made->accumulators = wanted ? (int32_t)tile_accumulators(&stage, &at) : 0;
    }
    list_chunks(stage, at, query, tile, made);
}

/* Adds the first CHUNK_POSTINGS of each chunk, with all loads under way at once. There is
 * no branch for a posting: one that is absent, or another column's, adds 0 to the lane's own bank.
 * TERM_PRODUCT stands for every metric that sums_products. */
template <term_kind TERM>
DEVICE void add_postings(const sparse_stage &stage, const tile_query &at,
                         const chunk (&parts)[CHUNKS_UNDER_WAY]) {
    constexpr int LINES = CHUNKS_UNDER_WAY * CHUNK_LINES;
    uint2 loaded[LINES];
#pragma unroll
    for (int line = 0; line < LINES; line++) {
        const chunk &part = parts[line / CHUNK_LINES];
        const uint2 *entries = (const uint2 *)stage.index.entries + (part.begin + lane());
        int first = line % CHUNK_LINES * WARP_THREADS;
        loaded[line] = first + lane() < part.length ? __ldg(entries + first) : uint2{0, 0};
    }
    uint32_t marks = 0; /* of the terms that must also set bit 0 */
#pragma unroll
    for (int line = 0; line < LINES; line++) {
        const chunk &part = parts[line / CHUNK_LINES];
        uint2 &results = loaded[line];
        float y = __uint_as_float(results.y);
        results.x ^= find_bucket(&stage.index, 0, part.col).tag;
        bool counts =
            line % CHUNK_LINES * WARP_THREADS + lane() < part.length && results.x < MOST_TILE_ROWS;
        int32_t steps =
            TERM == TERM_PRODUCT
                ? product_steps(part.value, y)
                : shared_steps(TERM, part.value, y,
                               weight_at(&stage.held.how, part.col) * at.query.terms.factor);
        atomicAdd(&tile_sums()[counts ? results.x : lane()], counts ? steps : 0);
        marks |= counts && steps <= 0 ? 1U << line : 0;
    }
    if (marks != 0) {
#pragma unroll
        for (int line = 0; line < LINES; line++) {
            if (marks >> line & 1) {
                atomicOr(&tile_sums()[loaded[line].x], 1);
            }
        }
    }
}

/* What is left of a chunk of a long bucket, after its first CHUNK_POSTINGS. */
template <term_kind TERM>
DEVICE void add_rest(const sparse_stage &stage, const tile_query &at, chunk whole) {
    for (int done = CHUNK_POSTINGS; done < whole.length;
         done += CHUNKS_UNDER_WAY * CHUNK_POSTINGS) {
        chunk parts[CHUNKS_UNDER_WAY];
#pragma unroll
        for (int turn = 0; turn < CHUNKS_UNDER_WAY; turn++) {
            int first = done + turn * CHUNK_POSTINGS;
            parts[turn] = {whole.begin + first, whole.length - first, whole.col, whole.value};
        }
        add_postings<TERM>(stage, at, parts);
    }
}

/* Hands a warp its chunks: its share of those that wait, and then its share of the unmet entries,
 * whose buckets it finds itself and takes whole. */
struct chunk_source {
    int waiting;    /* the next that waits */
    int unmet;      /* entries from the warp's next one on */
    unsigned lanes; /* whose bucket is still to be taken */
    chunk own;

    /* False if there are none left. */
    __device__ bool take(const sparse_stage &stage, const visit &now,
                         chunk (&parts)[CHUNKS_UNDER_WAY]) {
        int warps = blockDim.x / WARP_THREADS;
        if (waiting < now.chunk_count) {
#pragma unroll
            for (int turn = 0; turn < CHUNKS_UNDER_WAY; turn++, waiting += warps) {
                parts[turn] = waiting < now.chunk_count ? now.chunks[waiting] : chunk{};
            }
            return true;
        }
        for (; lanes == 0 && unmet > 0; unmet -= blockDim.x) {
            row_view query = row_at(&stage.held.queries, now.at.member);
            own =
                find_postings(stage, now.at, query, now.tile, query.count - unmet + lane() * warps);
            lanes = __ballot_sync(ALL_LANES, own.length > 0);
        }
        if (lanes == 0) {
            return false;
        }
#pragma unroll
        for (int turn = 0; turn < CHUNKS_UNDER_WAY; turn++, lanes &= lanes - 1) {
            auto from_lane = [&](auto field) {
                return __shfl_sync(ALL_LANES, field, __ffs(lanes) - 1);
            };
            parts[turn] = {from_lane(own.begin), from_lane(lanes ? own.length : 0),
                           from_lane(own.col), from_lane(own.value)};
        }
        return true;
    }
};

DEVICE bool has_long_chunk(const chunk (&parts)[CHUNKS_UNDER_WAY]) {
    int longest = 0;
#pragma unroll
    for (const chunk &part : parts) {
        longest = max(longest, part.length);
    }
    return longest > CHUNK_POSTINGS;
}

template <term_kind TERM>
DEVICE void add_chunks(const sparse_stage &stage, const visit &now) {
    int warp = threadIdx.x / WARP_THREADS;
    chunk_source source = {warp, now.unmet - warp, 0, {}};
    chunk parts[CHUNKS_UNDER_WAY];
#pragma unroll 1
    while (source.take(stage, now, parts)) {
        add_postings<TERM>(stage, now.at, parts);
        /* The chunks move up a place at a time, since registers cannot be indexed. */
#pragma unroll 1
        while (has_long_chunk(parts)) {
            add_rest<TERM>(stage, now.at, parts[0]);
#pragma unroll
            for (int turn = 0; turn < CHUNKS_UNDER_WAY; turn++) {
                parts[turn] = turn + 1 < CHUNKS_UNDER_WAY ? parts[turn + 1] : chunk{};
            }
        }
    }
}

DEVICE void sum_tile(const sparse_stage &stage, const visit &now) {
    switch (sums_products(&stage.held.how) ? TERM_PRODUCT : stage.held.how.term) {
    case TERM_PRODUCT:
        return add_chunks<TERM_PRODUCT>(stage, now);
    case TERM_ABSOLUTE:
    case TERM_BRAY:
        return add_chunks<TERM_ABSOLUTE>(stage, now);
    case TERM_BOTH:
        return add_chunks<TERM_BOTH>(stage, now);
    case TERM_UNEQUAL:
        return add_chunks<TERM_UNEQUAL>(stage, now);
    case TERM_CANBERRA:
        return add_chunks<TERM_CANBERRA>(stage, now);
    default:
        return add_chunks<TERM_LARGEST>(stage, now);
    }
}

/* A block's visits are those of one buffer to adjacent tiles, where the stage has so many, since
 * they take equally long to prepare. All buffers meet these tiles before the next, which keeps
 * their long buckets in the cache. */
DEVICE void prepare_item(const sparse_stage &stage, int64_t item, visit *made) {
    int64_t warps = blockDim.x / WARP_THREADS;
    int64_t first_tile = item / (stage.held.buffers * warps) * warps;
    int64_t tiles = min64(warps, stage.end - stage.begin - first_tile);
    item -= first_tile * stage.held.buffers;
    prepare_visit(stage, item / tiles, stage.begin + first_tile + item % tiles, made);
}

/* For each buffer and tile, the block calls use(visit) on the sums, which must clear them, and
 * later one warp calls finish(visit). */
template <typename Use, typename Finish>
DEVICE void visit_tiles(const sparse_stage &stage, Use use, Finish finish) {
    visit *visits = (visit *)(tile_sums() + THREAD_ACCUMULATORS * blockDim.x);
    int warp = threadIdx.x / WARP_THREADS;
    int64_t items = stage.held.buffers * (stage.end - stage.begin);
    for (int group = 0; group < THREAD_ACCUMULATORS / 4; group++) {
        group_sums(group) = {0, 0, 0, 0};
    }
    for (int64_t item = grid_thread() / WARP_THREADS; item - warp < items;
         item += grid_threads() / WARP_THREADS) {
        if (item < items) {
            prepare_item(stage, item, &visits[warp]);
        }
        __syncthreads();
        int turns = (int)min64(blockDim.x / WARP_THREADS, items - (item - warp));
        for (int turn = 0; turn < turns; turn++) {
            if (visits[turn].accumulators > 0) {
                sum_tile(stage, visits[turn]);
                __syncthreads();
                use(&visits[turn]);
            }
            __syncthreads();
        }
        if (item < items) {
            finish(visits[warp]);
        }
        __syncwarp();
    }
}

/* With so many registers, three blocks fit a multiprocessor of Hopper, as their sums do. */
#define TILE_KERNEL(name, args_type)                                                               \
    LEAN_KERNEL(80, name, args_type, WARP_THREADS, MOST_TILE_ROWS / THREAD_ACCUMULATORS,           \
                TILE_BYTES_PER_THREAD)

/* Calls act(metric) with the metric as a type, whose `value` is a constant. */
template <typename Act>
DEVICE void with_metric(graph_metric metric, Act act) {
    switch (metric) {
#define X(metric, name, term, weighted)                                                            \
    case metric:                                                                                   \
        act(std::integral_constant<graph_metric, metric>());                                       \
        break;
        ALL_METRICS(X)
#undef X
    }
}

#endif
