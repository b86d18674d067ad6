/* The filter of sparse rows on the GPU. A block screens a tile's accumulators, and lists the few
 * that may pass. The warp that prepared the visit then estimates those, and emits candidates. */
#include "cuda/search/select.cuh"
#include "cuda/search/tile_sums.cuh"

static constexpr int THREAD_GROUPS = THREAD_ACCUMULATORS / 4;

/* A bit for each of the thread's groups of four accumulators. */
struct scanned_groups {
    uint32_t reaching; /* the groups with a sum of `least` or more */
    uint32_t largest;  /* only the first group whose largest sum is about the largest of all */
};

/* Finds the thread's groups that reach `least`, and clears the rest. `largest` needs RANKED. */
template <bool RANKED>
DEVICE scanned_groups scan_sums(int32_t least, int accumulators) {
    uint32_t reaching = 0;
    int32_t ranked =
        INT32_MIN; /* the largest sum, with the complement of its group in the low bits */
    for (int first = 0; 4 * first * (int)blockDim.x < accumulators; first += 8) {
        int4 sums[8];
#pragma unroll
        for (int at = 0; at < 8; at++) {
            sums[at] = group_sums(first + at);
        }
        uint32_t bits = 0;
        int32_t most = INT32_MIN;
#pragma unroll
        for (int at = 0; at < 8; at++) {
            int32_t largest = max(__vimax3_s32(sums[at].x, sums[at].y, sums[at].z), sums[at].w);
            if (RANKED) {
                most = max(most, (largest | (THREAD_GROUPS - 1)) - at);
            }
            if (largest >= least) {
                bits |= 1U << at;
            } else {
                group_sums(first + at) = {0, 0, 0, 0};
            }
        }
        reaching |= bits << first;
        ranked = RANKED ? max(ranked, most - first) : 0;
    }
    return {reaching, 1U << (~ranked & (THREAD_GROUPS - 1))};
}

struct screened_accumulators {
    uint64_t passed; /* a bit for each of the thread's accumulators that may pass */
    int best;        /* the passing accumulator with the best estimate, or -1 */
};

/* Tests each accumulator of the `groups` against the bound, by the metric's estimate. */
template <graph_metric METRIC>
DEVICE screened_accumulators screen_groups(const sparse_stage &stage, const visit &current,
                                           uint32_t groups) {
    const tile_query &at = current.at;
    bool similarities = stage.held.how.similarities;
    screened_accumulators screened = {0, -1};
    float lowest = INFINITY;
    int tested = tested_accumulators(&stage, current.accumulators);
    for (; groups != 0 && group_accumulator(__ffs(groups) - 1) < tested; groups &= groups - 1) {
        int group = __ffs(groups) - 1;
        int first = group_accumulator(group);
        int4 four = group_sums(group);
        float4 own = {0, 0, 0, 0};
        if (reads_own_terms(METRIC)) {
            own = __ldg((const float4 *)(stage.index.own_terms + at.first_row + first));
        }
        const int32_t sums[4] = {four.x, four.y, four.z, four.w};
        const float terms[4] = {own.x, own.y, own.z, own.w};
        uint32_t bits = 0;
#pragma unroll
        for (int accumulator = 0; accumulator < 4; accumulator++) {
            if (first + accumulator < tested &&
                accumulator_may_pass(METRIC, similarities, &at, first + accumulator,
                                     sums[accumulator], terms[accumulator])) {
                estimate guess = estimate_pair(METRIC, &at.query.terms, at.query.terms.slack,
                                               sums[accumulator], terms[accumulator]);
                float high = range_of(METRIC, similarities, guess).high;
                screened.best = high < lowest ? first + accumulator : screened.best;
                lowest = fminf(high, lowest);
                bits |= 1U << accumulator;
            }
        }
        screened.passed |= (uint64_t)bits << 4 * group;
    }
    return screened;
}

/* Each thread passes its best accumulator, or -1. The visit's bound is lowered to a key that at
 * least `top` of those are certain to be within, so no result is lost. */
DEVICE void lower_visit_bound(const sparse_stage &stage, visit *current, int accumulator) {
    const tile_query &at = current->at;
    uint64_t key = NO_KEY;
    if (accumulator >= 0) {
        int32_t sum = tile_sums()[accumulator];
        key = worst_key(&stage, &at, accumulator, sum,
                        range_of_accumulator(&stage, &at, accumulator, sum));
    }
    auto count_up_to = [&](uint64_t limit) { return __syncthreads_count(key <= limit); };
    int64_t top = stage.held.wanted.top;
    key_range all = {make_key(-INFINITY, 0), at.bound, count_up_to(at.bound)};
    uint64_t bound = bisect_keys(all, top, top + top / 2, count_up_to);
    if (threadIdx.x == 0) {
        set_bound(&stage, &current->at, bound);
    }
    __syncthreads();
}

/* It returns its verdict because the early exits of a void function become returns on two
 * predicates, which synccheck miscounts. It then reports every later barrier as divergent. */
static __device__ __noinline__ bool passes(const sparse_stage &stage, const tile_query &at,
                                           listed_accumulator entry) {
    return range_may_pass(&at, range_of_accumulator(&stage, &at, entry.accumulator, entry.sum)) &&
           is_candidate(&stage, &at, entry.accumulator, entry.sum);
}

DEVICE void emit_if_passing(const sparse_stage &stage, const tile_query &at,
                            listed_accumulator entry) {
    if (passes(stage, at, entry)) {
        emit_candidate(&stage.held, at.buffer, at.first_row + entry.accumulator);
    }
}

/* Saves an accumulator for later, or deals with it at once if the list is full. */
DEVICE void list_accumulator(const sparse_stage &stage, visit *current, int accumulator) {
    listed_accumulator entry = {accumulator, tile_sums()[accumulator]};
    int position = atomicAdd(&current->listed_count, 1);
    if (position < LISTED_ACCUMULATORS) {
        current->listed[position] = entry;
    } else {
        emit_if_passing(stage, current->at, entry);
    }
}

/* Lists the accumulators of `passed` whose sums reach `least`, and clears the groups. */
DEVICE void list_groups(const sparse_stage &stage, visit *current, uint32_t groups,
                        uint64_t passed) {
    for (; groups != 0; groups &= groups - 1) {
        int group = __ffs(groups) - 1;
        int4 sums = group_sums(group);
        int32_t least = current->at.least;
        uint32_t bits = (sums.x >= least) | (sums.y >= least) << 1 | (sums.z >= least) << 2 |
                        (sums.w >= least) << 3;
        for (bits &= passed >> 4 * group; bits != 0; bits &= bits - 1) {
            list_accumulator(stage, current, group_accumulator(group) + __ffs(bits) - 1);
        }
        group_sums(group) = {0, 0, 0, 0};
    }
}

/* Lists a tile's accumulators that may pass. If too many threads have one, the bound is first
 * lowered from this tile's own best, and the tile is scanned again.
 *
 * A positive `least` is a sufficient test by itself. Without one, a metric that depends on the sum
 * alone would let nearly everything pass, so it goes straight to lowering the bound, and for that
 * each thread's largest group is enough. */
DEVICE void list_accumulators(const sparse_stage &stage, visit *current) {
    int64_t top = stage.held.wanted.top;
    int64_t max_passing = max64(top, blockDim.x / 4);
#pragma unroll 1
    for (bool bounded = top == 0;; bounded = true) {
        int32_t least = current->at.least;
        bool needs_bound = !bounded && least <= 0 && !reads_own_terms(stage.held.how.metric);
        scanned_groups groups = needs_bound ? scan_sums<true>(least, current->accumulators)
                                            : scan_sums<false>(least, current->accumulators);
        screened_accumulators accumulators = {UINT64_MAX, -1};
        bool listed =
            least > 0 && (bounded || __syncthreads_count(groups.reaching != 0) <= max_passing);
        if (!listed) {
            with_metric(screening_metric(&stage, &current->at), [&](auto metric) {
                accumulators = screen_groups<metric.value>(
                    stage, *current, needs_bound ? groups.largest : groups.reaching);
            });
            listed = bounded ||
                     (!needs_bound && __syncthreads_count(accumulators.passed != 0) <= max_passing);
        }
        if (listed) {
            return list_groups(stage, current, groups.reaching, accumulators.passed);
        }
        lower_visit_bound(stage, current, accumulators.best);
    }
}

TILE_KERNEL(filter_sparse, sparse_stage) {
    visit_tiles(
        args, [&](visit *current) { list_accumulators(args, current); },
        [&](const visit &own) {
            for (int at = lane(); at < min64(own.listed_count, LISTED_ACCUMULATORS);
                 at += WARP_THREADS) {
                emit_if_passing(args, own.at, own.listed[at]);
            }
        });
}
