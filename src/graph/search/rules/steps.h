/* The steps of this topic. runtime/rules/step.h says what a step is. */
#pragma once

#include "graph/runtime/rules/step.h"
#include "graph/search/rules/duplicates.h"
#include "graph/search/rules/ivf/recall.h"
#include "graph/search/rules/mirror.h"
#include "graph/search/rules/places.h"
#include "graph/search/rules/pruning.h"
#include "graph/search/rules/results.h"
#include "graph/search/rules/sparse_filter.h"
#include "graph/search/rules/support.h"
#include "graph/search/rules/survey.h"

#define SEARCH_REDUCTIONS(X) X(count_overflow, candidates, ENTRY_WORK)

#define SEARCH_STEPS(X)                                                                            \
    X(describe_row, stats_job, ROW_WORK)                                                           \
    X(round_for_postings, stats_job, ENTRY_WORK)                                                   \
    X(place_on_sphere, places_job, ROW_WORK)                                                       \
    X(compare_pair, pairs_job, ROW_WORK)                                                           \
    X(compare_float64_pair, pairs_job, ROW_WORK)                                                   \
    X(write_support, support_job, ENTRY_WORK)                                                      \
    X(open_buffer, candidates, ENTRY_WORK)                                                         \
    X(confirm_bound, candidates, ENTRY_WORK)                                                       \
    X(place_buffer, gather_job, ENTRY_WORK)                                                        \
    X(gather_buffer, gather_job, ENTRY_WORK)                                                       \
    X(fold_pair, result_pairs, ENTRY_WORK)                                                         \
    X(bound_buffer, bound_job, ENTRY_WORK)                                                         \
    X(renumber_pair, carry_job, ENTRY_WORK)                                                        \
    X(carry_list, carry_job, ROW_WORK)                                                             \
    X(measure_list, trim_job, ROW_WORK)                                                            \
    X(write_list, trim_job, ROW_WORK)                                                              \
    X(survey_row, survey_job, ROW_WORK)                                                            \
    X(spread_row, spread_job, ROW_WORK)                                                            \
    X(survey_column, survey_job, ENTRY_WORK)                                                       \
    X(hash_row, duplicates_job, ROW_WORK)                                                          \
    X(match_row, duplicates_job, ROW_WORK)                                                         \
    X(mark_redundant, duplicates_job, ENTRY_WORK)                                                  \
    X(find_longest, sample_job, ENTRY_WORK)                                                        \
    X(sample_value, sample_job, ENTRY_WORK)                                                        \
    X(select_centre, sample_job, ENTRY_WORK)                                                       \
    X(measure_reach, sample_job, ROW_WORK)                                                         \
    X(select_spread, sample_job, ENTRY_WORK)                                                       \
    X(pack_position, pack_job, ROW_WORK)                                                           \
    X(pack_weight, pack_job, ENTRY_WORK)                                                           \
    X(set_limit, dense_stage, ENTRY_WORK)                                                          \
    X(emit_unfiltered, dense_stage, ENTRY_WORK)                                                    \
    X(list_position, positions_job, ENTRY_WORK)                                                    \
    X(shelve_buffer, mirror_stage, ROW_WORK)                                                       \
    X(key_projection, projection_job, ROW_WORK)                                                    \
    X(read_projection, projection_job, ENTRY_WORK)                                                 \
    X(bound_panel, packed_rows, ROW_WORK)                                                          \
    X(find_panel_limit, tiles_job, ROW_WORK)                                                       \
    X(test_tile, tiles_job, ROW_WORK)                                                              \
    X(copy_sampled_row, sample_copy_job, ROW_WORK)                                                 \
    X(add_to_centre, kmeans_job, ROW_WORK)                                                         \
    X(move_centre, kmeans_job, ENTRY_WORK)                                                         \
    X(count_in_ivf_list, ivf_grouping, ENTRY_WORK)                                                 \
    X(place_in_ivf_list, ivf_grouping, ENTRY_WORK)                                                 \
    X(choose_spare, spare_job, ENTRY_WORK)                                                         \
    X(list_visits, probe_stage, ENTRY_WORK)                                                        \
    X(emit_nearest_list_row, probe_stage, ENTRY_WORK)                                              \
    X(rank_neighbor, recall_job, ENTRY_WORK)                                                       \
    X(price_probe, recall_job, ENTRY_WORK)                                                         \
    X(count_misses, misses_job, ENTRY_WORK)                                                        \
    X(count_postings, index_job, TILE_WORK)                                                        \
    X(place_postings, index_job, TILE_WORK)                                                        \
    X(weigh_indexed_row, index_job, ROW_WORK)                                                      \
    X(describe_query, sparse_stage, ENTRY_WORK)
