/* The steps of the spatial tree. runtime/rules/step.h says what a step is. */
#pragma once

#include "graph/runtime/rules/step.h"
#include "graph/search/rules/tree/walk.h"

#define TREE_STEPS(X)                                                                              \
    X(scale_tree_column, tree_job, ENTRY_WORK)                                                     \
    X(fill_leaf, tree_job, ENTRY_WORK)                                                             \
    X(enclose_children, tree_job, ROW_WORK)                                                        \
    X(place_full_list, walk_job, ENTRY_WORK)
