/* Carries the library's exchanges between the ranks. */
#include "graphtool-mpi/team.h"

#include <mpi.h>
#include <stdlib.h>

static int64_t count_messages(const team *ranks, const graph_parcel *parcels) {
    int64_t count = 0;
    for (int rank = 0; rank < ranks->size; rank++) {
        count += (parcels[rank].bytes + MESSAGE_BYTES - 1) / MESSAGE_BYTES;
    }
    return count;
}

/* Each rank starts with its neighbour, so that not all send to rank 0 at once. */
static MPI_Request *start_messages(const team *ranks, const graph_parcel *parcels, bool sends,
                                   MPI_Request *request) {
    for (int step = 1; step < ranks->size; step++) {
        int rank = (ranks->rank + step) % ranks->size;
        for (int64_t at = 0; at < parcels[rank].bytes; at += MESSAGE_BYTES) {
            char *data = (char *)parcels[rank].data + at;
            int bytes = message_at(parcels[rank].bytes, at);
            if (sends) {
                MPI_Isend(data, bytes, MPI_BYTE, rank, 0, MPI_COMM_WORLD, request++);
            } else {
                MPI_Irecv(data, bytes, MPI_BYTE, rank, 0, MPI_COMM_WORLD, request++);
            }
        }
    }
    return request;
}

/* A parcel's sender adds this mark to its balance, and its receiver subtracts it. */
static uint64_t parcel_mark(const team *ranks, int from, int to, int64_t bytes) {
    uint64_t route = (uint64_t)from * (uint64_t)ranks->size + (uint64_t)to;
    return (uint64_t)bytes * (route * 0x9e3779b97f4a7c15U | 1);
}

graph_status team_exchange(void *user, const graph_parcel *sent, const graph_parcel *received) {
    team *ranks = user;
    int64_t count = count_messages(ranks, sent) + count_messages(ranks, received);
    uint64_t balance = 0;
    for (int rank = 0; rank < ranks->size; rank++) {
        balance += parcel_mark(ranks, ranks->rank, rank, sent[rank].bytes) -
                   parcel_mark(ranks, rank, ranks->rank, received[rank].bytes);
    }
    MPI_Request *requests = NULL;
    TRY(job_new(&ranks->run, (void *)&requests, count, sizeof(MPI_Request)));
    graph_status status = team_check_balance(ranks, balance);
    if (status == GRAPH_OK) {
        start_messages(ranks, sent, true, start_messages(ranks, received, false, requests));
        MPI_Waitall((int)count, requests, MPI_STATUSES_IGNORE);
    }
    free((void *)requests);
    return status;
}
