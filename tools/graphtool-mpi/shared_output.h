/* The result of a shared search, of which each rank has the rows of its queries. */
#ifndef GRAPHTOOL_MPI_SHARED_OUTPUT_H
#define GRAPHTOOL_MPI_SHARED_OUTPUT_H

#include "cli/search/search_output.h"
#include "graphtool-mpi/block.h"
#include "graphtool-mpi/team.h"

/* As search_output_check, on rank 0, and refuses a format that needs the whole result. */
graph_status shared_output_check(team *ranks, search_output *output, const input_list *inputs);

/* Makes the graph that the lists are to become, if any, and views the result. */
graph_status shared_output_finish(job *run, const search_output *output, search_result *result,
                                  int64_t first_row, block *out);

/* Summarizes and writes all ranks' results, as search_result_write does one. */
graph_status shared_output_write(team *ranks, const block *own, const search_result *result,
                                 const graph_table *rows, const graph_table *cols,
                                 search_output *output);

#endif
