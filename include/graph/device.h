/* The machine's GPUs, and how the library's kernels launch on them.
 *
 * Before asking for a description, set `info.size = sizeof info`. */
#ifndef GRAPH_DEVICE_H
#define GRAPH_DEVICE_H

#include <graph/context.h>

typedef struct graph_device_info {
    uint64_t size;
    char name[256];
    int64_t memory_bytes;
    int64_t shared_bytes_per_block;
    int32_t capability_major;
    int32_t capability_minor;
    int32_t multiprocessors;
    int32_t registers_per_block;
} graph_device_info;

typedef struct graph_kernel_info {
    uint64_t size;
    const char *name;     /* static */
    int64_t shared_bytes; /* static and dynamic, for one block */
    int64_t local_bytes;  /* for one thread */
    double occupancy;     /* resident threads over the most that the device holds */
    int32_t registers;    /* for one thread */
    int32_t max_block;    /* the largest block that this build of the kernel can launch */
    int32_t block;        /* the block that the launcher chose */
    int32_t blocks_per_multiprocessor;
} graph_kernel_info;

/* Counts the GPUs without opening one. With none, `count` is 0 and GRAPH_ERROR_DEVICE says why. */
GRAPH_CALL graph_status graph_device_count(graph_context *context, int32_t *count);

/* Describes the GPU "cuda:index" without opening it. */
GRAPH_CALL graph_status graph_device_describe(graph_context *context, int32_t index,
                                              graph_device_info *info);

/* The number of kernels in the library; 0 if it was built without CUDA. */
GRAPH_API int32_t graph_kernel_count(void);

/* Opens the context's GPU, and fills `info` with the resources of the kernel `index` and the block
 * size that it would be launched with. GRAPH_ERROR_DEVICE if the context runs on the CPU. */
GRAPH_CALL graph_status graph_kernel_describe(graph_context *context, int32_t index,
                                              graph_kernel_info *info);

#endif
