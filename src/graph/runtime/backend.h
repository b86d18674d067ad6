/* A back end, CPU or CUDA, is a constant table of operations for each topic. A driver is the code
 * in src/graph that calls them. The device's own table is here; the others are in each ops.h.
 *
 * Every pointer to data is in the back end's memory, and drivers never dereference one. Pointers to
 * single results, such as a count, are on the host. An operation puts the arrays that it returns in
 * the scope `keep`, and temporary ones in `scratch`, which its caller frees. For the same arguments
 * every back end gives the same bytes, unless a comment says that the order is unspecified. */
#pragma once

#include "graph/runtime/memory.h"
#include "graph/runtime/rules/rule.h"
#include "graph/runtime/rules/step.h"

#include <graph/array.h>
#include <graph/device.h>

typedef struct device_ops {
    /* How many threads best share one row: 1 on the CPU, and a warp on a GPU. */
    int row_lanes;
    /* Only memory.c calls these. `allocate` returns NULL on failure. Any thread may release. */
    void *(*allocate)(graph_context *context, size_t bytes);
    void (*release)(graph_context *context, void *data, size_t bytes);
    /* How many more bytes could be allocated, up to `wanted`. */
    int64_t (*room)(graph_context *context, int64_t wanted);
    /* Either pointer may be to host memory. The copy has finished when this returns. */
    graph_status (*copy)(graph_context *context, void *to, const void *from, size_t bytes);
    graph_status (*fill)(graph_context *context, void *data, int byte, size_t bytes);
    /* Sets `misfit` to the first position whose value the target's type cannot hold, or NOWHERE. */
    graph_status (*convert)(scope *scratch, const graph_array *from, const graph_array *to,
                            int64_t *misfit);

    /* The rest concern a GPU, and are NULL on the CPU. */
    graph_status (*open)(graph_context *context, int32_t device);
    void (*close)(graph_context *context);
    /* A public call enters by queueing behind the caller's stream, and leaves by waiting for
     * ours. */
    graph_status (*enter)(graph_context *context);
    graph_status (*leave)(graph_context *context);
    void *(*stream)(graph_context *context);
    graph_status (*trim)(graph_context *context);
    /* Fails if the array's memory is not where the array says. */
    graph_status (*check_location)(graph_context *context, const graph_array *array,
                                   const char *name);
} device_ops;

/* Declares a step (see rules/step.h) in a topic's table. It runs items 0 to `items` - 1. */
#define STEP_OPERATION(rule, job_type, work)                                                       \
    graph_status (*(rule))(graph_context * context, const job_type *job, int64_t items);

/* The same for a reduction, which waits for the device. */
#define REDUCTION_OPERATION(rule, job_type, work)                                                  \
    graph_status (*(rule))(graph_context * context, const job_type *job, int64_t items,            \
                           tally *total);

/* Enters a step in a back end's table, after CPU_STEP or CUDA_STEP has defined it. It serves
 * for reductions and the other operations that are made from a rule, too. */
#define STEP_ENTRY(rule, ...) .rule = run_##rule,

/* The topics with operations. A back end defines a table for each, such as cpu_search_ops. */
#define BACKEND_TOPICS(X)                                                                          \
    X(primitives)                                                                                  \
    X(sparse)                                                                                      \
    X(network)                                                                                     \
    X(traversal)                                                                                   \
    X(cohesion)                                                                                    \
    X(centrality)                                                                                  \
    X(components)                                                                                  \
    X(search)                                                                                      \
    X(preprocess)                                                                                  \
    X(pca)                                                                                         \
    X(community)                                                                                   \
    X(neighbors)                                                                                   \
    X(layout)

typedef struct backend {
    const device_ops *device;
#define TOPIC_TABLE(topic) const struct topic##_ops *(topic);
    BACKEND_TOPICS(TOPIC_TABLE)
#undef TOPIC_TABLE
} backend;

/* Describes the GPUs and the kernels, for the calls of include/graph/device.h. */
typedef struct gpu_inventory {
    graph_status (*count_devices)(graph_context *context, int32_t *count);
    graph_status (*describe_device)(graph_context *context, int32_t index, graph_device_info *info);
    int32_t (*count_kernels)(void);
    graph_status (*describe_kernel)(graph_context *context, int32_t index, graph_kernel_info *info);
    const char *(*launched_kernel)(const graph_context *context, int32_t index);
} gpu_inventory;

extern const backend cpu_backend;

/* In a build without CUDA, these find no device and say why. */
extern const backend cuda_backend;
extern const gpu_inventory cuda_inventory;
