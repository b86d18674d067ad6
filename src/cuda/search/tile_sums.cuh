/* Sums a sparse query against a tile of the inverted index (rules/postings.h). Each row of the tile
 * has a fixed-point accumulator in shared memory, and each posting in the buckets of the query's
 * columns adds a term to one of them. One query with one tile is a visit.
 *
 * Finding a query's buckets is a chain of dependent loads, which one warp follows as fast as eight.
 * So each warp of a block prepares a different visit, by cutting its buckets into chunks. The whole
 * block then sums those visits one after another, with the chunks shared among its warps. */
#pragma once

#include "cuda/runtime/grid.cuh"
#include "cuda/search/kernels.h"

#include <type_traits>

/* Part of a posting list, and the query's entry. A segment has fewer than 2^32 postings. */
struct __align__(16) chunk {
    uint32_t begin;
    int32_t length;
    int32_t col;
    float value;
};

/* An accumulator that may pass, saved so that the tile can be cleared for the next visit. */
struct __align__(8) listed_accumulator {
    int32_t accumulator;
    int32_t sum;
};

/* A chunk has two postings for each lane, unless its bucket would then need over BUCKET_CHUNKS. */
static constexpr int CHUNK_LINES = 2;
static constexpr int CHUNK_POSTINGS = CHUNK_LINES * WARP_THREADS;
static constexpr int BUCKET_CHUNKS = 8;

/* The chunks that a warp loads at once. Two hide too little latency, and four spill registers. */
static constexpr int CHUNKS_IN_FLIGHT = 3;

/* This many chunks fill the shared memory that three blocks' accumulators leave free on Hopper. */
static constexpr int QUEUED_CHUNKS = 78;
static constexpr int LISTED_ACCUMULATORS = 2 * QUEUED_CHUNKS;

/* The state of a visit. Once the chunks are summed, their space holds the listed accumulators. */
struct visit {
    union {
        chunk chunks[QUEUED_CHUNKS];
        listed_accumulator listed[LISTED_ACCUMULATORS];
    };
    tile_query at;
    int32_t tile;
    int32_t remaining; /* how many of the query's last entries did not fit in `chunks` */
    int32_t chunk_count;
    int32_t listed_count;
    int32_t accumulators; /* 0 if there is nothing to do */
};

static constexpr int TILE_BYTES_PER_THREAD =
    THREAD_ACCUMULATORS * sizeof(int32_t) + (sizeof(visit) + WARP_THREADS - 1) / WARP_THREADS;

/* The tile's accumulators, which are all 0 between visits. */
DEVICE int32_t *tile_sums() {
    return (int32_t *)shared_words;
}

/* A thread's accumulators come in groups of four. This is the index of the first in a group. */
DEVICE int group_accumulator(int group) {
    return 4 * (group * blockDim.x + threadIdx.x);
}

DEVICE int4 &group_sums(int group) {
    return *(int4 *)(tile_sums() + group_accumulator(group));
}

/* Decides which of the heaviest buckets the query can skip, given its bound. */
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

/* The whole bucket of one of the query's entries. Its length is 0 if the query skips it. */
DEVICE chunk find_postings(const sparse_stage &stage, const tile_query &at, const row_view &query,
                           int64_t tile, int64_t entry) {
    posting_list matched = find_posting_list(&stage.held.how, &stage.index, tile, &query,
                                             at.query.terms.factor, entry);
    return {(uint32_t)matched.begin,
            matched.length < skipped_length(&stage, &at) ? (int32_t)matched.length : 0, matched.col,
            matched.value};
}

/* Queues the chunks of the query's entries, 32 entries at a time, until the queue is full. */
DEVICE void list_chunks(const sparse_stage &stage, const tile_query &at, const row_view &query,
                        int64_t tile, visit *out) {
    int remaining = (int)query.count;
    int count = 0;
    for (int taken = WARP_THREADS; remaining > 0 && taken == WARP_THREADS; remaining -= taken) {
        chunk whole = find_postings(stage, at, query, tile, query.count - remaining + lane());
        uint32_t length = whole.length;
        int chunks = min(BUCKET_CHUNKS, (int)((length + CHUNK_POSTINGS - 1) / CHUNK_POSTINGS));
        int end = count + warp_prefix_sum(chunks);
        taken = __popc(__ballot_sync(ALL_LANES, end <= QUEUED_CHUNKS));
        count = taken > 0 ? __shfl_sync(ALL_LANES, end, taken - 1) : count;
        uint32_t chunk_length =
            max((uint32_t)CHUNK_POSTINGS, (length + BUCKET_CHUNKS - 1) / BUCKET_CHUNKS);
        prefetch_values(stage.index.entries + whole.begin, min(whole.length, CHUNK_POSTINGS));
        for (int part = 0; part < chunks && lane() < taken; part++) {
            out->chunks[end - chunks + part] = {
                whole.begin + part * chunk_length,
                (int32_t)min(chunk_length, length - part * chunk_length), whole.col, whole.value};
        }
        __syncwarp();
    }
    if (lane() == 0) {
        out->remaining = remaining;
        out->chunk_count = count;
    }
}

/* One warp prepares a visit. A stage that fills a dense result has no bounds, and skips nothing. */
DEVICE void prepare_visit(const sparse_stage &stage, int64_t buffer, int64_t tile, visit *out) {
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
        out->at = at;
        out->tile = (int32_t)tile;
        out->listed_count = 0;
        out->accumulators = wanted ? (int32_t)tile_accumulators(&stage, &at) : 0;
    }
    list_chunks(stage, at, query, tile, out);
}

/* Adds the first CHUNK_POSTINGS of each chunk, with all the loads in flight at once. To avoid a
 * branch, a posting that is absent or belongs to another column adds 0 in the lane's own bank.
 * TERM_PRODUCT stands for every metric for which sums_products holds. */
template <term_kind TERM>
DEVICE void add_postings(const sparse_stage &stage, const tile_query &at,
                         const chunk (&parts)[CHUNKS_IN_FLIGHT]) {
    constexpr int LINES = CHUNKS_IN_FLIGHT * CHUNK_LINES;
    uint2 loaded[LINES];
#pragma unroll
    for (int line = 0; line < LINES; line++) {
        const chunk &part = parts[line / CHUNK_LINES];
        const uint2 *entries = (const uint2 *)stage.index.entries + (part.begin + lane());
        int first = line % CHUNK_LINES * WARP_THREADS;
        loaded[line] = first + lane() < part.length ? __ldg(entries + first) : uint2{0, 0};
    }
    uint32_t marks = 0; /* a bit for each term that is not positive, and so must set bit 0 */
#pragma unroll
    for (int line = 0; line < LINES; line++) {
        const chunk &part = parts[line / CHUNK_LINES];
        uint2 &posting_words = loaded[line];
        float y = __uint_as_float(posting_words.y);
        posting_words.x ^= find_bucket(&stage.index, 0, part.col).tag;
        bool counts = line % CHUNK_LINES * WARP_THREADS + lane() < part.length &&
                      posting_words.x < MOST_TILE_ROWS;
        int32_t steps =
            TERM == TERM_PRODUCT
                ? product_steps(part.value, y)
                : shared_steps(TERM, part.value, y,
                               column_scale(TERM, &stage.held.how, &at.query.terms, part.col));
        atomicAdd(&tile_sums()[counts ? posting_words.x : lane()], counts ? steps : 0);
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

/* Adds the postings of a long chunk that come after its first CHUNK_POSTINGS. */
template <term_kind TERM>
DEVICE void add_rest(const sparse_stage &stage, const tile_query &at, chunk whole) {
    for (int done = CHUNK_POSTINGS; done < whole.length;
         done += CHUNKS_IN_FLIGHT * CHUNK_POSTINGS) {
        chunk parts[CHUNKS_IN_FLIGHT];
#pragma unroll
        for (int nth = 0; nth < CHUNKS_IN_FLIGHT; nth++) {
            int first = done + nth * CHUNK_POSTINGS;
            parts[nth] = {whole.begin + first, whole.length - first, whole.col, whole.value};
        }
        add_postings<TERM>(stage, at, parts);
    }
}

/* Gives a warp its part of the queued chunks, and then its part of the entries that did not fit the
 * queue. For those, the warp finds the buckets itself and takes each as one chunk. */
struct chunk_source {
    int queued;     /* the index of the next queued chunk for this warp */
    int remaining;  /* the entries from this warp's next one to the query's end */
    unsigned lanes; /* the lanes whose `own` bucket has not been taken yet */
    chunk own;

    /* Fills `parts` with the next chunks, or returns false if none are left. */
    __device__ bool take(const sparse_stage &stage, const visit &current,
                         chunk (&parts)[CHUNKS_IN_FLIGHT]) {
        int warps = blockDim.x / WARP_THREADS;
        if (queued < current.chunk_count) {
#pragma unroll
            for (int nth = 0; nth < CHUNKS_IN_FLIGHT; nth++, queued += warps) {
                parts[nth] = queued < current.chunk_count ? current.chunks[queued] : chunk{};
            }
            return true;
        }
        for (; lanes == 0 && remaining > 0; remaining -= blockDim.x) {
            row_view query = row_at(&stage.held.queries, current.at.member);
            own = find_postings(stage, current.at, query, current.tile,
                                query.count - remaining + lane() * warps);
            lanes = __ballot_sync(ALL_LANES, own.length > 0);
        }
        if (lanes == 0) {
            return false;
        }
#pragma unroll
        for (int nth = 0; nth < CHUNKS_IN_FLIGHT; nth++, lanes &= lanes - 1) {
            auto from_lane = [&](auto field) {
                return __shfl_sync(ALL_LANES, field, __ffs(lanes) - 1);
            };
            parts[nth] = {from_lane(own.begin), from_lane(lanes ? own.length : 0),
                          from_lane(own.col), from_lane(own.value)};
        }
        return true;
    }
};

DEVICE bool has_long_chunk(const chunk (&parts)[CHUNKS_IN_FLIGHT]) {
    int longest = 0;
#pragma unroll
    for (const chunk &part : parts) {
        longest = max(longest, part.length);
    }
    return longest > CHUNK_POSTINGS;
}

template <term_kind TERM>
DEVICE void add_chunks(const sparse_stage &stage, const visit &current) {
    int warp = threadIdx.x / WARP_THREADS;
    chunk_source source = {warp, current.remaining - warp, 0, {}};
    chunk parts[CHUNKS_IN_FLIGHT];
#pragma unroll 1
    while (source.take(stage, current, parts)) {
        add_postings<TERM>(stage, current.at, parts);
        /* Registers cannot be indexed, so the chunks shift down and parts[0] is always next. */
#pragma unroll 1
        while (has_long_chunk(parts)) {
            add_rest<TERM>(stage, current.at, parts[0]);
#pragma unroll
            for (int nth = 0; nth < CHUNKS_IN_FLIGHT; nth++) {
                parts[nth] = nth + 1 < CHUNKS_IN_FLIGHT ? parts[nth + 1] : chunk{};
            }
        }
    }
}

DEVICE void sum_tile(const sparse_stage &stage, const visit &current) {
    switch (sums_products(&stage.held.how) ? TERM_PRODUCT : stage.held.how.term) {
    case TERM_PRODUCT:
        return add_chunks<TERM_PRODUCT>(stage, current);
    case TERM_ABSOLUTE:
    case TERM_BRAY:
        return add_chunks<TERM_ABSOLUTE>(stage, current);
    case TERM_BOTH:
        return add_chunks<TERM_BOTH>(stage, current);
    case TERM_UNEQUAL:
        return add_chunks<TERM_UNEQUAL>(stage, current);
    case TERM_CANBERRA:
        return add_chunks<TERM_CANBERRA>(stage, current);
    default:
        return add_chunks<TERM_LARGEST>(stage, current);
    }
}

/* A block gets one query's visits to adjacent tiles where it can, since those take equally long to
 * prepare. All queries visit these tiles before the next, which keeps long buckets cached.
 * Deferred visits are taken as they are listed. */
DEVICE void prepare_item(const sparse_stage &stage, int64_t item, visit *out) {
    item = stage.deferred ? stage.deferred[1 + item] : item;
    int64_t warps = stage.deferred ? 1 : blockDim.x / WARP_THREADS;
    int64_t first_tile = item / (stage.held.buffers * warps) * warps;
    int64_t tiles = min64(warps, stage.end - stage.begin - first_tile);
    item -= first_tile * stage.held.buffers;
    prepare_visit(stage, item / tiles, stage.begin + first_tile + item % tiles, out);
}

/* Left to itself, nvcc would make a call of a function as large as a whole visit. */
#define INLINED static __forceinline__ __device__

/* Makes every visit of a stage. Once a visit is summed, the whole block calls use(visit), which
 * must clear the accumulators. Later, the warp that prepared it calls finish(visit). */
template <typename Use, typename Finish>
INLINED void visit_tiles(const sparse_stage &stage, Use use, Finish finish) {
    visit *visits = (visit *)(tile_sums() + THREAD_ACCUMULATORS * blockDim.x);
    int warp = threadIdx.x / WARP_THREADS;
    int warps = blockDim.x / WARP_THREADS;
    int64_t items =
        stage.deferred ? stage.deferred[0] : stage.held.buffers * (stage.end - stage.begin);
    for (int group = 0; group < THREAD_ACCUMULATORS / 4; group++) {
        group_sums(group) = {0, 0, 0, 0};
    }
    for (int64_t first = (int64_t)blockIdx.x * warps; first < items;
         first += (int64_t)gridDim.x * warps) {
        int count = (int)min64(warps, items - first);
        if (warp < count) {
            prepare_item(stage, first + warp, &visits[warp]);
        }
        __syncthreads();
        for (int nth = 0; nth < count; nth++) {
            if (visits[nth].accumulators > 0) {
                sum_tile(stage, visits[nth]);
                __syncthreads();
                use(&visits[nth]);
            }
            __syncthreads();
        }
        if (warp < count) {
            finish(visits[warp]);
        }
        __syncwarp();
    }
}

/* With 80 registers, three blocks fit a multiprocessor of Hopper, as their accumulators do. */
#define TILE_KERNEL(name, args_type)                                                               \
    LEAN_KERNEL(80, name, args_type, WARP_THREADS, MOST_TILE_ROWS / THREAD_ACCUMULATORS,           \
                TILE_BYTES_PER_THREAD)

/* Calls act(metric) with the metric as a compile-time constant, which is `metric.value`. */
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
