/* The search of sparse rows on the CPU, by an inverted index (rules/postings.h). A thread sums one
 * query against one tile, with a fixed-point accumulator for each of the tile's rows. It then reads
 * the accumulators in runs, and skips those that no posting reached or whose sums are too low. */
#include "cpu/search/ops.h"
#include "graph/primitives/host_sort.h"

#include <omp.h>

enum {
    RUN_ACCUMULATORS = PANEL_ROWS,
    TILE_RUNS = CPU_TILE_ROWS / RUN_ACCUMULATORS,
    /* A thread takes this many queries at a time, which keeps a tile's postings in its cache. */
    CHUNK_QUERIES = 32,
    /* This many buckets are looked up together, so that their cache misses overlap. */
    GROUP_POSTING_LISTS = 32,
    /* A bucket this long is summed with SIMD. It reaches most runs, so all are marked reached. */
    LONG_BUCKET = TILE_RUNS / 4,
    GROUP_POSTINGS = 256,
    /* Going over up to this many postings again costs less than reading the runs that they reach.
     */
    FEW_POSTINGS = 6 * TILE_RUNS,
    SHORT_QUERY = 40, /* entries, as the trigrams of a name have */
    /* A dense result is written in blocks of this many, and only a block with a NaN is reread. */
    WRITTEN_ACCUMULATORS = 512
};

/* One shared column is much of a short query's product, so if skipped buckets may account for more
 * than this share, estimating the rows that they let through costs more than their postings. */
static const float SHORT_SKIPPED_SHARE = 0.7F;

/* A bit for each run of a tile. */
__extension__ typedef unsigned __int128 run_set;
_Static_assert(TILE_RUNS == 8 * sizeof(run_set), "a run_set has a bit for each run");

/* One thread's workspace. The sums are all 0 between tiles. */
typedef struct tile_sums {
    int32_t sums[CPU_TILE_ROWS];
    bool reached[TILE_RUNS];
    posting_list lists[SHORT_QUERY]; /* of a short query, as choose_skipped found them */
    /* The accumulators that passed the bound when they were tested, and their lowest scores. */
    int32_t passed[CPU_TILE_ROWS];
    float lows[CPU_TILE_ROWS];
    uint64_t worst_keys[2 * CPU_BOUNDED_TOP];
} tile_sums;

/* Adds a fixed-point term. One that is not positive also sets bit 0 (see rules/estimate.h). */
static int32_t add_to_sum(int32_t sum, int32_t steps) {
    return (int32_t)((uint32_t)sum + (uint32_t)steps) | (steps <= 0);
}

static void add_steps(tile_sums *own, uint32_t accumulator, int32_t steps) {
    own->sums[accumulator] = add_to_sum(own->sums[accumulator], steps);
    own->reached[accumulator / RUN_ACCUMULATORS] = true;
}

/* Computes the terms of a group of postings with SIMD, and then scatters the additions. A posting
 * of another column in the same bucket adds 0. */
VECTORISED static void add_products(const posting *entries, int count, uint32_t tag, float value,
                                    int32_t *sums) {
    uint32_t accumulators[GROUP_POSTINGS];
    int32_t steps[GROUP_POSTINGS];
    int all_bits = 0;
#pragma omp simd reduction(| : all_bits)
    for (int at = 0; at < count; at++) {
        uint32_t place = entries[at].place;
        int32_t step = product_steps(value, entries[at].value);
        bool ours = (place ^ tag) < MOST_TILE_ROWS;
        accumulators[at] = place % MOST_TILE_ROWS;
        steps[at] = ours ? step | (step <= 0) : 0;
        all_bits |= steps[at];
    }
    uint32_t *wrapping = (uint32_t *)sums;
    if (all_bits & 1) {
        for (int at = 0; at < count; at++) {
            uint32_t step = (uint32_t)steps[at];
            wrapping[accumulators[at]] = (wrapping[accumulators[at]] + (step & ~1U)) | (step & 1);
        }
        return;
    }
#pragma GCC unroll 4
    for (int at = 0; at < count; at++) {
        wrapping[accumulators[at]] += (uint32_t)steps[at];
    }
}

static void add_posting_list(const sparse_stage *stage, const tile_query *at,
                             const posting_list *matched, tile_sums *own) {
    const comparison *how = &stage->held.how;
    const posting *entries = stage->index.entries + matched->begin;
    const posting *end = entries + matched->length;
    uint32_t tag = matched->tag;
    float value = matched->value;
    if (sums_products(how) && matched->length >= LONG_BUCKET) {
        memset(own->reached, true, sizeof own->reached);
        for (int64_t first = 0; first < matched->length; first += GROUP_POSTINGS) {
            add_products(entries + first, (int)min64(GROUP_POSTINGS, matched->length - first), tag,
                         value, own->sums);
        }
        return;
    }
    if (sums_products(how)) {
        for (; entries < end; entries++) {
            if ((entries->place ^ tag) < MOST_TILE_ROWS) {
                add_steps(own, entries->place ^ tag, product_steps(value, entries->value));
            }
        }
        return;
    }
    float scale = column_scale(how->term, how, &at->query.terms, matched->col);
    for (; entries < end; entries++) {
        if ((entries->place ^ tag) < MOST_TILE_ROWS) {
            add_steps(own, entries->place ^ tag,
                      shared_steps(how->term, value, entries->value, scale));
        }
    }
}

static posting_list find_postings(const sparse_stage *stage, const tile_query *at,
                                  const row_view *query, int64_t tile, int64_t entry) {
    return find_posting_list(&stage->held.how, &stage->index, tile, query, at->query.terms.factor,
                             entry);
}

/* Returns false if no row can pass, because the tile lacks too much of the query. By the
 * Cauchy-Schwarz inequality, no product exceeds the query's norm over the columns that it has. */
static bool choose_skipped(const sparse_stage *stage, tile_query *at, int64_t tile,
                           tile_sums *own) {
    row_view query = row_at(&stage->held.queries, at->member);
    float squares[HEAVY_TIERS] = {0};
    float present = 0;
    for (int64_t entry = 0; entry < query.count; entry++) {
        posting_list matched = find_postings(stage, at, &query, tile, entry);
        __builtin_prefetch(stage->index.entries + matched.begin);
        add_heavy(&stage->index, matched.length, matched.value, squares);
        present += matched.length > 0 ? matched.value * matched.value : 0;
        own->lists[min64(entry, SHORT_QUERY - 1)] = matched;
    }
    if (heavy_length(present, query.count) / FULL_SUM < needed_fraction(&stage->held.how, at)) {
        return false;
    }
    if (squares[HEAVY_TIERS - 1] == 0) {
        return true;
    }
    sparse_stage limited = *stage;
    if (query.count <= SHORT_QUERY) {
        limited.skipped_share = fminf(stage->skipped_share, SHORT_SKIPPED_SHARE);
    }
    skip_heavy(&limited, at, tile, squares, query.count);
    return true;
}

static void sum_tile(const sparse_stage *stage, const tile_query *at, int64_t tile,
                     tile_sums *own) {
    row_view query = row_at(&stage->held.queries, at->member);
    int64_t skipped = skipped_length(stage, at);
    for (int64_t entry = 0; entry < query.count;) {
        posting_list group[GROUP_POSTING_LISTS];
        int count = 0;
        for (; entry < query.count && count < GROUP_POSTING_LISTS; entry++) {
            group[count] = find_postings(stage, at, &query, tile, entry);
            __builtin_prefetch(stage->index.entries + group[count].begin);
            count += (group[count].length > 0) & (group[count].length < skipped);
        }
        for (int member = 0; member < count; member++) {
            add_posting_list(stage, at, &group[member], own);
        }
    }
}

/* Turns the marks of the reached runs into bits, and clears them. */
static run_set take_reached(tile_sums *own) {
    static const uint64_t gathers_low_bits = 0x0102040810204080; /* of 8 bytes, into the top one */
    run_set runs = 0;
    for (int run = 0; run < TILE_RUNS; run += 8) {
        uint64_t marks = 0;
        memcpy(&marks, own->reached + run, sizeof marks);
        runs |= (run_set)(marks * gathers_low_bits >> 56) << run;
    }
    memset(own->reached, false, sizeof own->reached);
    return runs;
}

/* The first accumulator of the first run in a set that is not empty. */
static inline int64_t first_of_runs(run_set runs) {
    int run = (uint64_t)runs ? __builtin_ctzll((uint64_t)runs)
                             : 64 + __builtin_ctzll((uint64_t)(runs >> 64));
    return (int64_t)run * RUN_ACCUMULATORS;
}

/* Compilers make a call or a slow string instruction of one memset of this size. */
FOLDED_RULE void clear_run(int32_t *sums) {
#pragma GCC unroll 8
    for (int at = 0; at < RUN_ACCUMULATORS; at += 8) {
        memset(sums + at, 0, 8 * sizeof *sums);
    }
}

/* Clears the runs in which every sum is below `least`, and returns the others. Among short rows
 * nearly all are, and this test costs a small part of screen_run's. */
VECTORISED static run_set clear_runs_below(int32_t *all_sums, run_set runs, int32_t least) {
    run_set kept = 0;
    for (; runs != 0; runs &= runs - 1) {
        int32_t *sums = all_sums + first_of_runs(runs);
        int32_t largest = INT32_MIN;
#pragma omp simd reduction(max : largest)
        for (int at = 0; at < RUN_ACCUMULATORS; at++) {
            largest = sums[at] > largest ? sums[at] : largest;
        }
        if (largest >= least) {
            kept |= runs & -runs;
        } else {
            clear_run(sums);
        }
    }
    return kept;
}

/* Whether choose_skipped has kept all the query's lists, and few postings are left to sum. It
 * empties the skipped lists. */
static bool leaves_few_postings(const sparse_stage *stage, const tile_query *at, tile_sums *own) {
    int64_t count = row_at(&stage->held.queries, at->member).count;
    int64_t skipped = skipped_length(stage, at);
    int64_t total = 0;
    for (int64_t entry = 0; entry < min64(count, SHORT_QUERY); entry++) {
        own->lists[entry].length *= own->lists[entry].length < skipped;
        total += own->lists[entry].length;
    }
    return count <= SHORT_QUERY && total <= FEW_POSTINGS;
}

/* Sums those postings, and goes over them again to clear the sums below `least`. Returns the runs
 * of the others. */
static run_set sum_few_postings(const sparse_stage *stage, const tile_query *at, tile_sums *own) {
    const posting_list *end = own->lists + row_at(&stage->held.queries, at->member).count;
    for (const posting_list *next = own->lists; next < end; next++) {
        const posting_list list = *next;
        const posting *entries = stage->index.entries + list.begin;
        for (int64_t entry = 0; entry < list.length; entry++) {
            uint32_t accumulator = entries[entry].place ^ list.tag;
            if (accumulator < MOST_TILE_ROWS) {
                own->sums[accumulator] = add_to_sum(
                    own->sums[accumulator], product_steps(list.value, entries[entry].value));
            }
        }
    }
    run_set kept = 0;
    int32_t least = at->least;
    for (const posting_list *list = own->lists; list < end; list++) {
        const posting *entries = stage->index.entries + list->begin;
        for (int64_t entry = 0; entry < list->length; entry++) {
            uint32_t accumulator = entries[entry].place % MOST_TILE_ROWS;
            if (own->sums[accumulator] < least) {
                own->sums[accumulator] = 0;
            } else {
                kept |= (run_set)1 << accumulator / RUN_ACCUMULATORS;
            }
        }
    }
    return kept;
}

/* Sums a tile, and returns the runs that a posting reached, less those that are all below a
 * positive `least`. The other runs are 0. */
static run_set sum_reaching(const sparse_stage *stage, tile_query *at, int64_t tile,
                            tile_sums *own) {
    if (may_skip(stage, at)) {
        if (!choose_skipped(stage, at, tile, own)) {
            return 0;
        }
        if (at->least > 0 && leaves_few_postings(stage, at, own)) {
            return sum_few_postings(stage, at, own);
        }
    }
    sum_tile(stage, at, tile, own);
    run_set reached = take_reached(own);
    return at->least > 0 ? clear_runs_below(own->sums, reached, at->least) : reached;
}

VECTORISED static void clear_runs(int32_t *sums, run_set runs) {
    for (; runs != 0; runs &= runs - 1) {
        clear_run(sums + first_of_runs(runs));
    }
}

/* Returns a bit for each of the `count` accumulators from `first` that may pass. Here and in
 * write_values_as, `omp simd` would make GCC keep structs in memory and not vectorise. */
FOLDED_RULE uint64_t screen_run_as(graph_metric metric, const sparse_stage *stage,
                                   const tile_query *at, const int32_t *sums, int32_t first,
                                   int count) {
    const float *terms = stage->index.own_terms + at->first_row;
    const tile_query fixed = *at;
    bool similarities = stage->held.how.similarities;
    uint32_t halves[2] = {0, 0};
    for (int half = 0; half * 32 < count; half++, first += 32) {
        uint32_t passed = 0;
        for (int bit = 0; bit < 32; bit++) {
            int32_t accumulator = first + bit;
            bool passes = accumulator_may_pass(metric, similarities, &fixed, accumulator,
                                               sums[accumulator], terms[accumulator]);
            passed |= (uint32_t)passes << bit;
        }
        halves[half] = passed;
    }
    return ((uint64_t)halves[1] << 32 | halves[0]) & UINT64_MAX >> (RUN_ACCUMULATORS - count);
}

VECTORISED static uint64_t screen_run(const sparse_stage *stage, const tile_query *at,
                                      const int32_t *sums, int32_t first, int count) {
    switch (screening_metric(stage, at)) {
#define X(metric, name, term, weighted)                                                            \
    case metric:                                                                                   \
        return screen_run_as(metric, stage, at, sums, first, count);
        ALL_METRICS(X) /* NOLINT(bugprone-branch-clone) */
#undef X
    }
    return 0;
}

/* For a metric of counts, these two determine the score, so rows that share them are tied. */
typedef struct tie {
    int32_t sum;
    double size;
} tie;

/* Once there are `enough` keys, keeps the `top` best and makes the worst of those the bound.
 * Returns how many keys are left. */
static inline int64_t lower_bound_to_top(const sparse_stage *stage, tile_query *at, uint64_t *keys,
                                         int64_t count, int64_t top, int64_t enough) {
    if (top == 0 || count < enough) {
        return count;
    }
    set_bound(stage, at, host_select(keys, count, top));
    return top;
}

/* The runs within the first `accumulators`. Unless a sum of 0 may pass, only the reached ones. */
static run_set runs_to_screen(const tile_query *at, run_set reached, int64_t accumulators) {
    int64_t count = divide_up(accumulators, RUN_ACCUMULATORS);
    run_set within = count < TILE_RUNS ? ((run_set)1 << count) - 1 : ~(run_set)0;
    return sum_may_pass(at, 0, 0) ? within : within & reached;
}

/* Lists the accumulators that may pass, and lowers the bound as it goes. Among a hub's neighbours
 * most rows tie with the bound. Ties go to the smaller index, so once one such row is rejected, all
 * later rows that tie with it are rejected without an estimate. */
static int64_t list_passing(const sparse_stage *stage, tile_query *at, run_set reached,
                            tile_sums *own) {
    bool counts = sums_counts(&stage->held.how, &stage->held.queries.stats[at->member]);
    tie rejected = {0, -1};
    int64_t top = stage->held.wanted.top <= CPU_BOUNDED_TOP ? stage->held.wanted.top : 0;
    int64_t accumulators = tested_accumulators(stage, (int)tile_accumulators(stage, at));
    int64_t count = 0;
    int64_t keys = 0;
    for (run_set runs = runs_to_screen(at, reached, accumulators); runs != 0; runs &= runs - 1) {
        int64_t first = first_of_runs(runs);
        if (!(reached & runs & -runs) && !sum_may_pass(at, (int32_t)first, 0)) {
            continue;
        }
        for (uint64_t bits = screen_run(stage, at, own->sums, (int32_t)first,
                                        (int)min64(RUN_ACCUMULATORS, accumulators - first));
             bits != 0; bits &= bits - 1) {
            int64_t accumulator = first + __builtin_ctzll(bits);
            int32_t sum = own->sums[accumulator];
            double size = counts ? stage->held.rows.stats[at->first_row + accumulator].size : 0;
            if (sum == rejected.sum && size == rejected.size) {
                continue;
            }
            score_range range = range_of_accumulator(stage, at, accumulator, sum);
            if (!range_may_pass(at, range)) {
                continue;
            }
            uint64_t worst = top > 0 ? worst_key(stage, at, accumulator, sum, range) : NO_KEY;
            if (counts && worst > at->bound && worst != NO_KEY) {
                rejected = (tie){sum, size};
                continue;
            }
            own->passed[count] = (int32_t)accumulator;
            own->lows[count++] = range.low;
            own->worst_keys[keys] = worst;
            keys += worst < at->bound;
            keys = lower_bound_to_top(stage, at, own->worst_keys, keys, top, 2 * top);
        }
    }
    lower_bound_to_top(stage, at, own->worst_keys, keys, top, top);
    return count;
}

static void filter_tile(const sparse_stage *stage, int64_t buffer, int64_t tile, tile_sums *own) {
    tile_query at = begin_tile_query(stage, buffer, tile);
    if (!tile_is_wanted(stage, &at)) {
        return;
    }
    set_bound(stage, &at, stage->held.bounds[buffer]);
    if (buffer + 1 < stage->held.buffers) {
        prefetch_buckets(&stage->index, tile, &stage->held.queries,
                         buffer_query(&stage->held, buffer + 1));
    }
    run_set reached = sum_reaching(stage, &at, tile, own);
    if (reached == 0 && at.least > 0) {
        return;
    }
    int64_t count = list_passing(stage, &at, reached, own);
    for (int64_t item = 0; item < count; item++) {
        int64_t accumulator = own->passed[item];
        if (range_may_pass(&at, (score_range){own->lows[item], NAN}) &&
            is_candidate(stage, &at, accumulator, own->sums[accumulator])) {
            emit_candidate(&stage->held, at.buffer, at.first_row + accumulator);
        }
    }
    clear_runs(own->sums, reached);
}

/* Writes `count` estimates, with NaN for any that is not accurate enough. True if none is NaN. */
FOLDED_RULE bool write_values_as(graph_metric metric, const sparse_stage *stage,
                                 const tile_query *at, const int32_t *sums, const float *terms,
                                 int count, float *restrict values) {
    const query_terms query = at->query.terms;
    bool similarities = stage->held.how.similarities;
    int untrusted = 0;
    for (int accumulator = 0; accumulator < count; accumulator++) {
        estimate guess =
            estimate_pair(metric, &query, query.slack, sums[accumulator], terms[accumulator]);
        float value = trusted_value(metric, similarities, guess);
        values[accumulator] = value;
        untrusted |= isnan(value);
    }
    return !untrusted;
}

VECTORISED static bool write_values(const sparse_stage *stage, const tile_query *at,
                                    const int32_t *sums, const float *terms, int count,
                                    float *values) {
    switch (stage->held.how.metric) {
#define X(metric, name, term, weighted)                                                            \
    case metric:                                                                                   \
        return write_values_as(metric, stage, at, sums, terms, count, values);
        ALL_METRICS(X) /* NOLINT(bugprone-branch-clone) */
#undef X
    }
    return false;
}

static void fill_tile(const sparse_stage *stage, int64_t buffer, int64_t tile, tile_sums *own,
                      const result_tile *out) {
    const candidates *held = &stage->held;
    tile_query at = begin_tile_query(stage, buffer, tile);
    sum_tile(stage, &at, tile, own);
    float *values = out->values + buffer * out->pitch + at.first_row;
    const float *terms = stage->index.own_terms + at.first_row;
    int64_t accumulators = tile_accumulators(stage, &at);
    for (int64_t first = 0; first < accumulators; first += WRITTEN_ACCUMULATORS) {
        int count = (int)min64(WRITTEN_ACCUMULATORS, accumulators - first);
        if (write_values(stage, &at, own->sums + first, terms + first, count, values + first)) {
            continue;
        }
        for (int64_t accumulator = first; accumulator < first + count; accumulator++) {
            if (isnan(values[accumulator])) {
                values[accumulator] = exact_element(
                    true, held, at.member, at.first_row + accumulator, own->sums[accumulator]);
            }
        }
    }
    int64_t self = own_accumulator(stage, &at);
    if (self >= 0) {
        values[self] = exact_element(true, held, at.member, at.first_row + self, own->sums[self]);
    }
    clear_runs(own->sums, take_reached(own));
}

/* Visits each tile with each query. It fills `out`, or emits candidates if that is NULL. */
static graph_status visit_tiles(scope *scratch, const sparse_stage *stage, const result_tile *out) {
    graph_context *context = scratch->context;
    int64_t buffers = stage->held.buffers;
    int64_t tiles = stage->end - stage->begin;
    int64_t items = buffers * tiles;
    int threads = context_threads(context, items * RUN_ACCUMULATORS);
    tile_sums *all = NULL;
    TRY(NEW_HOST(scratch, &all, threads));
#pragma omp parallel num_threads(threads)
    {
        tile_sums *own = &all[omp_get_thread_num()];
        memset(own->reached, false, sizeof own->reached);
        memset(own->sums, 0, sizeof own->sums);
#pragma omp for schedule(dynamic, min64(CHUNK_QUERIES, cpu_chunk_rows(items, threads)))
        for (int64_t item = 0; item < items; item++) {
            if (context_cancelled(context)) {
                continue;
            }
            if (out) {
                /* Going in the result's order writes each new page while it is still cached. */
                fill_tile(stage, item / tiles, stage->begin + item % tiles, own, out);
            } else {
                filter_tile(stage, item % buffers, stage->begin + item / buffers, own);
            }
        }
    }
    scope_free(scratch, all);
    return context_poll(context);
}

graph_status cpu_filter_sparse(scope *scratch, const sparse_stage *stage) {
    return visit_tiles(scratch, stage, NULL);
}

graph_status cpu_fill_sparse(scope *scratch, const sparse_stage *stage, result_tile out) {
    return visit_tiles(scratch, stage, &out);
}
