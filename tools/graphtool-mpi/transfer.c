#include "graphtool-mpi/transfer.h"

#include <mpi.h>

static bool is_sender(const transfer *move) {
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return move->to == EVERYBODY && move->from == rank;
}

static void broadcast(int root, char *bytes, int64_t count) {
    for (int64_t at = 0; at < count; at += MESSAGE_BYTES) {
        MPI_Bcast(bytes + at, message_at(count, at), MPI_BYTE, root, MPI_COMM_WORLD);
    }
}

static void exchange(const transfer *move, const char *out, int64_t out_count, char *in,
                     int64_t in_count) {
    if (move->to == EVERYBODY) {
        broadcast(move->from, is_sender(move) ? (char *)out : in,
                  is_sender(move) ? out_count : in_count);
        return;
    }
    for (int64_t at = 0; at < out_count || at < in_count; at += MESSAGE_BYTES) {
        bool sends = move->to != NOBODY && at < out_count;
        bool receives = move->from != NOBODY && at < in_count;
        MPI_Sendrecv(sends ? out + at : NULL, sends ? message_at(out_count, at) : 0, MPI_BYTE,
                     sends ? move->to : MPI_PROC_NULL, 0, receives ? in + at : NULL,
                     receives ? message_at(in_count, at) : 0, MPI_BYTE,
                     receives ? move->from : MPI_PROC_NULL, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
}

graph_status transfer_begin(team *ranks, const transfer *move) {
    TRY(team_check(ranks));
    exchange(move, (const char *)&move->sent->shape, sizeof(block_shape),
             (char *)&move->received->shape, sizeof(block_shape));
    TRY(block_allocate(&ranks->run, move->received));
    return team_check(ranks);
}

void transfer_finish(const transfer *move) {
    for (int array = 0; array < BLOCK_ARRAYS; array++) {
        exchange(move, move->sent->arrays[array], block_bytes(move->sent, array),
                 move->received->arrays[array], block_bytes(move->received, array));
    }
}
