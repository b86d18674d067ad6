/* The loops of the steps on the CPU, and the sorts and sums between them. */
#include "cpu/ops.h"
#include "graph/host_sort.h"

#define PRAGMA(...) _Pragma(#__VA_ARGS__)

/* clang-format off */
#define X(rule, job_type, work)                                                                    \
    static graph_status run_##rule(graph_context *context, const job_type *job, int64_t items) {   \
        int threads = context_threads(context, items * (work));                                    \
        int64_t chunk = cpu_chunk_rows(items, threads);                                            \
        PRAGMA(omp parallel for num_threads(threads) schedule(dynamic, chunk))                     \
        for (int64_t item = 0; item < items; item++) {                                             \
            rule(job, item);                                                                       \
        }                                                                                          \
        return context_poll(context);                                                              \
    }
ALL_STEPS(X)
#undef X
/* clang-format on */

/* On one thread: the commonest columns would make several queue up. */
static graph_status count_occurrences(graph_context *context, const prepare_job *job) {
    for (int64_t entry = 0; entry < job->matrix.entries; entry++) {
        int64_t col = occurring_column(&job->matrix, entry);
        if (col >= 0) {
            job->occurrences[col]++;
        }
    }
    return context_poll(context);
}

static graph_status sort_keys(scope *scratch, segmented_keys *list) {
    const int64_t whole[] = {0, list->count};
    const int64_t *offsets = list->offsets ? list->offsets : whole;
    int64_t segments = list->offsets ? list->segments : 1;
    uint64_t *spare = NULL;
    TRY(NEW(scratch, &spare, list->count));
    int threads = context_threads(scratch->context, list->count);
#pragma omp parallel for num_threads(threads) ROW_SCHEDULE(segments, threads)
    for (int64_t segment = 0; segment < segments; segment++) {
        int64_t begin = offsets[segment] - offsets[0];
        host_sort((sort_buffer){.keys = list->keys + begin}, (sort_buffer){.keys = spare + begin},
                  offsets[segment + 1] - offsets[segment]);
    }
    scope_free(scratch, spare);
    return GRAPH_OK;
}

static graph_status sum_lengths(scope *scratch, int64_t *offsets, int64_t count, int64_t *total) {
    int64_t sum = 0;
    for (int64_t at = 1; at <= count; at++) {
        sum += offsets[at];
        offsets[at] = sum;
    }
    if (total) {
        *total = sum;
    }
    return context_poll(scratch->context);
}

#define X(rule, job_type, work) .rule = run_##rule,
const step_ops cpu_step_ops = {.row_lanes = 1,
                               .count_occurrences = count_occurrences,
                               .sort_keys = sort_keys,
                               .sum_lengths = sum_lengths,
                               ALL_STEPS(X)};
#undef X
