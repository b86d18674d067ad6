/* The exact part of a search on the GPU: the value of each candidate pair, and the selection of
 * each query's best keys. A pair's terms must be added in the order of the columns, so each lane
 * sums one pair. The warp only cooperates in reading the rows. */
#include "cuda/search/kernels.h"
#include "cuda/search/select.cuh"

/* Dense rows are staged in shared memory, 32 rows by 32 columns at a time, so that the loads from
 * global memory coalesce. The query follows them, perhaps in float64. The odd pitch avoids bank
 * conflicts. */
static constexpr int STAGED_PITCH = WARP_THREADS + 1;
static constexpr int STAGED_WORDS_PER_LANE = 35;
static_assert(STAGED_WORDS_PER_LANE * WARP_THREADS >= (STAGED_PITCH + 2) * WARP_THREADS, "too few");

/* A cache line holds only 16 float64 values, so each half of a warp loads a different row. */
static constexpr int FLOAT64_COLUMNS = WARP_THREADS / 2;
static constexpr int FLOAT64_PITCH = FLOAT64_COLUMNS + 1;
static constexpr int FLOAT64_VALUES_PER_LANE = 18;
static_assert(FLOAT64_VALUES_PER_LANE * WARP_THREADS >= FLOAT64_PITCH * (WARP_THREADS + 1),
              "too few");

/* This many entries of each row are prefetched, since the row is then read a line at a time. */
static constexpr int PREFETCHED_ENTRIES = 128;

#define PAIR_KERNEL(name, args_type)                                                               \
    LEAN_KERNEL(80, name, args_type, WARP_THREADS, ANY_BLOCK, STAGED_WORDS_PER_LANE * sizeof(float))

#define FLOAT64_PAIR_KERNEL(name, args_type)                                                       \
    LEAN_KERNEL(96, name, args_type, WARP_THREADS, ANY_BLOCK,                                      \
                FLOAT64_VALUES_PER_LANE * sizeof(double))

DEVICE uint32_t *warp_words() {
    return shared_words + (threadIdx.x - lane()) * STAGED_WORDS_PER_LANE;
}

/* Stages a column for each lane, of the rows of the first `count` lanes. `row` is the lane's own.
 */
DEVICE void stage_columns(const row_block &rows, int32_t row, int count, int64_t col) {
    float *staged = (float *)warp_words() + lane();
    const float *values = rows.values + col;
    for (int from = 0; from < count; from += 16) {
#pragma unroll
        for (int at = from; at < from + 16; at++) {
            staged[at * STAGED_PITCH] = __ldg(values + __shfl_sync(ALL_LANES, row, at) * rows.cols);
        }
    }
}

/* Gives the sum of add_columns for the two commonest terms without weights, with half of its
 * conversions to float64. The product of two float32 is exact in float64, so fusing it is safe. */
template <term_kind TERM>
DEVICE double sum_plain_terms(const candidates &held, const row_pair &pair, int32_t row,
                              int count) {
    const float *own = (const float *)warp_words() + lane() * STAGED_PITCH;
    double *query = (double *)(warp_words() + WARP_THREADS * STAGED_PITCH);
    int64_t cols = held.rows.cols;
    double sum = 0;
    auto add = [&](int at) {
        double gap = query[at] - own[at];
        sum = TERM == TERM_PRODUCT ? fma(query[at], (double)own[at], sum) : sum + gap * gap;
    };
    for (int64_t first = 0; first < cols; first += WARP_THREADS) {
        int64_t col = min64(first + lane(), cols - 1);
        if (lane() < count && first + PREFETCHED_ENTRIES < cols) {
            prefetch_values(pair.b.values + first + PREFETCHED_ENTRIES, 1);
        }
        __syncwarp();
        query[lane()] = __ldg(pair.a.values + col);
        stage_columns(held.rows, row, count, col);
        __syncwarp();
        if (lane() < count && first + WARP_THREADS <= cols) {
#pragma unroll
            for (int at = 0; at < WARP_THREADS; at++) {
                add(at);
            }
        } else if (lane() < count) {
            for (int at = 0; at < (int)(cols - first); at++) {
                add(at);
            }
        }
    }
    return sum;
}

/* Returns false if the pairs need the general loop. Rows share a column if their product is not 0,
 * and whether they do is of no interest under a distance. */
DEVICE bool add_plain_rows(const candidates &held, row_pair *pair, int32_t row, int count) {
    term_kind term = held.how.term;
    if (held.how.weights || held.how.sparse || (term != TERM_PRODUCT && term != TERM_SQUARE)) {
        return false;
    }
    double sum = term == TERM_PRODUCT ? sum_plain_terms<TERM_PRODUCT>(held, *pair, row, count)
                                      : sum_plain_terms<TERM_SQUARE>(held, *pair, row, count);
    if (held.wanted.shared_only && __any_sync(ALL_LANES, lane() < count && sum == 0)) {
        return false;
    }
    pair->sums = {sum, 0, true};
    return true;
}

/* Sums a dense pair for each of the first `count` lanes. `row` is the lane's own row. */
DEVICE void add_staged_rows(const candidates &held, row_pair *pair, int32_t row, int count) {
    if (add_plain_rows(held, pair, row, count)) {
        return;
    }
    float *staged = (float *)warp_words();
    float *query = staged + WARP_THREADS * STAGED_PITCH;
    int64_t cols = held.rows.cols;
    for (int64_t first = 0; first < cols; first += WARP_THREADS) {
        int64_t col = min64(first + lane(), cols - 1);
        __syncwarp();
        query[lane()] = __ldg(pair->a.values + col);
        stage_columns(held.rows, row, count, col);
        __syncwarp();
        if (lane() < count) {
            add_columns(&held.how, pair, query, staged + lane() * STAGED_PITCH, first,
                        min64(WARP_THREADS, cols - first));
        }
    }
}

/* Does what add_columns does, for values that were staged as doubles. */
DEVICE void add_float64_columns(const comparison *how, row_pair *pair, const double *x,
                                const double *y, int64_t first, int64_t count) {
    switch (how->term) {
#define X(term)                                                                                    \
    case term:                                                                                     \
        for (int64_t at = 0; at < count; at++) {                                                   \
            add_term(term, how, &pair->sums, x[at], y[at], weight_at(how, first + at),             \
                     pair->a_stats.total, pair->b_stats.total);                                    \
        }                                                                                          \
        break;
        ALL_TERMS(X)
#undef X
    }
}

/* Does what add_staged_rows does when the query, the rows or both are float64. */
DEVICE void add_staged_float64_rows(const candidates &held, row_pair *pair, int32_t row,
                                    int count) {
    double *staged = (double *)shared_words + (threadIdx.x - lane()) * FLOAT64_VALUES_PER_LANE;
    double *query = staged + WARP_THREADS * FLOAT64_PITCH;
    int64_t cols = held.rows.cols;
    int half = lane() / FLOAT64_COLUMNS;
    int offset = lane() % FLOAT64_COLUMNS;
    row_view all_rows = row_at(&held.rows, 0);
    for (int64_t first = 0; first < cols; first += FLOAT64_COLUMNS) {
        int64_t col = min64(first + offset, cols - 1);
        __syncwarp();
        if (half == 0) {
            query[offset] = entry_at(&pair->a, col);
        }
        for (int from = 0; from < count; from += 16) {
#pragma unroll
            for (int step = 0; step < 8; step++) {
                int at = from + 2 * step + half;
                int64_t other = __shfl_sync(ALL_LANES, row, at);
                staged[at * FLOAT64_PITCH + offset] = entry_at(&all_rows, other * cols + col);
            }
        }
        __syncwarp();
        if (lane() < count) {
            add_float64_columns(&held.how, pair, query, staged + lane() * FLOAT64_PITCH, first,
                                min64(FLOAT64_COLUMNS, cols - first));
        }
    }
}

/* Each lane has one entry of a row, and finds its column in the query by binary search. The terms
 * of the shared columns are then added, in the order of the lanes, to every lane's total. */
DEVICE void add_shared(const comparison &how, const row_view &query, int32_t col, float value,
                       pair_sums *total) {
    const int32_t *columns = (const int32_t *)warp_words();
    int position = 0;
    for (int left = (int)query.count; left > 1; left -= left / 2) {
        position += columns[position + left / 2] <= col ? left / 2 : 0;
    }
    pair_sums term = {0, 0, false};
    if (columns[position] == col) {
        add_shared_term(&how, &term, value_at(query.values, position), value, col);
    }
    for (unsigned lanes = __ballot_sync(ALL_LANES, term.shared); lanes != 0; lanes &= lanes - 1) {
        total->first += __shfl_sync(ALL_LANES, term.first, __ffs(lanes) - 1);
        total->shared = true;
    }
}

/* Computes the sums of intersect_rows with the whole warp, for the pair of each of `count` lanes in
 * turn. The query's columns are first copied to shared memory. */
DEVICE void intersect_pairs(const candidates &held, row_pair *pair, int count) {
    __syncwarp();
    for (int entry = lane(); entry < pair->a.count; entry += WARP_THREADS) {
        warp_words()[entry] = column_at(&pair->a, entry);
    }
    __syncwarp();
    const row_block &rows = held.rows;
    int64_t own_begin = pair->b.indices - rows.indices;
    for (int owner = 0; owner < count; owner++) {
        int64_t begin = __shfl_sync(ALL_LANES, own_begin, owner);
        int length = __shfl_sync(ALL_LANES, (int)pair->b.count, owner);
        pair_sums total = {0, 0, false};
        for (int64_t entry = lane(); entry - lane() < length; entry += WARP_THREADS) {
            bool inside = entry < length;
            add_shared(held.how, pair->a, inside ? __ldg(rows.indices + begin + entry) : -1,
                       inside && rows.values ? __ldg(rows.values + begin + entry) : 1, &total);
        }
        if (lane() == owner) {
            pair->sums = total;
        }
    }
}

/* Whether intersect_pairs is faster than one lane for each pair. It is not for a short query, or
 * for a row so much longer than the query that a lane only does a few binary searches in it. */
DEVICE bool suits_whole_warp(const candidates &held, const row_pair &pair, int count) {
    constexpr int SHORT_QUERY = 24;
    constexpr int HUB_RATIO = 64;
    return sums_shared_columns(&held.how) && held.rows.offsets && pair.a.count > SHORT_QUERY &&
           pair.a.count <= STAGED_WORDS_PER_LANE * WARP_THREADS &&
           !__any_sync(ALL_LANES, lane() < count && pair.b.count > HUB_RATIO * pair.a.count);
}

/* Sums the pairs of a buffer's query with up to 32 rows. For each `at` from `begin` to `end`, one
 * lane takes the row row_for(at), and calls visit(at, row, pair) with the finished sums. */
template <bool FLOAT64, typename RowAt, typename Visit>
DEVICE void sum_pairs(const candidates &held, int64_t buffer, int64_t begin, int64_t end,
                      RowAt row_for, Visit visit) {
    int count = (int)min64(WARP_THREADS, end - begin);
    int32_t row = lane() < count ? (int32_t)row_for(begin + lane()) : 0;
    row_pair pair = pair_as(
        FLOAT64, pair_of(&held.how, &held.queries, buffer_query(&held, buffer), &held.rows, row));
    if (lane() < count) {
        prefetch_values(pair.b.indices, min64(pair.b.count, PREFETCHED_ENTRIES));
        prefetch_values(pair.b.values, min64(pair.b.count, PREFETCHED_ENTRIES));
        prefetch_values(pair.b.doubles, min64(pair.b.count, PREFETCHED_ENTRIES));
    }
    if (!held.queries.offsets && !held.rows.offsets) {
        FLOAT64 ? add_staged_float64_rows(held, &pair, row, count)
                : add_staged_rows(held, &pair, row, count);
    } else if (!FLOAT64 && suits_whole_warp(held, pair, count)) {
        intersect_pairs(held, &pair, count);
    } else if (lane() < count) {
        sum_pair(&held.how, &pair);
    }
    if (lane() < count) {
        visit(begin + lane(), row, pair);
    }
}

/* Replaces each new candidate's row with its key. Items are numbered slice by slice, because the
 * later slices of most buffers are empty. */
template <bool FLOAT64>
DEVICE void evaluate(const evaluate_args &args) {
    const candidates &held = args.held;
    FOR_EACH_WARP_ITEM(item, held.buffers * args.slices) {
        int64_t buffer = item % held.buffers;
        uint64_t *keys = held.keys + buffer * held.capacity;
        int64_t end = buffer_overflowed(&held, buffer) ? 0 : held.filled[buffer];
        for (int64_t begin = held.kept[buffer] + item / held.buffers * WARP_THREADS; begin < end;
             begin += args.slices * WARP_THREADS) {
            sum_pairs<FLOAT64>(
                held, buffer, begin, end, [&](int64_t at) { return keys[at]; },
                [&](int64_t at, int32_t row, const row_pair &pair) {
                    keys[at] = pair_key(&held, buffer, row, &pair);
                });
        }
    }
}

PAIR_KERNEL(evaluate, evaluate_args) {
    evaluate<false>(args);
}

FLOAT64_PAIR_KERNEL(evaluate_float64, evaluate_args) {
    evaluate<true>(args);
}

/* Keeps the `top` smallest keys of each buffer that has new ones and has not overflowed. */
SHAPED_KERNEL(keep_best, candidates, WARP_THREADS, ANY_BLOCK, 0) {
    FOR_EACH_WARP_ITEM(buffer, args.buffers) {
        int64_t filled = args.filled[buffer];
        if (filled > args.capacity || filled == args.kept[buffer]) {
            continue;
        }
        uint64_t *keys = args.keys + buffer * args.capacity;
        uint64_t bound = min(args.bounds[buffer], warp_select(keys, filled, args.wanted.top));
        int64_t kept = compact_keys(keys, filled, bound);
        if (lane() == 0) {
            args.bounds[buffer] = bound;
            args.kept[buffer] = args.filled[buffer] = kept;
        }
    }
}

/* The fallback filter, which computes every pair exactly and so emits only rows that pass. */
template <bool FLOAT64>
DEVICE void filter_exact(const dense_stage &args) {
    const candidates &held = args.held;
    FOR_EACH_WARP_ITEM(item, held.buffers * divide_up(args.end - args.begin, WARP_THREADS)) {
        int64_t buffer = item % held.buffers;
        sum_pairs<FLOAT64>(
            held, buffer, args.begin + item / held.buffers * WARP_THREADS, args.end,
            [&](int64_t position) { return scattered_row(&held.rows, args.stride, position); },
            [&](int64_t, int32_t row, const row_pair &pair) {
                if (pair_key(&held, buffer, row, &pair) != NO_KEY) {
                    emit_candidate(&held, buffer, row);
                }
            });
    }
}

PAIR_KERNEL(filter_exact, dense_stage) {
    filter_exact<false>(args);
}

FLOAT64_PAIR_KERNEL(filter_exact_float64, dense_stage) {
    filter_exact<true>(args);
}

template <bool FLOAT64>
DEVICE void fill_dense(const fill_dense_args &args) {
    const candidates &held = args.held;
    FOR_EACH_WARP_ITEM(item, held.buffers * divide_up(held.rows.rows, WARP_THREADS)) {
        int64_t buffer = item % held.buffers;
        sum_pairs<FLOAT64>(
            held, buffer, item / held.buffers * WARP_THREADS, held.rows.rows,
            [](int64_t row) { return row; },
            [&](int64_t, int32_t row, const row_pair &pair) {
                args.out.values[buffer * args.out.pitch + row] = pair_value(&held.how, &pair);
            });
    }
}

PAIR_KERNEL(fill_dense, fill_dense_args) {
    fill_dense<false>(args);
}

FLOAT64_PAIR_KERNEL(fill_dense_float64, fill_dense_args) {
    fill_dense<true>(args);
}

KERNEL(find_lists, result_pairs) {
    FOR_EACH_ITEM(list, args.lists + 1) {
        args.offsets[list] = lower_bound(args.owners, args.count, (uint32_t)list);
    }
}

/* Sorts each short list: a key goes to the position given by the number of keys ahead of it. */
KERNEL(rank_keys, rank_keys_args) {
    const result_pairs &results = args.results;
    FOR_EACH_ITEM(at, results.count) {
        const int64_t *ends = results.offsets + results.owners[at];
        uint64_t key = results.keys[at];
        int64_t position = ends[0];
        for (int64_t other = ends[0]; other < ends[1]; other++) {
            position += results.keys[other] < key || (results.keys[other] == key && other < at);
        }
        args.sorted[position] = key;
    }
}
