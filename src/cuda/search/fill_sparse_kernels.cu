/* A dense result of sparse rows on the GPU. A block finishes the metric from a tile's sums and
 * writes each value once, so the work is bound by the rate of writing. */
#include "cuda/search/tile_sums.cuh"

/* A warp has a run of so many lines of the result under way. */
static constexpr int RUN_LINES = 16;
static constexpr int RUN_ACCUMULATORS = RUN_LINES * WARP_THREADS;

/* A tile's part of a row of the result. Runs begin at a whole line of memory, whatever the pitch,
 * and the loose accumulators before and after them are written one to a thread. */
struct tile_row {
    float *values;
    int head;
    int in_runs;
    int loose;
    int own; /* the query's own accumulator */

    /* The first of the lane's accumulators in the warp's run of that number. */
    __device__ int run_accumulator(int run) const {
        return head + (run * blockDim.x + threadIdx.x - lane()) * RUN_LINES + lane();
    }

    __device__ bool has_run(int run) const {
        return run_accumulator(run) < head + in_runs;
    }

    __device__ int loose_accumulator(int turn) const {
        int at = turn * blockDim.x + threadIdx.x;
        return at < head ? at : in_runs + at;
    }
};

/* The own terms of the rows of a lane's accumulators, which are a line apart. */
template <int LINES>
struct line_terms {
    float values[LINES];
};

template <graph_metric METRIC, int LINES>
DEVICE line_terms<LINES> load_terms(const sparse_stage &stage, const tile_query &at, int first,
                                    bool wanted) {
    const float *own_terms = stage.index.own_terms + at.first_row + first;
    line_terms<LINES> terms;
#pragma unroll
    for (int line = 0; line < LINES; line++) {
        terms.values[line] =
            reads_own_terms(METRIC) && wanted ? __ldg(own_terms + line * WARP_THREADS) : 0;
    }
    return terms;
}

/* Writes and clears the lane's accumulators from `first`. It gives the bits of those that need the
 * pair function, and leaves their sums. One total finds whether there are any, since a test for
 * each accumulator would cost more than its store. */
template <graph_metric METRIC, int LINES>
DEVICE uint32_t write_lines(const sparse_stage &stage, const tile_query &at, const tile_row &row,
                            int first, line_terms<LINES> terms) {
    float held[LINES];
    const query_terms query = at.query.terms;
    int32_t *sums = tile_sums() + first;
    float total = 0;
#pragma unroll
    for (int line = 0; line < LINES; line++) {
        estimate guess = estimate_pair(METRIC, &query, query.slack, sums[line * WARP_THREADS],
                                       terms.values[line]);
        held[line] = trusted_value(METRIC, stage.held.how.similarities, guess);
        total += held[line];
    }
#pragma unroll
    for (int line = 0; line < LINES; line++) {
        __stcs(row.values + first + line * WARP_THREADS, held[line]);
    }
    uint32_t exact = 0;
    if (isnan(total) || (uint32_t)(row.own - first) < LINES * WARP_THREADS) {
#pragma unroll
        for (int line = 0; line < LINES; line++) {
            if (isnan(held[line]) || first + line * WARP_THREADS == row.own) {
                exact |= 1U << line;
            } else {
                sums[line * WARP_THREADS] = 0;
            }
        }
        return exact;
    }
#pragma unroll
    for (int line = 0; line < LINES; line++) {
        sums[line * WARP_THREADS] = 0;
    }
    return 0;
}

/* A bit for each of a thread's accumulators that needs the pair function. */
struct exact_elements {
    uint64_t in_runs;
    uint32_t loose;
};

template <graph_metric METRIC>
DEVICE exact_elements write_estimates(const sparse_stage &stage, const tile_query &at,
                                      const tile_row &row) {
    exact_elements exact = {0, 0};
    auto load_run = [&](int run) {
        return load_terms<METRIC, RUN_LINES>(stage, at, row.run_accumulator(run), row.has_run(run));
    };
    line_terms<RUN_LINES> next = load_run(0);
#pragma unroll 1
    for (int run = 0; row.has_run(run); run++) {
        line_terms<RUN_LINES> terms = next;
        next = load_run(run + 1);
        exact.in_runs |=
            (uint64_t)write_lines<METRIC>(stage, at, row, row.run_accumulator(run), terms)
            << run * RUN_LINES;
    }
#pragma unroll 1
    for (int turn = 0; (int)(turn * blockDim.x + threadIdx.x) < row.loose; turn++) {
        int accumulator = row.loose_accumulator(turn);
        exact.loose |= write_lines<METRIC>(stage, at, row, accumulator,
                                           load_terms<METRIC, 1>(stage, at, accumulator, true))
                       << turn;
    }
    return exact;
}

template <bool FLOAT64>
DEVICE void write_exact(const sparse_stage &stage, const tile_query &at, const tile_row &row,
                        exact_elements exact) {
    while (exact.in_runs != 0 || exact.loose != 0) {
        int accumulator = 0;
        if (exact.loose != 0) {
            accumulator = row.loose_accumulator(__ffs(exact.loose) - 1);
            exact.loose &= exact.loose - 1;
        } else {
            int bit = __ffsll(exact.in_runs) - 1;
            accumulator = row.run_accumulator(bit / RUN_LINES) + bit % RUN_LINES * WARP_THREADS;
            exact.in_runs &= exact.in_runs - 1;
        }
        row.values[accumulator] = exact_element(
            FLOAT64, &stage.held, at.member, at.first_row + accumulator, tile_sums()[accumulator]);
        tile_sums()[accumulator] = 0;
    }
}

template <bool FLOAT64>
DEVICE void write_tile(const sparse_stage &stage, const visit &now, result_tile out) {
    float *values = out.values + now.at.buffer * out.pitch + now.at.first_row;
    int head = min(now.accumulators, (int)(-(uintptr_t)values / sizeof *values % WARP_THREADS));
    int in_runs = (now.accumulators - head) / RUN_ACCUMULATORS * RUN_ACCUMULATORS;
    tile_row row = {values, head, in_runs, now.accumulators - in_runs,
                    (int)own_accumulator(&stage, &now.at)};
    exact_elements exact = {0, 0};
    with_metric(stage.held.how.metric,
                [&](auto metric) { exact = write_estimates<metric.value>(stage, now.at, row); });
    write_exact<FLOAT64>(stage, now.at, row, exact);
}

template <bool FLOAT64>
DEVICE void fill_sparse(const fill_sparse_args &args) {
    visit_tiles(
        args.stage, [&](visit *now) { write_tile<FLOAT64>(args.stage, *now, args.out); },
        [](const visit &) {});
}

TILE_KERNEL(fill_sparse, fill_sparse_args) {
    fill_sparse<false>(args);
}

TILE_KERNEL(fill_sparse_float64, fill_sparse_args) {
    fill_sparse<true>(args);
}
