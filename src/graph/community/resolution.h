/* The resolution of an objective: its range, its default, and the level that CPM needs for it. */
#pragma once

#include "graph/community/level.h"

MUST_USE graph_status check_resolution(graph_context *context, double resolution);

/* Replaces GRAPH_RESOLUTION_DEFAULT by the objective's default. Only CPM reads `graph`, which is
 * a finest level. */
MUST_USE graph_status resolve_default(graph_context *context, const level *graph,
                                      graph_objective objective, double *resolution);

/* Makes a finest level for CPM, with the same best partitions as `graph`, whose integer weights are
 * precise relative to the resolution. Fails if no scale allows that. New arrays go in `keep`. */
MUST_USE graph_status level_for_cpm(scope *keep, const level *graph, double resolution, level *out);
