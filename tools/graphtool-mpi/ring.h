/* Shows every rank the blocks of all, by passing them round a ring. */
#ifndef GRAPHTOOL_MPI_RING_H
#define GRAPHTOOL_MPI_RING_H

#include "graphtool-mpi/block.h"
#include "graphtool-mpi/team.h"

/* It must not call MPI, which is moving the next block meanwhile. */
typedef graph_status ring_visitor(job *run, const block *rows, bool is_own, void *state);

/* Visits `own`, and then each of the other ranks' rows once, in blocks of at most about an eighth
 * of all. It holds two of those at a time. */
graph_status ring_pass(team *ranks, const block *own, ring_visitor *visit, void *state);

#endif
