/* Writes the dense matrix of all distances or similarities of sparse rows, on the GPU. A block
 * turns a tile's accumulators into values and writes each once, so memory bandwidth is the limit. A
 * value whose estimate is not accurate enough is then computed exactly. */
#include "cuda/search/tile_sums.cuh"

/* A warp writes a run of this many 128-byte lines at a time. */
static constexpr int RUN_LINES = 16;
static constexpr int RUN_ACCUMULATORS = RUN_LINES * WARP_THREADS;

/* A tile's part of a row of the result. Runs start on a line of memory, whatever the pitch. The
 * values at the edges, before the first run and after the last, are written one to a thread. */
struct tile_row {
    float *values;
    int head; /* the values before the first run */
    int in_runs;
    int edges; /* the values outside the runs, at both ends */
    int own;   /* the accumulator of the query's own row, or -1 */

    /* The lane's first accumulator in one of its warp's runs. */
    __device__ int run_accumulator(int run) const {
        return head + (run * blockDim.x + threadIdx.x - lane()) * RUN_LINES + lane();
    }

    __device__ bool has_run(int run) const {
        return run_accumulator(run) < head + in_runs;
    }

    __device__ int edge_accumulator(int nth) const {
        int at = nth * blockDim.x + threadIdx.x;
        return at < head ? at : in_runs + at;
    }
};

/* For each of a lane's accumulators, the term that its row alone contributes to the metric. */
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

/* Writes and clears a lane's accumulators, a line apart from `first` on. Returns a bit for each
 * that must be computed exactly, and leaves its sum. Such a value is NaN, so one test of the total
 * detects it; a test for each value would cost more than its store. */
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

/* A bit for each of a thread's values that must be computed exactly. */
struct exact_elements {
    uint64_t in_runs;
    uint32_t edges;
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
    for (int nth = 0; (int)(nth * blockDim.x + threadIdx.x) < row.edges; nth++) {
        int accumulator = row.edge_accumulator(nth);
        exact.edges |= write_lines<METRIC>(stage, at, row, accumulator,
                                           load_terms<METRIC, 1>(stage, at, accumulator, true))
                       << nth;
    }
    return exact;
}

template <bool FLOAT64>
DEVICE void write_exact(const sparse_stage &stage, const tile_query &at, const tile_row &row,
                        exact_elements exact) {
    while (exact.in_runs != 0 || exact.edges != 0) {
        int accumulator = 0;
        if (exact.edges != 0) {
            accumulator = row.edge_accumulator(__ffs(exact.edges) - 1);
            exact.edges &= exact.edges - 1;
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
INLINED void write_tile(const sparse_stage &stage, const visit &current, result_tile out) {
    float *values = out.values + current.at.buffer * out.pitch + current.at.first_row;
    int head = min(current.accumulators, (int)(-(uintptr_t)values / sizeof *values % WARP_THREADS));
    int in_runs = (current.accumulators - head) / RUN_ACCUMULATORS * RUN_ACCUMULATORS;
    tile_row row = {values, head, in_runs, current.accumulators - in_runs,
                    (int)own_accumulator(&stage, &current.at)};
    exact_elements exact = {0, 0};
    with_metric(stage.held.how.metric, [&](auto metric) {
        exact = write_estimates<metric.value>(stage, current.at, row);
    });
    write_exact<FLOAT64>(stage, current.at, row, exact);
}

template <bool FLOAT64>
INLINED void fill_sparse(const fill_sparse_args &args) {
    auto write = [&](visit * current) __attribute__((always_inline)) {
        write_tile<FLOAT64>(args.stage, *current, args.out);
    };
    visit_tiles(args.stage, write, [](const visit &) {});
}

TILE_KERNEL(fill_sparse, fill_sparse_args) {
    fill_sparse<false>(args);
}

TILE_KERNEL(fill_sparse_float64, fill_sparse_args) {
    fill_sparse<true>(args);
}
