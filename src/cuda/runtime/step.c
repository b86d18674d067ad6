/* Launches the steps, and the sorts and sums between them. */
#include "cuda/ops.h"
#include "cuda/primitives.h"
#include "cuda/steps_kernels.h"

#define X(rule, job_type, work)                                                                    \
    static graph_status run_##rule(graph_context *context, const job_type *job, int64_t items) {   \
        return LAUNCH(context, &rule##_kernel, items, (&(rule##_args){*job, items}));              \
    }
ALL_STEPS(X)
#undef X

static graph_status count_occurrences(graph_context *context, const prepare_job *job) {
    return LAUNCH(context, &count_occurrences_kernel, job->matrix.entries, job);
}

/* One sort of all segments is quicker than one for each. */
static graph_status sort_keys(scope *scratch, segmented_keys *list) {
    sort_buffers buffers = {.keys = list->keys};
    TRY(NEW(scratch, &buffers.spare_keys, list->count));
    TRY(gpu_sort(scratch, &buffers, list->count, (sort_order){.end_bit = list->bits}));
    list->keys = buffers.keys;
    scope_free(scratch, buffers.spare_keys);
    return GRAPH_OK;
}

#define X(rule, job_type, work) .rule = run_##rule,
const step_ops cuda_step_ops = {.row_lanes = WARP_THREADS,
                                .count_occurrences = count_occurrences,
                                .sort_keys = sort_keys,
                                .sum_lengths = gpu_sum_lengths,
                                ALL_STEPS(X)};
#undef X
