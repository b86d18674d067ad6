/* How many runs a search for communities makes, and what each starts from. */
#pragma once

#include "graph/community/evolution.h"

/* Makes the runs that `effort` pays for, and puts the best outcome in `keep`. Each is a copy of
 * `run` with its own passes, seed and `top_quality`, and only the first records its levels. Unless
 * `initial` is NULL, the outcome is at least as good as those labels. */
MUST_USE graph_status effort_run(scope *keep, louvain_run run, graph_effort effort,
                                 const int32_t *initial, outcome *best);
