/* Presents the ranks' blocks, in order of rank, as one matrix that the library reads in chunks
 * through graph_pieces. All ranks call each function together. */
#pragma once

#include "graphtool-mpi/block.h"
#include "graphtool-mpi/team.h"

/* Prepares this rank's `matrix`. The preparation is fitted on the training data of all ranks, of
 * which `own` is this rank's shard. */
graph_status chunks_prepare(team *ranks, const block *own, const graph_matrix *matrix,
                            graph_preparation preparation, graph_matrix **out);

/* Rank 0 writes the whole matrix to `path`, and the others send it their chunks on request. An
 * edge list of a search's lists, unlike that of a graph, `shows_names`. */
graph_status chunks_write(team *ranks, const block *own, bool shows_names, const char *path,
                          const graph_write_options *options);
