/* A team whose ranks are threads, each with a context of its own. */
#pragma once

#include "support/harness.h"

enum {
    MOST_RANKS = 8
};

/* One rank's work. It must not assert, since it runs on a thread of its own. */
typedef graph_status rank_work(graph_context *context, const graph_team *team, void *state);

/* Runs `work` on every context at once. Returns the lowest rank that failed by itself, or -1, and
 * gives that rank's status. */
int team_run(graph_context *const *contexts, int ranks, rank_work *work, void *state,
             graph_status *status);
