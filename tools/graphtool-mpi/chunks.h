/* The ranks' blocks, in the ranks' order, as one matrix that the library takes in pieces. */
#ifndef GRAPHTOOL_MPI_PIECES_H
#define GRAPHTOOL_MPI_PIECES_H

#include "graphtool-mpi/block.h"
#include "graphtool-mpi/team.h"

/* All ranks call each of these together. */

/* Prepares this rank's `matrix` by the corpus of which it holds `own`. */
graph_status pieces_prepare(team *ranks, const block *own, const graph_matrix *matrix,
                            graph_preparation preparation, graph_matrix **out);

/* Rank 0 writes them all. */
graph_status pieces_write(team *ranks, const block *own, const char *path,
                          const graph_write_options *options);

#endif
