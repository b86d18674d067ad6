/* The file of --feature-weights. */
#ifndef GRAPH_TOOLS_CLI_SEARCH_FEATURE_WEIGHTS_H
#define GRAPH_TOOLS_CLI_SEARCH_FEATURE_WEIGHTS_H

#include "cli/search/search_input.h"

/* Reads one row or one column of numbers, in any dense format, into `weights`, which has room for
 * each column of `input`. Where the file and the matrix both name the columns, the names decide the
 * order. */
graph_status feature_weights_read(job *run, const char *path, const search_input *input,
                                  double *weights);

#endif
