/* The steps and reductions of this topic. runtime/rules/step.h says what they are. */
#pragma once

#include "graph/network/rules/numbering.h"
#include "graph/network/rules/selection.h"
#include "graph/network/rules/weights.h"

#define NETWORK_STEPS(X)                                                                           \
    X(keep_extreme, repeats_job, ENTRY_WORK)                                                       \
    X(add_repeat, repeats_job, ENTRY_WORK)                                                         \
    X(finish_repeats, repeats_job, ENTRY_WORK)                                                     \
    X(weigh_mirror, mirror_job, ENTRY_WORK)                                                        \
    X(mark_member, members_job, ENTRY_WORK)                                                        \
    X(copy_offset, selection_job, ENTRY_WORK)                                                      \
    X(copy_marked, selection_job, ENTRY_WORK)                                                      \
    X(key_id, distinct_ids_job, ENTRY_WORK)                                                        \
    X(count_distinct_ids, distinct_ids_job, ROW_WORK)                                              \
    X(write_distinct_ids, distinct_ids_job, ROW_WORK)                                              \
    X(find_id, find_ids_job, ROW_WORK)

#define NETWORK_REDUCTIONS(X)                                                                      \
    X(survey_weight, weights_survey, ENTRY_WORK)                                                   \
    X(compare_mirror, mirror_job, ENTRY_WORK)

#define NETWORK_RULES(X) NETWORK_STEPS(X) NETWORK_REDUCTIONS(X)
