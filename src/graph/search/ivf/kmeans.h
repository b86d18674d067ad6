/* Divides dense rows into regions, by k-means. The result depends on the rows, the metric and the
 * seed, and on no device or memory limit. */
#ifndef GRAPH_SRC_SEARCH_IVF_KMEANS_H
#define GRAPH_SRC_SEARCH_IVF_KMEANS_H

#include "graph/search/comparison.h"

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

#endif
