/* The operations that drivers ask of a back end, in a constant table for each topic. This header
 * has the device's own table, and each topic declares its table in its ops.h.
 *
 * Every pointer to data is in the back end's memory, and drivers never follow one. Pointers to
 * single results, such as a count, are on the host. An operation that makes arrays puts them in the
 * scope `keep`; what it only needs for a while goes in `scratch`, which its caller frees. For the
 * same arguments, every back end gives the same bytes, unless a comment here frees the order. */
#ifndef GRAPH_SRC_RUNTIME_BACKEND_H
#define GRAPH_SRC_RUNTIME_BACKEND_H

#include "graph/runtime/memory.h"
#include "graph/runtime/rules/rule.h"

#include <graph/array.h>
#include <graph/device.h>

typedef struct device_ops {
    /* How many items of a step best share the work of one row. */
    int row_lanes;
    graph_status (*open)(graph_context *context, int32_t device);
    void (*close)(graph_context *context);
    /* Around each public call: order after the caller's work, and wait for our own. */
    graph_status (*enter)(graph_context *context);
    graph_status (*leave)(graph_context *context);
    void *(*stream)(graph_context *context);
    /* For the counted allocator alone. NULL is failure. Any thread may release. */
    void *(*allocate)(graph_context *context, size_t bytes);
    void (*release)(graph_context *context, void *data, size_t bytes);
    graph_status (*trim)(graph_context *context);
    /* How many more bytes could be allocated, up to `wanted`. */
    int64_t (*room)(graph_context *context, int64_t wanted);
    /* Either side may be on the host, and is free for reuse on return. */
    graph_status (*copy)(graph_context *context, void *to, const void *from, size_t bytes);
    graph_status (*fill)(graph_context *context, void *data, int byte, size_t bytes);
    /* Fails if the array's memory is not where the array says. */
    graph_status (*check_location)(graph_context *context, const graph_array *array,
                                   const char *name);
    /* `misfit` is the first position that the target's type cannot hold, or NOWHERE. */
    graph_status (*convert)(scope *scratch, const graph_array *from, const graph_array *to,
                            int64_t *misfit);
} device_ops;

/* Declares a step in a topic's table. It applies the rule of its name to the items from 0. */
#define STEP_OPERATION(rule, job_type, work)                                                       \
    graph_status (*(rule))(graph_context * context, const job_type *job, int64_t items);

/* Enters a step in a back end's table, after CPU_STEP or CUDA_STEP has defined it. */
#define STEP_ENTRY(rule, job_type, work) .rule = run_##rule,

/* The topics that have operations. Each back end defines a table for each, such as cpu_search_ops.
 */
#define BACKEND_TOPICS(X)                                                                          \
    X(primitives)                                                                                  \
    X(sparse)                                                                                      \
    X(components)                                                                                  \
    X(search)                                                                                      \
    X(preprocess)                                                                                  \
    X(pca)                                                                                         \
    X(community)                                                                                   \
    X(neighbors)

typedef struct backend {
    const device_ops *device;
#define TOPIC_TABLE(topic) const struct topic##_ops *(topic);
    BACKEND_TOPICS(TOPIC_TABLE)
#undef TOPIC_TABLE
} backend;

/* What there is to know of GPUs and kernels. */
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

#endif
