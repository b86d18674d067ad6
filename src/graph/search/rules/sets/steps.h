/* The steps and reductions of the bitmap filter, and of pairs that are grouped by owner. */
#pragma once

#include "graph/search/rules/sets/bitmaps.h"
#include "graph/search/rules/sets/partners.h"

#define SETS_STEPS(X)                                                                              \
    X(key_by_size, bitmaps_job, ENTRY_WORK)                                                        \
    X(mark_members, bitmaps_job, ROW_WORK)                                                         \
    X(describe_strip, bitmaps_job, ROW_WORK)                                                       \
    X(count_column_groups, bitmap_stage, ENTRY_WORK)                                               \
    X(list_column_groups, bitmap_stage, ROW_WORK)                                                  \
    X(set_slope, bitmap_stage, ENTRY_WORK)                                                         \
    X(list_pair, partners_job, ENTRY_WORK)

#define SETS_REDUCTIONS(X)                                                                         \
    X(count_members, bitmaps_job, ENTRY_WORK)                                                      \
    X(route_pair, partners_job, ROW_WORK)

#define SETS_RULES(X) SETS_STEPS(X) SETS_REDUCTIONS(X)
