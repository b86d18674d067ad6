/* The steps of this topic. runtime/rules/step.h says what a step is. */
#pragma once

#include "graph/pca/rules/pca.h"
#include "graph/runtime/rules/step.h"

/* The CPU has a loop of its own for the first, which takes adjacent columns together. */
#define PCA_STEPS(X) X(sum_column_part, moments_job, ROW_WORK) PCA_COMMON_STEPS(X)

#define PCA_COMMON_STEPS(X)                                                                        \
    X(add_column_parts, moments_job, ROW_WORK)                                                     \
    X(finish_moments, moments_job, ENTRY_WORK)                                                     \
    X(centre_row, centring_job, ROW_WORK)                                                          \
    X(mirror_element, mirror_job, ENTRY_WORK)                                                      \
    X(randomize_element, combination_job, ENTRY_WORK)                                              \
    X(combine_elements, combination_job, ENTRY_WORK)                                               \
    X(find_residual, residual_job, ENTRY_WORK)                                                     \
    X(orient_axis, axes_job, ROW_WORK)                                                             \
    X(write_loading, axes_job, ENTRY_WORK)                                                         \
    X(round_score, rounding_job, ENTRY_WORK)
