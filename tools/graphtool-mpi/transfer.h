/* Moves blocks between ranks. All ranks take part in each transfer, even with nothing to move. */
#pragma once

#include "graphtool-mpi/block.h"
#include "graphtool-mpi/team.h"

enum {
    NOBODY = -1,
    EVERYBODY = -2
};

/* This rank's part in a transfer. If `to` is EVERYBODY, it is a broadcast: `from` names the sender
 * on every rank, and the sender receives nothing. */
typedef struct transfer {
    int to;
    int from;
    const block *sent; /* zeroed if this rank sends nothing */
    block *received;   /* zeroed; the caller frees it */
} transfer;

/* Exchanges the shapes, and makes room. If it succeeds, transfer_finish must follow. */
graph_status transfer_begin(team *ranks, const transfer *move);

/* Exchanges the arrays. Any thread may call it, provided that no other is calling MPI. */
void transfer_finish(const transfer *move);
