/* The part of a search that differs when each query meets only the rows of its nearest regions. */
#ifndef GRAPH_SRC_SEARCH_IVF_PROBES_H
#define GRAPH_SRC_SEARCH_IVF_PROBES_H

#include "graph/search/ivf/kmeans.h"
#include "graph/search/segment.h"

/* Has a segment that is not yet packed keep each region's rows together. */
MUST_USE graph_status probes_arrange_rows(const ivf_index *ivf, segment *part);

/* Fills a table whose `count` is set, for lists of `top` rows. */
MUST_USE graph_status probes_choose(scope *keep, const ivf_index *ivf, const row_block *queries,
                                    int64_t top, probe_table *probes);

/* Lists the queries by their nearest region, so that those which read the same rows run together.
 */
MUST_USE graph_status probes_arrange_queries(scope *keep, const ivf_index *ivf,
                                             const probe_table *probes, int64_t queries,
                                             int32_t **members);

/* Takes slots that have `members` through all of their probes' rows in the segment. */
MUST_USE graph_status probes_run_stages(scope *scratch, const ivf_index *ivf, const segment *part,
                                        const candidates *held, const probe_table *probes,
                                        int64_t growth);

#endif
