#include "graphtool-mpi/team.h"

#include <limits.h>
#include <mpi.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

static bool has_joined;

/* Every rank's first collective call, which it makes whether it goes on to work or exits early.
 * Returns the lowest rank that exits, or INT_MAX. */
static int join_ranks(bool goes_on) {
    int first = INT_MAX;
    if (!goes_on) {
        MPI_Comm_rank(MPI_COMM_WORLD, &first);
    }
    has_joined = true;
    MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    return first;
}

static void finish_mpi(void) {
    /* Once one rank has failed, the launcher ends the others without waiting. */
    fflush(NULL);
    if (!has_joined) {
        join_ranks(false);
    }
    MPI_Finalize();
}

void refuse_option(const char *command, const char *option, const char *remedy) {
    usage_error(&(struct argp_state){.name = (char *)command}, "%s is not shared among ranks; %s",
                option, remedy);
}

void team_start(int *argc, char ***argv) {
    int threading = 0;
    int rank = 0;
    MPI_Init_thread(argc, argv, MPI_THREAD_SERIALIZED, &threading);
    atexit(finish_mpi);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    /* Only the streams are replaced, so that MPI's own messages still reach the descriptors. */
    FILE *nowhere = rank > 0 ? fopen("/dev/null", "w") : NULL;
    if (nowhere) {
        stdout = stderr = nowhere;
    }
    if (threading < MPI_THREAD_SERIALIZED) {
        fputs("graphtool: this MPI has no threads; use one with MPI_THREAD_SERIALIZED\n", stderr);
        exit(EXIT_FAILURE);
    }
}

typedef struct placement {
    int rank;  /* among the ranks on this host */
    int cores; /* this rank's part of the cores that the host's ranks may use */
} placement;

/* Counts the ranks on this host, and divides its cores among them. All ranks call it together. */
static placement placement_on_host(void) {
    MPI_Comm host = MPI_COMM_NULL;
    placement place = {0};
    int ranks = 1;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Comm_rank(host, &place.rank);
    MPI_Comm_size(host, &ranks);
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    sched_getaffinity(0, sizeof allowed, &allowed);
    MPI_Allreduce(MPI_IN_PLACE, &allowed, sizeof allowed, MPI_BYTE, MPI_BOR, host);
    MPI_Comm_free(&host);
    place.cores = CPU_COUNT(&allowed) > ranks ? CPU_COUNT(&allowed) / ranks : 1;
    return place;
}

/* Deals the GPUs to the ranks of a host in turn. If there are none, opening the device as the user
 * named it reports why, or falls back to the CPU. */
static graph_status open_device(job *run, int rank) {
    bool is_auto = job_chooses_device(run);
    int32_t count = 0;
    if ((!is_auto && strcmp(run->options.device, "cuda") != 0) ||
        graph_device_count(run->context, &count) != GRAPH_OK) {
        return graph_context_open(run->context);
    }
    char name[32];
    snprintf(name, sizeof name, "cuda:%d", rank % count);
    TRY(graph_context_set_device(run->context, name));
    graph_status status = graph_context_open(run->context);
    if (status == GRAPH_OK || status == GRAPH_ERROR_CANCELLED || !is_auto) {
        return status;
    }
    summary_text(run->summary, "device_note", graph_context_error(run->context));
    TRY(graph_context_set_device(run->context, "cpu"));
    return graph_context_open(run->context);
}

/* A rank without a GPU slows all the others, and the summary shows only rank 0's device. */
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
    int ended = join_ranks(true);
    if (ended != INT_MAX) {
        fprintf(stderr,
                "graphtool: the arguments of rank %d start no job; run it alone to see why\n",
                ended);
        exit(EXIT_USAGE);
    }
    *ranks = (team){0};
    MPI_Comm_rank(MPI_COMM_WORLD, &ranks->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks->size);
    ranks->for_library =
        (graph_team){sizeof(graph_team), ranks->rank, ranks->size, team_exchange, ranks};
    placement place = placement_on_host();
    TRY(job_begin(&ranks->run, options));
    summary_count(ranks->run.summary, "ranks", ranks->size);
    if (options->threads == 0 && place.cores < graph_context_threads(ranks->run.context)) {
        TRY(graph_context_set_threads(ranks->run.context, place.cores));
    }
    TRY(open_device(&ranks->run, place.rank));
    job_summarize_device(&ranks->run, "");
    return warn_of_missed_gpus(ranks);
}

/* Adds the rank and host to the message, except for a fault in the data, which all ranks share. */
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

static graph_status agree(team *ranks, graph_status own, uint64_t balance) {
    uint64_t sums[] = {own != GRAPH_OK, balance};
    MPI_Allreduce(MPI_IN_PLACE, sums, 2, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    if (sums[0] == 0 && sums[1] == 0) {
        return GRAPH_OK;
    }
    if (sums[0] == 0) {
        own = job_fail(&ranks->run, GRAPH_ERROR_DATA,
                       "the ranks are out of step; give them all the same files and options");
    }
    int first = own == GRAPH_OK ? ranks->size : ranks->rank;
    MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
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
    return agree(ranks, GRAPH_OK, 0);
}

graph_status team_check_balance(team *ranks, uint64_t balance) {
    return agree(ranks, GRAPH_OK, balance);
}

int team_end(team *ranks, graph_status status) {
    return job_end(&ranks->run, ranks->stopped ? status : agree(ranks, status, 0));
}

graph_status team_broadcast(team *ranks, int root, void *bytes, int size) {
    TRY(team_check(ranks));
    MPI_Bcast(bytes, size, MPI_BYTE, root, MPI_COMM_WORLD);
    return GRAPH_OK;
}

graph_status team_check_options(team *ranks, const char *ours) {
    char first[OPTIONS_BYTES] = "";
    snprintf(first, sizeof first, "%s", ours);
    TRY(team_broadcast(ranks, 0, first, sizeof first));
    if (strcmp(ours, first) != 0) {
        return job_fail(&ranks->run, GRAPH_ERROR_ARGUMENT,
                        "the options are not those of rank 0; let the ranks differ only in paths, "
                        "--device, --threads and --memory-limit");
    }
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
