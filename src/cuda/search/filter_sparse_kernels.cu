/* The filter of sparse rows on the GPU. A block screens a tile's sums and lists the few
 * accumulators that may pass, and the warp that prepared the visit estimates and offers them. */
#include "cuda/search/select.cuh"
#include "cuda/search/tile_sums.cuh"

static constexpr int THREAD_GROUPS = THREAD_ACCUMULATORS / 4;

/* A bit for each of the thread's groups of four accumulators. */
struct scanned_groups {
    uint32_t reaching; /* those with a sum of `least` or more */
    uint32_t largest;  /* the first with about the largest sum */
};

/* Clears the groups that do not reach. The largest is found only if RANKED. */
template <bool RANKED>
DEVICE scanned_groups scan_sums(int32_t least, int accumulators) {
    uint32_t reaching = 0;
    int32_t ranked = INT32_MIN; /* the largest sum, with its group counted down in the low bits */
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
    int best;        /* the one of them that looks best, or -1 */
};

template <graph_metric METRIC>
DEVICE screened_accumulators screen_groups(const sparse_stage &stage, const visit &now,
                                           uint32_t groups) {
    const tile_query &at = now.at;
    bool similarities = stage.held.how.similarities;
    screened_accumulators results = {0, -1};
    float lowest = INFINITY;
    for (; groups != 0 && group_accumulator(__ffs(groups) - 1) < now.accumulators;
         groups &= groups - 1) {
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
            if (first + accumulator < now.accumulators &&
                accumulator_may_pass(METRIC, similarities, &at, sums[accumulator],
                                     terms[accumulator])) {
                estimate guess = estimate_pair(METRIC, &at.query.terms, at.query.terms.slack,
                                               sums[accumulator], terms[accumulator]);
                float high = range_of(METRIC, similarities, guess).high;
                results.best = high < lowest ? first + accumulator : results.best;
                lowest = fminf(high, lowest);
                bits |= 1U << accumulator;
            }
        }
        results.passed |= (uint64_t)bits << 4 * group;
    }
    return results;
}

/* Lowers the visit's bound to a key that the accumulators of `top` threads are within. */
DEVICE void lower_visit_bound(const sparse_stage &stage, visit *now, int accumulator) {
    const tile_query &at = now->at;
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
        set_bound(&stage, &now->at, bound);
    }
    __syncthreads();
}

static __device__ __noinline__ void emit_if_passing(const sparse_stage &stage, const tile_query &at,
                                                    listed_accumulator results) {
    if (range_may_pass(&at, range_of_accumulator(&stage, &at, results.accumulator, results.sum))) {
        emit_accumulator(&stage, &at, results.accumulator, results.sum);
    }
}

DEVICE void list_accumulator(const sparse_stage &stage, visit *now, int accumulator) {
    listed_accumulator results = {accumulator, tile_sums()[accumulator]};
    int place = atomicAdd(&now->listed_count, 1);
    if (place < LISTED_ACCUMULATORS) {
        now->listed[place] = results;
    } else {
        emit_if_passing(stage, now->at, results);
    }
}

/* Lists the accumulators of `passed` that reach the least, and clears the groups. */
DEVICE void list_groups(const sparse_stage &stage, visit *now, uint32_t groups, uint64_t passed) {
    for (; groups != 0; groups &= groups - 1) {
        int group = __ffs(groups) - 1;
        int4 sums = group_sums(group);
        int32_t least = now->at.least;
        uint32_t bits = (sums.x >= least) | (sums.y >= least) << 1 | (sums.z >= least) << 2 |
                        (sums.w >= least) << 3;
        for (bits &= passed >> 4 * group; bits != 0; bits &= bits - 1) {
            list_accumulator(stage, now, group_accumulator(group) + __ffs(bits) - 1);
        }
        group_sums(group) = {0, 0, 0, 0};
    }
}

/* If many threads have a accumulator that may pass, the bound is lowered and the sums are scanned
 * again. Where only sums matter and there is no least, that is certain, and each thread's largest
 * will do. A least above 0 is screen enough. */
DEVICE void list_accumulators(const sparse_stage &stage, visit *now) {
    int64_t top = stage.held.wanted.top;
    int64_t crowd = max64(top, blockDim.x / 4);
#pragma unroll 1
    for (bool bounded = top == 0;; bounded = true) {
        int32_t least = now->at.least;
        bool blind = !bounded && least <= 0 && !reads_own_terms(stage.held.how.metric);
        scanned_groups groups = blind ? scan_sums<true>(least, now->accumulators)
                                      : scan_sums<false>(least, now->accumulators);
        screened_accumulators accumulators = {UINT64_MAX, -1};
        bool listed = least > 0 && (bounded || __syncthreads_count(groups.reaching != 0) <= crowd);
        if (!listed) {
            with_metric(screening_metric(&stage, &now->at), [&](auto metric) {
                accumulators = screen_groups<metric.value>(
                    stage, *now, blind ? groups.largest : groups.reaching);
            });
            listed = bounded || (!blind && __syncthreads_count(accumulators.passed != 0) <= crowd);
        }
        if (listed) {
            return list_groups(stage, now, groups.reaching, accumulators.passed);
        }
        lower_visit_bound(stage, now, accumulators.best);
    }
}

TILE_KERNEL(filter_sparse, sparse_stage) {
    visit_tiles(
        args, [&](visit *now) { list_accumulators(args, now); },
        [&](const visit &own) {
            for (int at = lane(); at < min64(own.listed_count, LISTED_ACCUMULATORS);
                 at += WARP_THREADS) {
                emit_if_passing(args, own.at, own.listed[at]);
            }
        });
}
