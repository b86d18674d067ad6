/* How a kernel is declared, defined and described to the launcher. C and CUDA both read this
 * header. Each topic lists its kernels in its kernels.h.
 *
 * A kernel takes one struct by value and covers its work with a grid-stride loop, so that it is
 * correct for any grid and for any block of whole warps. */
#pragma once

#include "graph/runtime/rules/step.h"

#include <stddef.h>
#include <stdint.h>

enum {
    WARP_THREADS = 32,
    MAX_BLOCK_THREADS = 1024,
    WHOLE_BLOCK = 0, /* as threads_per_item: a whole block works on each item */
    ANY_BLOCK = 0,   /* as preferred_block: take the block with the best occupancy */
    ALL_SHARED = -1, /* as shared_per_thread: as much as a block may have, whatever its size */
    MAX_KERNELS = 512
};

typedef struct kernel {
    const char *name;
    const void *entry; /* the __global__ function, whose symbol is kernel_NAME */
    size_t argument_bytes;
    int threads_per_item;
    int preferred_block;   /* take the largest block up to this, whatever its occupancy */
    int shared_per_thread; /* bytes of dynamic shared memory */
} kernel;

#ifdef __cplusplus
#define DECLARE_KERNEL(name) extern "C" const kernel name##_kernel;
#else
#define DECLARE_KERNEL(name) extern const kernel name##_kernel;
#endif

#define DECLARE_STEP_KERNEL(rule, job_type, work)                                                  \
    typedef struct rule##_args {                                                                   \
        job_type job;                                                                              \
        int64_t items;                                                                             \
    } rule##_args;                                                                                 \
    DECLARE_KERNEL(rule)

#define DECLARE_REDUCTION_KERNEL(rule, job_type, work)                                             \
    typedef struct rule##_args {                                                                   \
        job_type job;                                                                              \
        int64_t items;                                                                             \
        tally *counters;                                                                           \
    } rule##_args;                                                                                 \
    DECLARE_KERNEL(rule)

/* These fill a topic's array of kernels, such as search_kernels, which ends in NULL. */
#define KERNEL_ENTRY(name) &name##_kernel,
#define STEP_KERNEL_ENTRY(rule, ...) KERNEL_ENTRY(rule)

/* The kernel of that index among those of all topics, or NULL if there is none. */
const kernel *kernel_at(int index);

#ifdef __CUDACC__
/* Defines a kernel and its descriptor, NAME_kernel. The body follows, and reads `args`. */
#define DEFINE_KERNEL(name, args_type, threads_per_item, preferred_block, shared_per_thread,       \
                      bounds)                                                                      \
    static_assert(sizeof name##_kernel > 0, "its topic's kernels.h must list it");                 \
    extern "C" __global__ void bounds kernel_##name(const __grid_constant__ args_type args);       \
    const kernel name##_kernel = {#name,                                                           \
                                  (const void *)kernel_##name,                                     \
                                  sizeof(args_type),                                               \
                                  threads_per_item,                                                \
                                  preferred_block,                                                 \
                                  shared_per_thread};                                              \
    extern "C" __global__ void bounds kernel_##name(const __grid_constant__ args_type args)

/* A kernel that sets the last three fields of its descriptor. */
#define SHAPED_KERNEL(...) DEFINE_KERNEL(__VA_ARGS__, )

/* A SHAPED_KERNEL with a cap on registers, so that rare paths spill and occupancy stays high. */
#define LEAN_KERNEL(registers, ...) DEFINE_KERNEL(__VA_ARGS__, __maxnreg__(registers))

/* The usual kernel, with one thread for each item and no dynamic shared memory. */
#define KERNEL(name, args_type) SHAPED_KERNEL(name, args_type, 1, ANY_BLOCK, 0)
#endif
