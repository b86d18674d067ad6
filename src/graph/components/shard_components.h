/* Connected components of a graph whose rows are divided among the ranks of a team. */
#pragma once

#include "graph/sparse/shard.h"

/* components_ops.connect for all ranks' `rows` together, which have each edge both ways. All
 * arrays are on the host, and `host` is of host_open. */
MUST_USE graph_status shard_connect(scope *host, const graph_team *team, const csr_view *rows,
                                    bool is_sorted, const int32_t *labels,
                                    const int32_t *other_labels, int32_t *roots);
