/* The ranks of one run, which all fail together.
 *
 * Every exchange between ranks directly follows a team_check, with nothing in between that can
 * fail. A rank that fails returns at once to team_end, whose collective call pairs with the other
 * ranks' next team_check. So all learn of the failure, and none is left waiting. An error in MPI
 * itself aborts the job, which is MPI's default. */
#pragma once

#include "cli/job.h"

typedef struct team {
    job run; /* only rank 0's messages and summary are shown */
    int rank;
    int size;
    bool stopped; /* whether all ranks know of a failure */
} team;

/* Starts MPI, which ends when the process does, and silences all ranks but the first. */
void team_start(int *argc, char ***argv);

/* job_begin, with this rank's device and threads. If another rank has exited, as it does on wrong
 * usage, this one exits too. */
graph_status team_begin(team *ranks, const common_options *options);

/* Fails if any rank has failed, with that rank's message. */
graph_status team_check(team *ranks);

/* job_end, with the status of the lowest rank that failed. */
int team_end(team *ranks, graph_status status);

/* Each of the following calls team_check first. */

/* Gives every rank the `size` bytes that `root` has. */
graph_status team_broadcast(team *ranks, int root, void *bytes, int size);

/* Replaces a count by the sum of all ranks'. */
graph_status team_add(team *ranks, int64_t *count);

/* Makes the prefix sums of all ranks' `count`, with the total last. The caller frees `starts`. */
graph_status team_starts(team *ranks, int64_t count, int64_t **starts);
