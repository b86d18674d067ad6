/* Divides dense rows into regions, by k-means. The result depends on the rows, the metric and the
 * seed, and on no device or memory limit. */
#ifndef GRAPH_SRC_SEARCH_IVF_IVF_H
#define GRAPH_SRC_SEARCH_IVF_IVF_H

#include "graph/search/segment.h"

typedef struct ivf_index {
    comparison how;
    int64_t count; /* whole panels, up to MOST_REGIONS and to the number of rows */
    transform lattice;
    packed_rows centres;
    int32_t *assignments; /* each row's nearest region */
    int64_t *sizes;
    int32_t largest;
    int64_t largest_size;
} ivf_index;

/* The points that regions_make compares with every centre. */
int64_t ivf_build_points(int64_t rows, int64_t ivf_lists);

/* Fills a map whose `how` and `count` are set. */
MUST_USE graph_status ivf_build(scope *keep, const graph_matrix *rows, uint64_t seed,
                                ivf_index *ivf);

/* Writes each row's `count` nearest regions, in order, `pitch` apart. */
MUST_USE graph_status ivf_find_nearest(graph_context *context, const ivf_index *ivf,
                                       const row_block *block, int64_t count, int32_t *nearest,
                                       int64_t pitch);

/* Makes the job's `starts` and `listed`. It does not wait for the device. */
MUST_USE graph_status ivf_group(scope *keep, const ivf_index *ivf, ivf_grouping *job);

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

/* Each `purpose` gives another sample. It has `count` rows, or all if there are fewer. */
row_sample sample_begin(const graph_matrix *matrix, int64_t count, uint64_t seed, uint64_t purpose);

/* How many of `count` items to take at a time, if each needs `item_bytes` for a while. */
int64_t items_at_once(graph_context *context, int64_t count, int64_t item_bytes);

/* Makes a matrix in `keep` of `count` of the sample's rows, from its `first`. */
MUST_USE graph_status sample_copy_rows(scope *keep, const graph_matrix *matrix,
                                       const row_sample *sample, int64_t first, int64_t count,
                                       graph_matrix *out);

/* The same matrix, but copied into `keep` if that spares each pass a copy, and there is room. */
MUST_USE graph_status matrix_make_resident(scope *keep, const graph_matrix *matrix,
                                           graph_matrix *out);

#endif
