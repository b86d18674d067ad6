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
    graph_team for_library; /* for the calls of graph/team.h */
    bool stopped;           /* whether all ranks know of a failure */
} team;

enum {
    MESSAGE_BYTES = 1 << 30, /* MPI's counts are ints, so larger arrays go in several messages */
    OPTIONS_BYTES = 1024
};

/* The size of the message that starts at byte `at` of an array. */
static inline int message_at(int64_t bytes, int64_t at) {
    return (int)(bytes - at < MESSAGE_BYTES ? bytes - at : MESSAGE_BYTES);
}

/* A usage error for an option that graphtool alone has. */
_Noreturn void refuse_option(const char *command, const char *option, const char *remedy);

/* Starts MPI, which ends when the process does, and silences all ranks but the first. */
void team_start(int *argc, char ***argv);

/* job_begin, with this rank's device and threads. If another rank has exited, as it does on wrong
 * usage, this one exits too. */
graph_status team_begin(team *ranks, const common_options *options);

/* Fails if any rank has failed, with that rank's message. */
graph_status team_check(team *ranks);

/* The same, and fails too unless the ranks' balances add up to 0. Ranks whose inputs differ may
 * come to different exchanges, and would otherwise wait for each other for ever. */
graph_status team_check_balance(team *ranks, uint64_t balance);

/* The `exchange` of `for_library`, which begins with team_check_balance. */
graph_exchange_function team_exchange;

/* job_end, with the status of the lowest rank that failed. */
int team_end(team *ranks, graph_status status);

/* Each of the following calls team_check first. */

/* Gives every rank the `size` bytes that `root` has. */
graph_status team_broadcast(team *ranks, int root, void *bytes, int size);

/* Fails unless this text of the options is that of rank 0. A launcher can give each rank its own
 * arguments, and they would then deadlock or mix results. */
graph_status team_check_options(team *ranks, const char *ours);

/* Replaces a count by the sum of all ranks'. */
graph_status team_add(team *ranks, int64_t *count);

/* Makes the prefix sums of all ranks' `count`, with the total last. The caller frees `starts`. */
graph_status team_starts(team *ranks, int64_t count, int64_t **starts);
