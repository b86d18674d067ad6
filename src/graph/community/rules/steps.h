/* The steps of this topic. runtime/rules/step.h says what a step is. */
#pragma once

#include "graph/community/rules/listed_moves.h"
#include "graph/runtime/rules/step.h"

#define COMMUNITY_STEPS(X)                                                                         \
    X(set_row_length, chunk_job, ENTRY_WORK)                                                       \
    X(add_listed_inflow, moves_job, ENTRY_WORK)                                                    \
    X(review_listed_move, moves_job, ENTRY_WORK)                                                   \
    X(commit_listed_move, moves_job, ENTRY_WORK)
