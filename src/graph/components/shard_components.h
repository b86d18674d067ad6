/* Connected components of a graph whose rows are divided among the ranks of a team. */
#pragma once

#include "graph/sparse/shard.h"

/* One rank's rows, on the host. All ranks' rows together have each edge both ways. */
typedef struct shard_edges {
    const graph_team *team;
    const int64_t *starts; /* by rank: its first row, with one more for the end */
    const csr_view *rows;
    bool is_sorted;
    const int32_t *labels; /* these two are as in components_ops.connect */
    const int32_t *other_labels;
} shard_edges;

/* components_ops.connect for all ranks' edges together. `host` is of host_open. */
MUST_USE graph_status shard_connect(scope *host, const shard_edges *edges, int32_t *roots);
