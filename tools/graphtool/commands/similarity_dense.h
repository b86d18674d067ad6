/* graphtool similarity --dense, whose result may be too large for memory. */
#pragma once

#include "cli/search/similarity.h"

/* Loads the input, and then sums and writes each tile of the result as it is computed. */
graph_status similarity_stream_dense(job *run, similarity_command *command);
