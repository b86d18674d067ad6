/* The size thresholds of this topic, as X(name, default). See runtime/thresholds.h. */
#pragma once

#include "graph/runtime/thresholds.h"

#define COMMUNITY_THRESHOLDS(X)                                                                    \
    /* Up to this many labels, a CPU thread keeps a sum for each in place of a hash table. */      \
    X(direct_labels, 1 << 21)                                                                      \
    /* A GPU hands a level of up to this many entries and vertices to one CPU thread. */           \
    X(host_level, 20000)                                                                           \
    /* Up to this many entries, one kernel takes all classes of rows but the two longest. */       \
    X(mixed_entries, 1 << 22)                                                                      \
    /* Caps on the row length of each GPU class. By default its kernel's table is the limit. */    \
    X(thread_row, INT32_MAX)                                                                       \
    X(lanes_row, INT32_MAX)                                                                        \
    X(warp_row, INT32_MAX)                                                                         \
    X(block_row, INT32_MAX)                                                                        \
    X(large_row, INT32_MAX)                                                                        \
    /* A cap on the entries in one chunk of a hub's row, which one block sums. */                  \
    X(hub_chunk, INT32_MAX)                                                                        \
    /* The size of the buffer for the hubs' tables in a contraction, in slots per 100 entries. */  \
    X(hub_wave_percent, 40)                                                                        \
    /* If not 0, a level of more entries is streamed in chunks of this size, even if it fits. */   \
    X(chunk_entries, 0)                                                                            \
    /* Every rank solves a level of up to this many entries itself, to save the exchanges. */      \
    X(shared_entries, 1 << 16)

enum {
    COMMUNITY_THRESHOLDS(THRESHOLD_DEFAULT)
};
