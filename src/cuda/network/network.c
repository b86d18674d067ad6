/* The operations that make networks and subgraphs on the GPU. */
#include "cuda/network/kernels.h"
#include "cuda/runtime/launch.h"
#include "graph/network/ops.h"

static graph_status mark_entries(graph_context *context, const selection_job *job) {
    return LAUNCH(context, &mark_entries_kernel, job->matrix.entries, job);
}

NETWORK_STEPS(CUDA_STEP)
NETWORK_REDUCTIONS(CUDA_REDUCTION)

const network_ops cuda_network_ops = {.mark_entries = mark_entries, NETWORK_RULES(STEP_ENTRY)};

const kernel *const network_kernels[] = {&mark_entries_kernel,
                                         NETWORK_RULES(STEP_KERNEL_ENTRY) NULL};
