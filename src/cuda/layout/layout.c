/* The layout on the GPU. */
#include "cuda/layout/kernels.h"
#include "cuda/runtime/launch.h"
#include "graph/layout/ops.h"

LAYOUT_STEPS(CUDA_STEP)

static graph_status run_epoch(graph_context *context, const epoch_job *job, int dimensions) {
    const kernel *move = dimensions == 2 ? &move_in_plane_kernel : &move_in_space_kernel;
    return LAUNCH(context, move, job->level.vertices, job);
}

const layout_ops cuda_layout_ops = {.run_epoch = run_epoch, LAYOUT_STEPS(STEP_ENTRY)};

const kernel *const layout_kernels[] = {KERNEL_ENTRY(move_in_plane) KERNEL_ENTRY(move_in_space)
                                            LAYOUT_STEPS(STEP_KERNEL_ENTRY) NULL};
