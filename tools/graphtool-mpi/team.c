#include "graphtool-mpi/team.h"

#include "graphtool-mpi/placement.h"

#include <limits.h>
#include <mpi.h>
#include <stdlib.h>

static bool has_answered_roll;

/* Every rank's first exchange, whether it goes on or ends. Gives the first that ends, or INT_MAX.
 */
static int call_roll(bool goes_on) {
    int first = INT_MAX;
    if (!goes_on) {
        MPI_Comm_rank(MPI_COMM_WORLD, &first);
    }
    has_answered_roll = true;
    MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    return first;
}

static void finish_mpi(void) {
    /* Once one rank has failed, the launcher ends the others without waiting. */
    fflush(NULL);
    if (!has_answered_roll) {
        call_roll(false);
    }
    MPI_Finalize();
}

void team_start(int *argc, char ***argv) {
    int threading = 0;
    int rank = 0;
    MPI_Init_thread(argc, argv, MPI_THREAD_SERIALIZED, &threading);
    atexit(finish_mpi);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    /* The descriptors stay, for what MPI itself has to say. */
    FILE *nowhere = rank > 0 ? fopen("/dev/null", "w") : NULL;
    if (nowhere) {
        stdout = stderr = nowhere;
    }
    if (threading < MPI_THREAD_SERIALIZED) {
        fputs("graphtool: this MPI has no threads; use one with MPI_THREAD_SERIALIZED\n", stderr);
        exit(EXIT_FAILURE);
    }
}

/* A ring runs at its slowest rank's pace, and the summary has only rank 0's device. */
static graph_status warn_of_missed_gpus(team *ranks) {
    job *run = &ranks->run;
    int64_t on_gpus = job_is_on_gpu(run);
    int64_t missed = !on_gpus && job_chooses_device(run);
    TRY(team_add(ranks, &on_gpus));
    TRY(team_add(ranks, &missed));
    if (on_gpus > 0 && missed > 0) {
        char warning[160];
        snprintf(warning, sizeof warning,
                 "%lld of %d ranks opened no GPU, and slow the others; --device cuda says why",
                 (long long)missed, ranks->size);
        job_warn(run, warning);
    }
    return GRAPH_OK;
}

graph_status team_begin(team *ranks, const common_options *options) {
    int ended = call_roll(true);
    if (ended != INT_MAX) {
        fprintf(stderr,
                "graphtool: the arguments of rank %d start no search; run it alone to see why\n",
                ended);
        exit(EXIT_USAGE);
    }
    *ranks = (team){0};
    MPI_Comm_rank(MPI_COMM_WORLD, &ranks->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks->size);
    placement place = placement_on_host();
    TRY(job_begin(&ranks->run, options));
    summary_count(ranks->run.summary, "ranks", ranks->size);
    TRY(placement_apply(&ranks->run, place));
    return warn_of_missed_gpus(ranks);
}

/* What is wrong with the data is the same anywhere, and the rest may lie with one machine. */
static void spell_failure(team *ranks, graph_status status) {
    job *run = &ranks->run;
    char cause[sizeof run->error];
    char host[MPI_MAX_PROCESSOR_NAME];
    int length = 0;
    snprintf(cause, sizeof cause, "%s", job_error(run));
    MPI_Get_processor_name(host, &length);
    if (ranks->rank == 0 || status == GRAPH_ERROR_DATA) {
        job_fail(run, status, "%s", cause);
    } else {
        job_fail(run, status, "%s (rank %d, on %s)", cause, ranks->rank, host);
    }
}

static graph_status agree(team *ranks, graph_status own) {
    int first = own == GRAPH_OK ? ranks->size : ranks->rank;
    MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (first == ranks->size) {
        return GRAPH_OK;
    }
    if (first == ranks->rank) {
        spell_failure(ranks, own);
    }
    int status = (int)own;
    MPI_Bcast(&status, 1, MPI_INT, first, MPI_COMM_WORLD);
    MPI_Bcast(ranks->run.error, sizeof ranks->run.error, MPI_CHAR, first, MPI_COMM_WORLD);
    ranks->stopped = true;
    return (graph_status)status;
}

graph_status team_check(team *ranks) {
    return agree(ranks, GRAPH_OK);
}

int team_end(team *ranks, graph_status status) {
    return job_end(&ranks->run, ranks->stopped ? status : agree(ranks, status));
}

graph_status team_broadcast(team *ranks, int root, void *bytes, int size) {
    TRY(team_check(ranks));
    MPI_Bcast(bytes, size, MPI_BYTE, root, MPI_COMM_WORLD);
    return GRAPH_OK;
}

graph_status team_add(team *ranks, int64_t *count) {
    TRY(team_check(ranks));
    MPI_Allreduce(MPI_IN_PLACE, count, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    return GRAPH_OK;
}

graph_status team_starts(team *ranks, int64_t count, int64_t **starts) {
    TRY(JOB_NEW(&ranks->run, starts, ranks->size + 1));
    TRY(team_check(ranks));
    MPI_Allgather(&count, 1, MPI_INT64_T, *starts + 1, 1, MPI_INT64_T, MPI_COMM_WORLD);
    for (int rank = 0; rank < ranks->size; rank++) {
        (*starts)[rank + 1] += (*starts)[rank];
    }
    return GRAPH_OK;
}
