/* The one place where kernels are launched. A caller may ask for the plan first, in order to size
 * its buffers or to choose which rows a kernel takes. */
#pragma once

#include "cuda/runtime/gpu.h"

/* The context's cached plan for a kernel, which is all zeros until the kernel is planned. */
planned_kernel *launch_record(gpu *device, const kernel *subject);

MUST_USE graph_status launch_prepare(graph_context *context, const kernel *subject,
                                     launch_plan *plan);

/* Queues a kernel for `items` of work, unless that is 0, and checks the launch at once. */
#define LAUNCH(context, subject, items, args) launch(context, subject, items, args, sizeof *(args))
MUST_USE graph_status launch(graph_context *context, const kernel *subject, int64_t items,
                             const void *args, size_t bytes);

/* Defines run_RULE, which launches a step's kernel. A topic applies it to its list of steps. */
#define CUDA_STEP(rule, job_type, work)                                                            \
    static graph_status run_##rule(graph_context *context, const job_type *job, int64_t items) {   \
        return LAUNCH(context, &rule##_kernel, items, (&(rule##_args){*job, items}));              \
    }

/* Checks a launch that CUB or a vendor's library made, as if it were one of ours. */
MUST_USE graph_status launch_check(graph_context *context, const char *name, cudaError_t error);
