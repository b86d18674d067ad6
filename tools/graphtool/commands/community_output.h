/* What a command says of its communities: the summary, their check, and the table of labels. */
#ifndef GRAPH_TOOLS_COMMANDS_COMMUNITY_OUTPUT_H
#define GRAPH_TOOLS_COMMANDS_COMMUNITY_OUTPUT_H

#include "graphtool/commands/community_method.h"

/* Adds the first resolution's figures, and for a list each one's under `resolutions`. */
void communities_summarize(job *run, const method_options *options,
                           const graph_partition *communities);

/* Once the summary has the graph's counts. */
void communities_warn_if_all_alone(job *run, const method_options *options,
                                   const graph_partition *communities);

/* Checks those counts, and each resolution's result, against the reference. */
graph_status communities_validate(job *run, const method_options *options, const graph_csr *graph,
                                  const graph_partition *communities);

/* Writes a column for each resolution, and after those the columns of their levels. */
graph_status communities_write(job *run, const method_options *options,
                               const graph_partition *communities, const graph_table *table,
                               const char *path);

#endif
