/* The operations of breadth-first search and shortest paths on the GPU. */
#include "cuda/sparse/ops.h"
#include "cuda/traversal/kernels.h"
#include "graph/traversal/ops.h"

static graph_status pull_level(graph_context *context, const pull_job *job, frontier *front) {
    pull_level_args args = {.job = *job};
    return cuda_frontier_round(context, &pull_level_kernel, job->in.rows, &args.map, sizeof args,
                               front);
}

TRAVERSAL_STEPS(CUDA_STEP)
TRAVERSAL_REDUCTIONS(CUDA_REDUCTION)
TRAVERSAL_VERTEX_MAPS(CUDA_VERTEX_MAP)
TRAVERSAL_EDGE_MAPS(CUDA_EDGE_MAP)

const traversal_ops cuda_traversal_ops = {.pull_level = pull_level, TRAVERSAL_RULES(STEP_ENTRY)};

const kernel *const traversal_kernels[] = {&pull_level_kernel,
                                           TRAVERSAL_RULES(STEP_KERNEL_ENTRY) NULL};
