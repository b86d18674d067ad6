/* What the launcher knows of a kernel, and the list of all of them. C and CUDA both read this.
 *
 * A kernel takes one struct by value and loops over its work with a stride, so that it is right
 * for any grid and any block of whole warps. */
#ifndef GRAPH_SRC_CUDA_KERNEL_H
#define GRAPH_SRC_CUDA_KERNEL_H

#include "graph/rules/step_list.h"

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    WARP_THREADS = 32,
    MAX_BLOCK_THREADS = 1024,
    WHOLE_BLOCK = 0, /* as threads_per_item */
    ANY_BLOCK = 0,   /* as a variant's block, or the preferred one */
    MAX_VARIANTS = 4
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

/* clang-format off */
/* A kernel that sums weights comes with 32-bit and with 64-bit sums. */
#define BOTH_WIDTHS(X, name) X(name##_32) X(name##_64)

/* A product has a kernel for each number of columns that stays in registers, and one for more. */
#define ALL_COLUMNS(X, name) \
    X(name##_16) X(name##_32) X(name##_48) X(name##_64) X(name##_80) X(name##_96) X(name##_112) \
    X(name##_128) X(name##_wide)

/* The kernels that are written out. Each of ALL_STEPS has one besides. */
#define OPERATION_KERNELS(X) \
    X(convert) X(find_bad_index) X(find_bad_value) X(find_bad_offset) X(find_untidy_row) \
    X(survey_values) X(count_asymmetry) X(count_loops) X(sum_rows) X(expand_rows) \
    X(make_keys) X(count_runs) X(merge_runs) X(find_offsets) \
    X(look_up) X(scatter) X(link_entries) X(flatten_trees) X(tally) X(list_roots) X(rank_roots) \
    X(pair_labels) X(first_of_runs) X(mark_labels) X(renumber_labels) X(count_occurrences) \
    X(pack_product) ALL_COLUMNS(X, sift_product) X(sift_square) X(sift_weighted_square) \
    X(sift_absolute) X(sift_largest) X(sift_canberra) X(sift_unequal) X(sift_exact) \
    X(sift_sparse) X(evaluate) X(keep_best) X(find_lists) X(rank_keys) \
    X(fill_dense) X(fill_sparse) \
    X(pack_product_float64) X(sift_exact_float64) X(evaluate_float64) X(fill_dense_float64) \
    X(fill_sparse_float64) \
    X(key_regions) X(select_regions) ALL_COLUMNS(X, sift_visits) \
    X(multiply_sparse) X(scale_gram_columns) X(add_gram_pairs) X(unscale_gram) \
    X(sum_volumes) X(sum_inside) X(sum_squares) X(list_edges) X(list_loops) \
    X(classify_rows) X(list_all_rows) X(next_round) X(review_moves) \
    BOTH_WIDTHS(X, move_thread) BOTH_WIDTHS(X, move_lanes) BOTH_WIDTHS(X, move_warp) \
    BOTH_WIDTHS(X, move_block) BOTH_WIDTHS(X, move_large) BOTH_WIDTHS(X, move_mixed) \
    BOTH_WIDTHS(X, move_hub_gather) BOTH_WIDTHS(X, move_hub_choose) X(move_hub_wake) \
    X(key_members) X(measure_members) X(measure_groups) \
    BOTH_WIDTHS(X, contract_lanes) BOTH_WIDTHS(X, contract_warp) \
    BOTH_WIDTHS(X, contract_block) BOTH_WIDTHS(X, contract_large) \
    BOTH_WIDTHS(X, contract_hub_gather) BOTH_WIDTHS(X, contract_hub_write)
/* clang-format on */

/* Expands EACH_KERNEL(name), which its user defines, for every kernel. */
#define ALL_KERNELS OPERATION_KERNELS(EACH_KERNEL) ALL_STEPS(KERNEL_OF_STEP)
#define KERNEL_OF_STEP(rule, job_type, work) EACH_KERNEL(rule)

#define EACH_KERNEL(name) extern const kernel name##_kernel;
ALL_KERNELS
#undef EACH_KERNEL

enum {
#define EACH_KERNEL(name) KERNEL_INDEX_##name,
    ALL_KERNELS
#undef EACH_KERNEL
        KERNEL_COUNT
};

extern const kernel *const all_kernels[KERNEL_COUNT];

#ifdef __cplusplus
}
#endif

#ifdef __CUDACC__
/* Defines a kernel that takes any block, and its descriptor. The body that follows has `args`. */
#define DEFINE_KERNEL(name, args_type, threads_per_item, preferred_block, shared_per_thread,       \
                      bounds)                                                                      \
    static_assert(KERNEL_INDEX_##name >= 0, "OPERATION_KERNELS must list it");                     \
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
