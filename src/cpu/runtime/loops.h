/* What the CPU's loops share: SIMD, the schedule over rows, and the loop of a step. */
#ifndef GRAPH_SRC_CPU_RUNTIME_LOOPS_H
#define GRAPH_SRC_CPU_RUNTIME_LOOPS_H

#include "graph/runtime/backend.h"

extern const device_ops cpu_device_ops;

/* Compiles a function for each width of SIMD, to be chosen when the library loads. Clang 14 exports
 * the chooser even of a static function, so no two may share a name. */
#ifdef __x86_64__
#define VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define VECTORISED
#endif

enum {
    SIMD_DOUBLES = 8 /* the float64 values in the widest SIMD register */
};

/* The rows that a thread takes at a time, where rows differ in length: enough pieces to even out
 * hubs, and few enough that taking one costs nothing. */
static inline int64_t cpu_chunk_rows(int64_t rows, int threads) {
    enum {
        PIECES_PER_THREAD = 64,
        MAX_ROWS = 4096
    };
    return max64(1, min64(MAX_ROWS, rows / ((int64_t)threads * PIECES_PER_THREAD)));
}

/* The OpenMP clause for a loop over such rows. */
#define ROW_SCHEDULE(rows, threads) schedule(dynamic, cpu_chunk_rows(rows, threads))

/* For a topic's list of steps: defines the loop of each. */
#define PRAGMA(...) _Pragma(#__VA_ARGS__)

/* clang-format off */
#define CPU_STEP(rule, job_type, work)                                                                    \
    static graph_status run_##rule(graph_context *context, const job_type *job, int64_t items) {   \
        int threads = context_threads(context, items * (work));                                    \
        int64_t chunk = cpu_chunk_rows(items, threads);                                            \
        PRAGMA(omp parallel for num_threads(threads) schedule(dynamic, chunk))                     \
        for (int64_t item = 0; item < items; item++) {                                             \
            rule(job, item);                                                                       \
        }                                                                                          \
        return context_poll(context);                                                              \
    }
/* clang-format on */

#endif
