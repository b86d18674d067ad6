/* The postings filter on the GPU for light visits: those whose bound lets them skip the long
 * buckets, and that so have far fewer postings than the tile has rows. Such a visit mostly waits
 * for loads, so it gets a small block and a byte for each row, and many are in flight at once.
 *
 * A byte counts coarse units, and each term is rounded up, so it is an upper bound on the row's
 * sum. A row is listed at the moment that its byte reaches the least sum, which saves a scan. A
 * visit that turns out not to be light, or in which a byte overflows, emits nothing. It is deferred
 * to the kernel filter_sparse. */
#include "cuda/search/tile_sums.cuh"

/* The product that a listed pair needs is this many units, which leaves room for five times that.
 * Where a unit can be as small as 1 / UNITS_OF_ONE, no product of unit rows is too large. */
static constexpr float NEEDED_UNITS = 48;
static constexpr float UNITS_OF_ONE = 200;
static constexpr int LIGHT_BLOCK = MOST_TILE_ROWS / LIGHT_THREAD_ROWS;
static constexpr int LISTED_PER_THREAD = 4;
static constexpr int LINES_IN_FLIGHT = 4;

struct light_counts {
    int listed;
    int passed;
};

struct light_visit {
    tile_query at;
    int64_t tile;
    float unit;     /* in fixed-point steps */
    uint32_t least; /* in units */
    int own_row;    /* the accumulator of the query itself, which is left out */
    light_counts *counts;
};

DEVICE uint8_t *row_bytes() {
    return (uint8_t *)shared_words;
}

DEVICE uint16_t *listed_rows() {
    return (uint16_t *)(row_bytes() + LIGHT_THREAD_ROWS * blockDim.x);
}

/* Each warp's sums of add_heavy lie at the end of the list's space. */
DEVICE unsigned list_capacity() {
    constexpr int TAKEN = HEAVY_TIERS * sizeof(float) / sizeof(uint16_t);
    return LISTED_PER_THREAD * blockDim.x - blockDim.x / WARP_THREADS * TAKEN;
}

DEVICE float *heavy_squares(unsigned warp) {
    return (float *)(listed_rows() + list_capacity()) + warp * HEAVY_TIERS;
}

/* The posting list of this thread's entry among a block's worth from `first`. The warps take the
 * entries in turn, so that a short query is shared evenly. */
DEVICE posting_list own_list(const sparse_stage &stage, const light_visit &current,
                             const row_view &query, int64_t first) {
    int64_t entry = first + lane() * (blockDim.x / WARP_THREADS) + threadIdx.x / WARP_THREADS;
    return find_posting_list(&stage.held.how, &stage.index, current.tile, &query,
                             current.at.query.terms.factor, entry);
}

/* Does what choose_skipped does, with the whole block. `own` is the thread's first list. */
DEVICE void choose_skipped_together(const sparse_stage &stage, light_visit *current,
                                    const row_view &query, const posting_list &own) {
    float squares[HEAVY_TIERS] = {};
    add_heavy(&stage.index, own.length, own.value, squares);
    for (int64_t first = blockDim.x; first < query.count; first += blockDim.x) {
        posting_list later = own_list(stage, *current, query, first);
        add_heavy(&stage.index, later.length, later.value, squares);
    }
    for (int tier = 0; tier < HEAVY_TIERS; tier++) {
        float sum = warp_sum(squares[tier]);
        if (lane() == 0) {
            heavy_squares(threadIdx.x / WARP_THREADS)[tier] = sum;
        }
        squares[tier] = 0;
    }
    __syncthreads();
    for (unsigned warp = 0; warp < blockDim.x / WARP_THREADS; warp++) {
        for (int tier = 0; tier < HEAVY_TIERS; tier++) {
            squares[tier] += heavy_squares(warp)[tier];
        }
    }
    skip_heavy(&stage, &current->at, current->tile, squares, query.count);
}

/* Adds a term in units to a row's byte, and returns false if the visit must be deferred. */
DEVICE bool add_units(const light_visit &current, uint32_t row, float term) {
    uint32_t units = min(__float2uint_ru(term), 256U);
    uint32_t shift = row % 4 * 8;
    uint32_t before = atomicAdd(&shared_words[row / 4], units << shift) >> shift & 255;
    if (before < current.least && before + units >= current.least) {
        unsigned place = atomicAdd(&current.counts->listed, 1);
        if (place >= list_capacity()) {
            return false;
        }
        listed_rows()[place] = (uint16_t)row;
    }
    return before + units <= 255;
}

/* Adds the buckets of a warp's lanes, whose postings it shares out evenly. `end` is the sum of
 * their lengths up to and including this lane's. */
DEVICE bool add_buckets(const postings &index, const light_visit &current, chunk own, int end,
                        int total) {
    uint32_t shift = own.begin - (end - own.length);
    uint32_t tag = find_bucket(&index, 0, own.col).tag;
    float scale = own.value * ((1 + 0x1p-20F) / current.unit);
    bool fits = true;
    for (int first = 0; first < total && __all_sync(ALL_LANES, fits);
         first += LINES_IN_FLIGHT * WARP_THREADS) {
        uint2 loaded[LINES_IN_FLIGHT];
        int owners[LINES_IN_FLIGHT];
#pragma unroll
        for (int line = 0; line < LINES_IN_FLIGHT; line++) {
            int at = first + line * WARP_THREADS + lane();
            owners[line] = 0;
#pragma unroll
            for (int step = WARP_THREADS / 2; step > 0; step /= 2) {
                bool later = __shfl_sync(ALL_LANES, end, owners[line] + step - 1) <= at;
                owners[line] += later ? step : 0;
            }
            uint32_t entry = __shfl_sync(ALL_LANES, shift, owners[line]) + at;
            loaded[line] = at < total ? __ldg((const uint2 *)index.entries + entry) : uint2{0, 0};
        }
#pragma unroll
        for (int line = 0; line < LINES_IN_FLIGHT; line++) {
            uint32_t row = loaded[line].x ^ __shfl_sync(ALL_LANES, tag, owners[line]);
            float term =
                __uint_as_float(loaded[line].y) * __shfl_sync(ALL_LANES, scale, owners[line]);
            if (row < MOST_TILE_ROWS && (int)row != current.own_row && term > 0) {
                fits &= add_units(current, row, term);
            }
        }
    }
    return __all_sync(ALL_LANES, fits);
}

/* Each warp takes its share of the query's entries. It gives up as soon as their postings so far
 * point to more than `most` for the whole query. */
DEVICE bool add_query(const sparse_stage &stage, const light_visit &current, const row_view &query,
                      posting_list matched, int64_t most) {
    int warps = blockDim.x / WARP_THREADS;
    int64_t skipped = skipped_length(&stage, &current.at);
    int64_t postings = 0;
    for (int64_t first = 0; first < query.count; first += blockDim.x) {
        if (first > 0) {
            matched = own_list(stage, current, query, first);
        }
        int64_t length = matched.length < skipped ? min64(matched.length, most + 1) : 0;
        chunk own = {(uint32_t)matched.begin, (int32_t)length, matched.col, matched.value};
        int end = warp_prefix_sum(own.length);
        int total = __shfl_sync(ALL_LANES, end, WARP_THREADS - 1);
        postings += total * warps;
        if (postings * query.count > most * min64(query.count, first + blockDim.x) ||
            !add_buckets(stage.index, current, own, end, total)) {
            return false;
        }
    }
    return true;
}

/* Emits the listed rows whose estimates may pass. If those are many, it returns false instead,
 * since filter_sparse can lower the bound from the tile's own best rows. */
DEVICE bool emit_listed(const sparse_stage &stage, const light_visit &current) {
    const tile_query &at = current.at;
    int listed = current.counts->listed;
    unsigned passed = 0;
    for (int nth = 0, place = threadIdx.x; place < listed; nth++, place += blockDim.x) {
        int row = listed_rows()[place];
        int32_t sum = __float2int_ru(__fmul_ru(row_bytes()[row], current.unit));
        passed |= range_may_pass(&at, range_of_accumulator(&stage, &at, row, sum)) << nth;
    }
    int64_t top = stage.held.wanted.top;
    if (top > 0 && listed > top + WARP_THREADS) {
        atomicAdd(&current.counts->passed, __popc(passed));
        __syncthreads();
        if (current.counts->passed > top + WARP_THREADS) {
            return false;
        }
    }
    for (; passed != 0; passed &= passed - 1) {
        int row = listed_rows()[threadIdx.x + lowest_bit(passed) * blockDim.x];
        emit_candidate(&stage.held, at.buffer, at.first_row + row);
    }
    return true;
}

/* Returns false, in all threads of the block, if the visit is to be deferred. */
DEVICE bool visit_lightly(const light_visits_args &args, int64_t buffer, int64_t tile) {
    __shared__ light_counts counts;
    const sparse_stage &stage = args.stage;
    light_visit current = {begin_tile_query(&stage, buffer, tile), tile, 0, 0, 0, &counts};
    tile_query &at = current.at;
    row_view query = row_at(&stage.held.queries, at.member);
    set_bound(&stage, &at, stage.held.bounds[buffer]);
    if (!tile_is_wanted(&stage, &at)) {
        return true;
    }
    if (!may_skip(&stage, &at)) {
        return false;
    }
    posting_list own = own_list(stage, current, query, 0);
    __syncthreads();
    for (int word = threadIdx.x; word < stage.index.tile_rows / 16; word += blockDim.x) {
        ((uint4 *)shared_words)[word] = {0, 0, 0, 0};
    }
    if (threadIdx.x == 0) {
        counts = {0, 0};
    }
    choose_skipped_together(stage, &current, query, own);
    float needed = needed_fraction(&stage.held.how, &at);
    current.unit = FULL_SUM * fminf(needed / NEEDED_UNITS, 1 / UNITS_OF_ONE);
    current.least = (uint32_t)fminf(255, fmaxf(1, (float)at.least / current.unit));
    current.own_row = (int)own_accumulator(&stage, &at);
    bool fits = at.least > 0 && add_query(stage, current, query, own, args.most_postings);
    return __syncthreads_and(fits) && emit_listed(stage, current);
}

/* With 72 registers, as many blocks fit a multiprocessor of Hopper as its shared memory holds. */
LEAN_KERNEL(72, filter_light_visits, light_visits_args, WHOLE_BLOCK, LIGHT_BLOCK,
            LIGHT_THREAD_ROWS + LISTED_PER_THREAD * sizeof(uint16_t)) {
    const sparse_stage &stage = args.stage;
    uint32_t buffers = (uint32_t)stage.held.buffers;
    uint32_t items = buffers * (uint32_t)(stage.end - stage.begin);
    for (uint32_t item = blockIdx.x; item < items; item += gridDim.x) {
        if (!visit_lightly(args, item % buffers, stage.begin + item / buffers) &&
            threadIdx.x == 0) {
            stage.deferred[1 + atomicAdd(stage.deferred, 1)] = (int32_t)item;
        }
    }
}
