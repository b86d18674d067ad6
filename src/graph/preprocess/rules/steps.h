/* The steps of this topic. runtime/rules/step.h says what a step is. */
#pragma once

#include "graph/preprocess/rules/cells.h"
#include "graph/preprocess/rules/column_moments.h"
#include "graph/preprocess/rules/markers.h"
#include "graph/preprocess/rules/prepare.h"
#include "graph/runtime/rules/step.h"

#define PREPROCESS_STEPS(X)                                                                        \
    X(weigh_column, prepare_job, ENTRY_WORK)                                                       \
    X(normalize_row, prepare_job, ROW_WORK)                                                        \
    X(binarize_entry, prepare_job, ENTRY_WORK)                                                     \
    X(survey_marker_row, markers_job, ROW_WORK)                                                    \
    X(find_marker_peak, markers_job, ENTRY_WORK)                                                   \
    X(list_marker_keys, markers_job, ROW_WORK)                                                     \
    X(sum_marker_keys, markers_job, ROW_WORK)                                                      \
    X(sum_slice, column_sums_job, ROW_WORK * 64L)                                                  \
    X(reduce_column, column_sums_job, ROW_WORK)                                                    \
    X(standardize_element, standardize_job, ENTRY_WORK)                                            \
    X(standardize_row, standardize_job, ROW_WORK)                                                  \
    X(scale_entry, standardize_job, ENTRY_WORK)                                                    \
    X(measure_cell, cells_job, ROW_WORK)                                                           \
    X(size_kept_cell, cells_job, ENTRY_WORK)                                                       \
    X(copy_kept_cell, cells_job, ROW_WORK)                                                         \
    X(total_row, counts_job, ROW_WORK)                                                             \
    X(find_row_factor, counts_job, ENTRY_WORK)                                                     \
    X(count_kept, counts_job, ROW_WORK)                                                            \
    X(log_scale_row, counts_job, ROW_WORK)
