/* What louvain and leiden say of their communities: the summary, and the table of labels. */
#ifndef GRAPHTOOL_COMMUNITY_OUTPUT_H
#define GRAPHTOOL_COMMUNITY_OUTPUT_H

#include "community_options.h"

/* Adds the first resolution's figures, and for a list each one's under `resolutions`. */
void communities_summarize(job *run, const community_options *options,
                           const graph_partition *communities);

/* Writes a column for each resolution, and after those the columns of their levels. */
graph_status communities_write(job *run, const community_options *options,
                               const graph_partition *communities);

#endif
