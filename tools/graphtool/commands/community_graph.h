/* --community-graph: the graph that has a vertex for each community. */
#ifndef GRAPH_TOOLS_COMMANDS_COMMUNITY_GRAPH_H
#define GRAPH_TOOLS_COMMANDS_COMMUNITY_GRAPH_H

#include "graphtool/commands/community_options.h"

/* Fails now if it cannot be written to its path, or if that is an input. */
graph_status community_graph_check_path(job *run, const community_options *options);

/* Checks `contracted` against the reference. */
graph_status community_graph_validate(job *run, const graph_csr *graph,
                                      const graph_partition *communities,
                                      const graph_csr *contracted);

/* Writes it, and names the file in the summary. */
graph_status community_graph_write(job *run, const char *path, const graph_csr *contracted);

#endif
