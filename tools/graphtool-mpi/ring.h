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

/* Lists each pair of a self-join's lists once, under its smaller row, as --upper does. All ranks
 * call it together. It replaces `*lists`, which are the lists of this rank's rows from `first_row`
 * on, by their folded form. */
graph_status fold_lists(team *ranks, int64_t first_row, graph_lists **lists);
