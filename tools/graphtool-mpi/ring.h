/* Shows every rank the rows of all ranks, by passing blocks round a ring. Each step computes on one
 * block while the next one arrives. */
#pragma once

#include "graphtool-mpi/block.h"
#include "graphtool-mpi/team.h"

/* A visitor must not call MPI, because another thread is receiving the next block meanwhile. */
typedef graph_status ring_visitor(job *run, const block *rows, bool is_own, void *state);

/* Visits `own`, and then every other rank's rows once, in blocks of at most about an eighth of the
 * whole matrix. A rank holds two such blocks at a time. */
graph_status ring_pass(team *ranks, const block *own, ring_visitor *visit, void *state);
