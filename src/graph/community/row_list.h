/* Some rows of a shard, in the order in which they are streamed to the device. */
#pragma once

#include "graph/community/level_shard.h"

/* Everything here is on the host. */
typedef struct row_list {
    level rows; /* the shard's */
    int64_t count;
    int32_t *vertices;
    int64_t *positions; /* of their rows if laid end to end, with one more for the end */
} row_list;

static inline int64_t level_entry_bytes(const level *graph) {
    return (int64_t)(sizeof(int32_t) +
                     (graph->kind == WEIGHTS_UNIT ? 0 : level_weight_bytes(graph)));
}

/* A cap on a chunk's entries, which only a test sets. */
int64_t most_chunk_entries(const graph_context *context);

/* Gathers the listed rows from `begin` to before `end` on the device, as the entries of `chunk`. */
MUST_USE graph_status row_list_load(scope *keep, const row_list *list, int64_t begin, int64_t end,
                                    level *chunk);

/* Contracts this rank's rows of `fine` on the device, into arrays of `coarse` in `host`. The labels
 * are given in both memories. If the device lacks room, it leaves the offsets of `coarse` NULL. */
MUST_USE graph_status contract_in_chunks(graph_context *context, scope *host, const level *fine,
                                         const int32_t *labels, const int32_t *host_labels,
                                         level *coarse);
