/* The steps: each is one rule applied to a number of independent items. Every back end makes its
 * loops from this list. It includes none of the rules, so that the table of kernels can read it. */
#ifndef GRAPH_SRC_RULES_STEP_LIST_H
#define GRAPH_SRC_RULES_STEP_LIST_H

/* Roughly an item's work, by which the CPU decides whether threads repay waking. */
enum {
    ENTRY_WORK = 1,
    ROW_WORK = 64,
    TILE_WORK = 4096
};

/* X(rule, the type of its job, an item's work) */
#define ALL_STEPS(X)                                                                               \
    X(survey_precision, precision_job, ROW_WORK)                                                   \
    X(weigh_column, prepare_job, ENTRY_WORK)                                                       \
    X(normalize_row, prepare_job, ROW_WORK)                                                        \
    X(binarize_entry, prepare_job, ENTRY_WORK)                                                     \
    X(sum_slice, column_sums_job, ROW_WORK * 64L)                                                  \
    X(fold_column, column_sums_job, ROW_WORK)                                                      \
    X(standardize_cell, standardize_job, ENTRY_WORK)                                               \
    X(standardize_row, standardize_job, ROW_WORK)                                                  \
    X(scale_entry, standardize_job, ENTRY_WORK)                                                    \
    X(total_row, counts_job, ROW_WORK)                                                             \
    X(factor_row, counts_job, ENTRY_WORK)                                                          \
    X(count_kept, counts_job, ROW_WORK)                                                            \
    X(log_row, counts_job, ROW_WORK)                                                               \
    X(weigh_by_distance, weights_job, ENTRY_WORK)                                                  \
    X(weigh_by_similarity, weights_job, ENTRY_WORK)                                                \
    X(weigh_by_umap, weights_job, ROW_WORK)                                                        \
    X(count_meetings, snn_job, ROW_WORK)                                                           \
    X(list_meetings, snn_job, ROW_WORK)                                                            \
    X(mark_snn_edge, snn_job, ENTRY_WORK)                                                          \
    X(write_snn_edge, snn_job, ENTRY_WORK)                                                         \
    X(key_label, classes_job, ENTRY_WORK)                                                          \
    X(mark_class, classes_job, ENTRY_WORK)                                                         \
    X(write_class, classes_job, ENTRY_WORK)                                                        \
    X(cast_ballot, vote_job, ENTRY_WORK)                                                           \
    X(elect_class, vote_job, ROW_WORK)                                                             \
    X(spread_shares, spread_job, ROW_WORK)                                                         \
    X(sum_column_part, moments_job, ROW_WORK)                                                      \
    X(add_column_parts, moments_job, ROW_WORK)                                                     \
    X(sum_sparse_column, moments_job, ROW_WORK)                                                    \
    X(finish_moments, moments_job, ENTRY_WORK)                                                     \
    X(centre_row, centring_job, ROW_WORK)                                                          \
    X(mirror_cell, mirror_job, ENTRY_WORK)                                                         \
    X(draw_cell, blend_job, ENTRY_WORK)                                                            \
    X(blend_cell, blend_job, ENTRY_WORK)                                                           \
    X(find_residual, residual_job, ENTRY_WORK)                                                     \
    X(orient_axis, axes_job, ROW_WORK)                                                             \
    X(write_loading, axes_job, ENTRY_WORK)                                                         \
    X(round_score, rounding_job, ENTRY_WORK)                                                       \
    X(describe_row, stats_job, ROW_WORK)                                                           \
    X(round_for_postings, stats_job, ENTRY_WORK)                                                   \
    X(compare_pair, pairs_job, ROW_WORK)                                                           \
    X(compare_float64_pair, pairs_job, ROW_WORK)                                                   \
    X(open_slot, candidates, ENTRY_WORK)                                                           \
    X(place_slot, gather_job, ENTRY_WORK)                                                          \
    X(gather_slot, gather_job, ENTRY_WORK)                                                         \
    X(fold_pair, found_pairs, ENTRY_WORK)                                                          \
    X(bound_slot, bound_job, ENTRY_WORK)                                                           \
    X(renumber_pair, carry_job, ENTRY_WORK)                                                        \
    X(carry_list, carry_job, ROW_WORK)                                                             \
    X(measure_list, trim_job, ROW_WORK)                                                            \
    X(write_list, trim_job, ROW_WORK)                                                              \
    X(hash_row, duplicates_job, ROW_WORK)                                                          \
    X(match_row, duplicates_job, ROW_WORK)                                                         \
    X(mark_surplus, duplicates_job, ENTRY_WORK)                                                    \
    X(find_longest, sample_job, ENTRY_WORK)                                                        \
    X(sample_value, sample_job, ENTRY_WORK)                                                        \
    X(elect_centre, sample_job, ENTRY_WORK)                                                        \
    X(measure_reach, sample_job, ROW_WORK)                                                         \
    X(elect_spread, sample_job, ENTRY_WORK)                                                        \
    X(pack_position, pack_job, ROW_WORK)                                                           \
    X(pack_weight, pack_job, ENTRY_WORK)                                                           \
    X(set_limit, dense_stage, ENTRY_WORK)                                                          \
    X(offer_unsifted, dense_stage, ENTRY_WORK)                                                     \
    X(copy_drawn_row, draw_job, ROW_WORK)                                                          \
    X(add_to_centre, kmeans_job, ROW_WORK)                                                         \
    X(move_centre, kmeans_job, ENTRY_WORK)                                                         \
    X(count_in_region, region_lists, ENTRY_WORK)                                                   \
    X(place_in_region, region_lists, ENTRY_WORK)                                                   \
    X(choose_spare, spare_job, ENTRY_WORK)                                                         \
    X(list_visits, probe_stage, ENTRY_WORK)                                                        \
    X(offer_home_row, probe_stage, ENTRY_WORK)                                                     \
    X(rank_neighbor, recall_job, ENTRY_WORK)                                                       \
    X(price_probe, recall_job, ENTRY_WORK)                                                         \
    X(count_misses, misses_job, ENTRY_WORK)                                                        \
    X(count_postings, index_job, TILE_WORK)                                                        \
    X(place_postings, index_job, TILE_WORK)                                                        \
    X(weigh_indexed_row, index_job, ROW_WORK)                                                      \
    X(describe_query, sparse_stage, ENTRY_WORK)

#endif
