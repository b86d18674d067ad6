/* graphtool similarity --dense, whose result may be too large for memory. */
#ifndef GRAPH_TOOLS_COMMANDS_SIMILARITY_DENSE_H
#define GRAPH_TOOLS_COMMANDS_SIMILARITY_DENSE_H

#include "cli/search/similarity.h"

/* Loads the input, and then sums and writes each tile of the result as it is computed. */
graph_status similarity_stream_dense(job *run, similarity_command *command);

#endif
