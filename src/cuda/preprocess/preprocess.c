/* Prepares matrices on the GPU. */
#include "cuda/preprocess/kernels.h"
#include "cuda/runtime/launch.h"
#include "graph/preprocess/ops.h"

static graph_status count_occurrences(graph_context *context, const prepare_job *job) {
    return LAUNCH(context, &count_occurrences_kernel, job->matrix.entries, job);
}

static graph_status sum_long_rows(graph_context *context, const column_sums_job *job) {
    return LAUNCH(context, &sum_long_rows_kernel, job->strips, job);
}

PREPROCESS_STEPS(CUDA_STEP)

const preprocess_ops cuda_preprocess_ops = {.count_occurrences = count_occurrences,
                                            .sum_long_rows = sum_long_rows,
                                            PREPROCESS_STEPS(STEP_ENTRY)};

const kernel *const preprocess_kernels[] = {PREPROCESS_KERNELS(KERNEL_ENTRY)
                                                PREPROCESS_STEPS(STEP_KERNEL_ENTRY) NULL};
