/* What the CPU's loops share: OpenMP schedules, and the loop that runs a step. */
#pragma once

#include "graph/runtime/backend.h"
#include "graph/runtime/vectorised.h"

extern const device_ops cpu_device_ops;

enum {
    SIMD_DOUBLES = 8 /* the float64 values in the widest SIMD register */
};

/* The chunk size of a dynamic schedule over rows of uneven length. There are enough chunks to
 * balance the long rows, and few enough that handing them out costs nothing. */
static inline int64_t cpu_chunk_rows(int64_t rows, int threads) {
    enum {
        CHUNKS_PER_THREAD = 64,
        MAX_ROWS = 4096
    };
    return max64(1, min64(MAX_ROWS, rows / ((int64_t)threads * CHUNKS_PER_THREAD)));
}

/* The threads for `work` if each needs `bytes` of its own: fewer than usual if memory is short. */
static inline int cpu_threads_that_fit(graph_context *context, int64_t work, int64_t bytes) {
    enum {
        ALLOWANCE = 1024 /* for the rounding up of a thread's arrays */
    };
    int64_t each = bytes + ALLOWANCE;
    return (int)max64(1, memory_room(context, context_threads(context, work) * each) / each);
}

/* The OpenMP clause for a loop over such rows. */
#define ROW_SCHEDULE(rows, threads) schedule(dynamic, cpu_chunk_rows(rows, threads))

#define PRAGMA(...) _Pragma(#__VA_ARGS__)

/* Runs the items from `begin` to before `end` of a reduction, adding to `part`. */
typedef void reduce_range(const void *job, int64_t begin, int64_t end, tally *part);

/* Runs `items` in parallel, which have this much `work` in all. */
graph_status cpu_reduce(graph_context *context, reduce_range *reduce, const void *job,
                        int64_t items, int64_t work, tally *total);

/* Defines run_RULE for a reduction. The loop works on copies, which can stay in registers. */
#define CPU_REDUCTION(rule, job_type, work)                                                        \
    static void range_##rule(const void *job, int64_t begin, int64_t end, tally *part) {           \
        const job_type own_job = *(const job_type *)job;                                           \
        tally own_part = *part;                                                                    \
        for (int64_t item = begin; item < end; item++) {                                           \
            rule(&own_job, item, &own_part);                                                       \
        }                                                                                          \
        *part = own_part;                                                                          \
    }                                                                                              \
    static graph_status run_##rule(graph_context *context, const job_type *job, int64_t items,     \
                                   tally *total) {                                                 \
        return cpu_reduce(context, range_##rule, job, items, items * (work), total);               \
    }

/* clang-format off */
/* Sets `*first` to the lowest `at` below `count` for which `condition` holds, or to NOWHERE. */
#define FIND_FIRST(context, first, count, condition)                                               \
    do {                                                                                           \
        int64_t lowest = NOWHERE;                                                                  \
        int threads = context_threads(context, count);                                             \
        PRAGMA(omp parallel for num_threads(threads) reduction(min : lowest))                      \
        for (int64_t at = 0; at < (count); at++) {                                                 \
            if (condition) {                                                                       \
                lowest = min64(lowest, at);                                                        \
            }                                                                                      \
        }                                                                                          \
        *(first) = lowest;                                                                         \
    } while (0)

/* Defines run_RULE, the OpenMP loop of a step. A topic applies it to its list of steps. */
#define CPU_STEP(rule, job_type, work)                                                             \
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
