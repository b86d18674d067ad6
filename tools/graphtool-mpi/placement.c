#include "graphtool-mpi/placement.h"

#include <mpi.h>
#include <sched.h>
#include <string.h>

placement placement_on_host(void) {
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

/* With no GPU to count, opening the device as it was named says why, or falls to the CPU. */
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

graph_status placement_apply(job *run, placement place) {
    if (run->options.threads == 0 && place.cores < job_threads(run)) {
        TRY(graph_context_set_threads(run->context, place.cores));
    }
    TRY(open_device(run, place.rank));
    job_summarize_device(run, "");
    return GRAPH_OK;
}
