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

/* The same for a kernel whose blocks wait for each other, so that all must be resident at once. */
MUST_USE graph_status launch_cooperative(graph_context *context, const kernel *subject,
                                         int64_t items, const void *args, size_t bytes);

typedef struct queued_kernel {
    const kernel *subject;
    int64_t items;
    int stream; /* 0 for the context's own, or 1 to SIDE_STREAMS */
} queued_kernel;

/* Queues kernels that take the same arguments. Those of different streams may run at the same time.
 * All come after the context's earlier work, and before its later work. */
MUST_USE graph_status launch_side_by_side(graph_context *context, const queued_kernel *launches,
                                          int count, const void *args, size_t bytes);

/* Points `args->counters` at a zeroed struct on the device, launches the kernel by one of the two
 * functions above, and then copies that struct to `*result`. */
#define LAUNCH_COUNTING(launcher, context, subject, items, args, result)                           \
    launch_counting(launcher, context, subject, items, args, sizeof *(args), &(args)->counters,    \
                    result, sizeof *(result))
typedef graph_status launch_function(graph_context *context, const kernel *subject, int64_t items,
                                     const void *args, size_t bytes);
MUST_USE graph_status launch_counting(launch_function *launcher, graph_context *context,
                                      const kernel *subject, int64_t items, const void *args,
                                      size_t bytes, void *counters, void *result,
                                      size_t result_bytes);

/* Defines run_RULE, which launches a step's kernel. A topic applies it to its list of steps. */
#define CUDA_STEP(rule, job_type, work)                                                            \
    static graph_status run_##rule(graph_context *context, const job_type *job, int64_t items) {   \
        return LAUNCH(context, &rule##_kernel, items, (&(rule##_args){*job, items}));              \
    }

#define CUDA_REDUCTION(rule, job_type, work)                                                       \
    static graph_status run_##rule(graph_context *context, const job_type *job, int64_t items,     \
                                   tally *total) {                                                 \
        rule##_args args = {.job = *job, .items = items};                                          \
        return LAUNCH_COUNTING(launch, context, &rule##_kernel, items, &args, total);              \
    }

/* Checks a launch that CUB or a vendor's library made, as if it were one of ours. */
MUST_USE graph_status launch_check(graph_context *context, const char *name, cudaError_t error);
