/* The operations of core numbers and triangles on the GPU. */
#include "cuda/cohesion/kernels.h"
#include "cuda/sparse/ops.h"
#include "graph/cohesion/ops.h"
#include "graph/cohesion/thresholds.h"

static graph_status count_triangles(scope *scratch, const triangles_job *job) {
    graph_context *context = scratch->context;
    int64_t vertices = job->upward.rows;
    int64_t batch = triangle_batch(&job->upward, THRESHOLD(context, triangle_batch_gpu));
    triangles_args args = {.upward = job->upward, .counts = job->counts};
    TRY(NEW(scratch, &args.large, batch));
    for (; args.first < vertices; args.first += batch) {
        TRY(context_progress(context, "triangles", (double)args.first / (double)vertices));
        args.vertices = min64(batch, vertices - args.first);
        TRY(LAUNCH_COUNTING(launch, context, &count_small_triangles_kernel, args.vertices, &args,
                            &args.large_count));
        TRY(LAUNCH(context, &count_large_triangles_kernel, args.large_count, &args));
    }
    return GRAPH_OK;
}

COHESION_STEPS(CUDA_STEP)
COHESION_REDUCTIONS(CUDA_REDUCTION)
COHESION_VERTEX_MAPS(CUDA_VERTEX_MAP)
COHESION_EDGE_MAPS(CUDA_EDGE_MAP)

const cohesion_ops cuda_cohesion_ops = {.count_triangles = count_triangles,
                                        COHESION_RULES(STEP_ENTRY)};

const kernel *const cohesion_kernels[] = {COHESION_KERNELS(KERNEL_ENTRY)
                                              COHESION_RULES(STEP_KERNEL_ENTRY) NULL};
