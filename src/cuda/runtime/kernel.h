/* What the launcher knows of a kernel. C and CUDA both read this. Each topic lists its
 * kernels in its kernels.h.
 *
 * A kernel takes one struct by value and loops over its work with a stride, so that it is right
 * for any grid and any block of whole warps. */
#ifndef GRAPH_SRC_CUDA_RUNTIME_KERNEL_H
#define GRAPH_SRC_CUDA_RUNTIME_KERNEL_H

#include <stddef.h>
#include <stdint.h>

enum {
    WARP_THREADS = 32,
    MAX_BLOCK_THREADS = 1024,
    WHOLE_BLOCK = 0, /* as threads_per_item */
    ANY_BLOCK = 0,   /* as a variant's block, or the preferred one */
    MAX_VARIANTS = 4,
    MAX_KERNELS = 512
};

typedef struct kernel_variant {
    const void *entry;
    const char *symbol; /* its name in the compiler's reports */
    int block;          /* the only block that it takes, or ANY_BLOCK */
} kernel_variant;

typedef struct kernel {
    const char *name;
    size_t argument_bytes;
    int threads_per_item;
    int preferred_block;   /* take the largest block up to this, whatever its occupancy */
    int shared_per_thread; /* bytes of dynamic shared memory */
    int variant_count;
    kernel_variant variants[MAX_VARIANTS];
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

/* For a topic's array of its kernels, such as search_kernels, which ends in NULL. */
#define KERNEL_ENTRY(name) &name##_kernel,
#define STEP_KERNEL_ENTRY(rule, job_type, work) KERNEL_ENTRY(rule)

/* The kernel of that index among those of all topics, or NULL if there is none. */
const kernel *kernel_at(int index);

#ifdef __CUDACC__
/* Defines a kernel that takes any block, and its descriptor. The body that follows has `args`. */
#define DEFINE_KERNEL(name, args_type, threads_per_item, preferred_block, shared_per_thread,       \
                      bounds)                                                                      \
    static_assert(sizeof name##_kernel > 0, "its topic's kernels.h must list it");                 \
    extern "C" __global__ void bounds kernel_##name(const __grid_constant__ args_type args);       \
    const kernel name##_kernel = {#name,                                                           \
                                  sizeof(args_type),                                               \
                                  threads_per_item,                                                \
                                  preferred_block,                                                 \
                                  shared_per_thread,                                               \
                                  1,                                                               \
                                  {{(const void *)kernel_##name, "kernel_" #name, ANY_BLOCK}}};    \
    extern "C" __global__ void bounds kernel_##name(const __grid_constant__ args_type args)

#define SHAPED_KERNEL(...) DEFINE_KERNEL(__VA_ARGS__, )

/* For a kernel whose rare paths would take registers, and so warps, from its usual one. */
#define LEAN_KERNEL(registers, ...) DEFINE_KERNEL(__VA_ARGS__, __maxnreg__(registers))

/* A thread an item, and no dynamic shared memory. */
#define KERNEL(name, args_type) SHAPED_KERNEL(name, args_type, 1, ANY_BLOCK, 0)
#endif

#endif
