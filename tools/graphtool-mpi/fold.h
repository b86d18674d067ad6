/* Lists each pair of a self-join's lists once, under its smaller row, as --upper does. */
#ifndef GRAPHTOOL_MPI_FOLD_H
#define GRAPHTOOL_MPI_FOLD_H

#include "graphtool-mpi/block.h"
#include "graphtool-mpi/team.h"

/* All ranks call it together. `folded` has the rows of `lists`, and the caller frees it. */
graph_status fold_lists(team *ranks, const block *lists, bool similarities, block *folded);

#endif
