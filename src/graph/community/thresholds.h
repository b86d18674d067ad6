/* The size thresholds of this topic, as X(name, default). See runtime/thresholds.h. */
#ifndef GRAPH_SRC_COMMUNITY_THRESHOLDS_H
#define GRAPH_SRC_COMMUNITY_THRESHOLDS_H

#include "graph/runtime/thresholds.h"

#define COMMUNITY_THRESHOLDS(X)                                                                    \
    /* Up to so many labels, a CPU thread has a sum for each, which stay in its caches. */         \
    X(direct_labels, 1 << 21)                                                                      \
    /* A GPU hands levels of up to so many entries and vertices to one CPU thread, which is done   \
     * before the launches would be. Up to `mixed_entries`, one kernel takes most classes. */      \
    X(host_level, 1 << 13)                                                                         \
    X(mixed_entries, 1 << 22)                                                                      \
    /* Caps on the longest row of each GPU class, which is otherwise what its kernel holds. */     \
    X(thread_row, INT32_MAX)                                                                       \
    X(lanes_row, INT32_MAX)                                                                        \
    X(warp_row, INT32_MAX)                                                                         \
    X(block_row, INT32_MAX)                                                                        \
    X(large_row, INT32_MAX)                                                                        \
    /* A cap on the entries of a longer row that one block takes. */                               \
    X(hub_chunk, INT32_MAX)                                                                        \
    /* The slots of the hubs' tables that a contraction holds at once, per hundred entries. */     \
    X(hub_wave_percent, 40)

enum {
    COMMUNITY_THRESHOLDS(THRESHOLD_DEFAULT)
};

#endif
