/* The one place where kernels are launched. Planning is a call of its own, so that scratch and
 * classes of rows can be sized from the plan. */
#ifndef GRAPH_SRC_CUDA_RUNTIME_LAUNCH_H
#define GRAPH_SRC_CUDA_RUNTIME_LAUNCH_H

#include "cuda/runtime/gpu.h"

/* What a context knows of a kernel, which is all zeros until it is planned. */
planned_kernel *launch_record(gpu *device, const kernel *subject);

MUST_USE graph_status launch_prepare(graph_context *context, const kernel *subject,
                                     launch_plan *plan);

/* Queues a kernel for `items` of work, and checks the launch at once. No items, no launch. */
#define LAUNCH(context, subject, items, args) launch(context, subject, items, args, sizeof *(args))
MUST_USE graph_status launch(graph_context *context, const kernel *subject, int64_t items,
                             const void *args, size_t bytes);

/* For a topic's list of steps: defines the launch of each. */
#define CUDA_STEP(rule, job_type, work)                                                            \
    static graph_status run_##rule(graph_context *context, const job_type *job, int64_t items) {   \
        return LAUNCH(context, &rule##_kernel, items, (&(rule##_args){*job, items}));              \
    }

/* Checks a launch that CUB or a vendor's library made, as if it were one of ours. */
MUST_USE graph_status launch_check(graph_context *context, const char *name, cudaError_t error);

#endif
