/* The operations that this topic makes from its rules. runtime/rules/step.h and
 * sparse/rules/frontier.h say what each kind is. */
#pragma once

#include "graph/components/rules/strong.h"

#define COMPONENTS_STEPS(X)                                                                        \
    X(list_remaining, strong_job, ENTRY_WORK)                                                      \
    X(write_strong_root, strong_job, ENTRY_WORK)

#define COMPONENTS_REDUCTIONS(X)                                                                   \
    X(choose_pivot, strong_job, ENTRY_WORK)                                                        \
    X(mark_remaining, strong_job, ENTRY_WORK)

#define COMPONENTS_VERTEX_MAPS(X) X(start_trim, trim_job)

#define COMPONENTS_EDGE_MAPS(X) X(trim_edge, trim_job)

#define COMPONENTS_RULES(X)                                                                        \
    COMPONENTS_STEPS(X) COMPONENTS_REDUCTIONS(X) COMPONENTS_VERTEX_MAPS(X) COMPONENTS_EDGE_MAPS(X)
