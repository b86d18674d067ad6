/* The ranks of one run, which fail together.
 *
 * Every exchange between ranks comes right after team_check, with nothing between that can fail. A
 * rank that fails returns at once to team_end, which meets the others' next check. So all learn of
 * it, and none is left waiting. An error of MPI itself ends the job, as is its default. */
#ifndef GRAPHTOOL_MPI_TEAM_H
#define GRAPHTOOL_MPI_TEAM_H

#include "cli/job.h"

typedef struct team {
    job run; /* only rank 0's messages and summary are shown */
    int rank;
    int size;
    bool stopped; /* all know of a failure */
} team;

/* Starts MPI, which ends when the process does, and silences all ranks but the first. */
void team_start(int *argc, char ***argv);

/* As job_begin, with this rank's device and threads. Exits if any rank has, as for wrong usage. */
graph_status team_begin(team *ranks, const common_options *options);

/* Fails, with its message, if any rank has. */
graph_status team_check(team *ranks);

/* As job_end, for the failure of the first rank that has one. */
int team_end(team *ranks, graph_status status);

/* Each of these checks first. */

/* Gives every rank the `size` bytes that `root` has. */
graph_status team_broadcast(team *ranks, int root, void *bytes, int size);

/* Replaces a count by the sum of all ranks'. */
graph_status team_add(team *ranks, int64_t *count);

/* Where each rank's `count` things begin among all, and then their end. The caller frees it. */
graph_status team_starts(team *ranks, int64_t count, int64_t **starts);

#endif
