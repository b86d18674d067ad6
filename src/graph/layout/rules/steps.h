/* The steps of this topic. runtime/rules/step.h says what a step is. */
#pragma once

#include "graph/layout/rules/coarsen.h"
#include "graph/layout/rules/forces.h"
#include "graph/runtime/rules/step.h"

#define LAYOUT_STEPS(X)                                                                            \
    X(key_by_component, ordering_job, ENTRY_WORK)                                                  \
    X(number_by_component, ordering_job, ENTRY_WORK)                                               \
    X(regroup_entry, regroup_job, ENTRY_WORK)                                                      \
    X(accumulate_weights, coarsen_job, ROW_WORK)                                                   \
    X(choose_partner, coarsen_job, ROW_WORK)                                                       \
    X(find_founder, coarsen_job, ENTRY_WORK)                                                       \
    X(join_group, coarsen_job, ENTRY_WORK)                                                         \
    X(inherit_position, inherit_job, ENTRY_WORK)
