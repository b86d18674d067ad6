/* Checks that each code path of a back end gives the bytes that one CPU thread gives. */
#pragma once

#include "support/operations.h"

/* Settings that force a path. Those of the other back end have no effect. */
typedef struct path {
    const char *name;
    int threads;            /* unless 0, use this many threads however small the work */
    int64_t longest_row[5]; /* of the thread, lanes, warp, block and large kernels */
    int64_t hub_chunk;
    int64_t cusparse_entries;
    int64_t host_level;
    int64_t small; /* sets both mixed_entries (GPU) and direct_labels (CPU) */
} path;

#define UNCAPPED INT32_MAX
#define UNCAPPED_ROWS                                                                              \
    { UNCAPPED, UNCAPPED, UNCAPPED, UNCAPPED, UNCAPPED }

void take_path(graph_context *context, const path *way);

/* Runs each operation on the recipe's graph along each path. */
void expect_cpu_bytes(graph_context *context, const recipe *plan, const operation *calls,
                      const path *paths, int64_t path_count);

/* The same for a given graph, which `name` stands for in the log. */
void expect_cpu_bytes_on(graph_context *context, const char *name, const edge_list *edges,
                         const operation *calls, const path *paths, int64_t path_count);
