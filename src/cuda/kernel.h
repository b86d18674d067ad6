/* What the launcher knows of a kernel, and the list of all of them. C and CUDA both read this.
 *
 * A kernel takes one struct by value and loops over its work with a stride, so that it is right
 * for any grid and any block of whole warps. */
#ifndef GRAPH_SRC_CUDA_KERNEL_H
#define GRAPH_SRC_CUDA_KERNEL_H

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

/* A kernel that sums weights comes with 32-bit and with 64-bit sums. */
#define BOTH_WIDTHS(X, name) X(name##_32) X(name##_64)

/* clang-format off */
#define ALL_KERNELS(X) \
    X(convert) X(find_bad_index) X(find_bad_value) X(find_bad_offset) X(find_untidy_row) \
    X(survey_values) X(count_asymmetry) X(count_loops) X(sum_rows) X(expand_rows) \
    X(make_keys) X(count_runs) X(merge_runs) X(find_offsets) \
    X(look_up) X(scatter) X(link_entries) X(flatten_trees) X(tally) X(list_roots) X(rank_roots) \
    X(pair_labels) X(first_of_runs) X(mark_labels) X(renumber_labels) \
    X(count_occurrences) X(weigh_column) X(normalize_row) X(binarize_entry) \
    X(sum_slice) X(fold_column) X(standardize_cell) X(standardize_row) X(scale_entry) \
    X(total_row) X(factor_row) X(count_kept) X(log_row) \
    X(weigh_by_distance) X(weigh_by_similarity) X(weigh_by_umap) \
    X(count_meetings) X(list_meetings) X(mark_snn_edge) X(write_snn_edge) \
    X(key_label) X(mark_class) X(write_class) X(cast_ballot) X(elect_class) X(spread_shares) \
    X(describe_row) X(compare_pair) X(open_slot) X(place_slot) \
    X(gather_slot) X(fold_pair) X(measure_list) X(write_list) \
    X(bound_slot) X(renumber_pair) X(carry_list) \
    X(hash_row) X(match_row) X(mark_surplus) X(find_longest) \
    X(sample_value) X(elect_centre) X(measure_reach) X(elect_spread) \
    X(pack_position) X(pack_weight) X(set_limit) X(offer_unsifted) \
    X(count_postings) X(place_postings) X(weigh_indexed_row) X(describe_query) \
    X(pack_product) X(sift_product_16) X(sift_product_32) X(sift_product_48) \
    X(sift_product_64) X(sift_product_80) X(sift_product_96) X(sift_product_112) \
    X(sift_product_128) X(sift_product_wide) X(sift_square) X(sift_weighted_square) \
    X(sift_absolute) X(sift_largest) X(sift_canberra) X(sift_unequal) X(sift_exact) \
    X(sift_sparse) X(evaluate) X(keep_best) X(find_lists) X(rank_keys) \
    X(fill_dense) X(fill_sparse) \
    X(copy_drawn_row) X(add_to_centre) X(move_centre) X(count_in_region) X(place_in_region) \
    X(choose_spare) X(list_visits) X(offer_home_row) X(rank_neighbor) X(price_probe) \
    X(count_misses) X(key_regions) X(select_regions) X(sift_visits_16) X(sift_visits_32) \
    X(sift_visits_48) X(sift_visits_64) X(sift_visits_80) X(sift_visits_96) X(sift_visits_112) \
    X(sift_visits_128) X(sift_visits_wide) \
    X(sum_column_part) X(add_column_parts) X(sum_sparse_column) X(finish_moments) X(centre_row) \
    X(mirror_cell) X(draw_cell) X(blend_cell) X(find_residual) X(orient_axis) X(write_loading) \
    X(round_score) X(multiply_sparse) X(scale_gram_columns) X(add_gram_pairs) X(unscale_gram) \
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

#define X(name) extern const kernel name##_kernel;
ALL_KERNELS(X)
#undef X

enum {
#define X(name) KERNEL_INDEX_##name,
    ALL_KERNELS(X)
#undef X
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
    static_assert(KERNEL_INDEX_##name >= 0, "ALL_KERNELS must list it");                           \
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
