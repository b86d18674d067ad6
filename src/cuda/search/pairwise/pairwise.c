/* Launches the kernels for a dense matrix of dense rows. */
#include "cuda/runtime/launch.h"
#include "cuda/search/pairwise/kernels.h"
#include "graph/search/ops.h"

static graph_status multiply(scope *scratch, const pairwise_job *job) {
    return LAUNCH(scratch->context, &multiply_points_kernel, count_squares(job), job);
}

static graph_status sum_patches(graph_context *context, const pairwise_job *job) {
#define X(term, name) [term] = &name##_kernel,
    static const kernel *const KERNELS[] = {PATCH_TERMS(X)};
#undef X
    int64_t across = SQUARE_ROWS / PATCH_ROWS;
    return LAUNCH(context, KERNELS[job->how.term], count_squares(job) * across * across, job);
}

PAIRWISE_STEPS(CUDA_STEP)

const pairwise_ops cuda_pairwise_ops = {.least_patches = LEAST_PATCHES,
                                        .layout = POINTS_BY_FRAGMENTS,
                                        .column_step = PRODUCT_COLUMNS,
                                        .multiply = multiply,
                                        .sum_patches = sum_patches,
                                        PAIRWISE_STEPS(STEP_ENTRY)};
