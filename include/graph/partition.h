/* A partition of a graph's vertices into groups: communities or connected components.
 *
 * Labels run from 0 without gaps, largest group first, with ties going to the group that has the
 * smallest member. A partition is immutable, and lies in the memory of the context's device. */
#ifndef GRAPH_PARTITION_H
#define GRAPH_PARTITION_H

#include <graph/store.h>

typedef struct graph_partition graph_partition;

/* Frees a partition, or does nothing if it is NULL. */
GRAPH_API void graph_partition_destroy(graph_partition *partition);

/* A read-only int32 view with a label for each vertex, which lasts as long as the partition. */
GRAPH_API graph_array graph_partition_labels(const graph_partition *partition);

/* The number of groups. */
GRAPH_API int64_t graph_partition_count(const graph_partition *partition);

/* The modularity at the partition's resolution, or at 1 if the objective was CPM. It is NaN for
 * connected components. */
GRAPH_API double graph_partition_modularity(const graph_partition *partition);

/* The value of the objective, modularity or CPM, and the resolution that was used. Both are NaN for
 * connected components. */
GRAPH_API double graph_partition_quality(const graph_partition *partition);
GRAPH_API double graph_partition_resolution(const graph_partition *partition);

/* The number of resolutions: 1 unless a list of them was given. */
GRAPH_API int64_t graph_partition_resolution_count(const graph_partition *partition);

/* The partition for one resolution of the list, or NULL if `index` is out of range. Index 0 gives
 * `partition` itself. The others are freed with it, and must not be destroyed on their own. */
GRAPH_API const graph_partition *graph_partition_at_resolution(const graph_partition *partition,
                                                               int64_t index);

/* The number of levels: 1 unless the hierarchy was asked for. Level 0 is the finest, each level's
 * groups are unions of the groups below, and the last level is the partition itself. */
GRAPH_API int32_t graph_partition_level_count(const graph_partition *partition);

/* One level's labels and its number of groups; an empty view and 0 if there is no such level. */
GRAPH_API graph_array graph_partition_labels_at_level(const graph_partition *partition,
                                                      int32_t index);
GRAPH_API int64_t graph_partition_count_at_level(const graph_partition *partition, int32_t index);

/* The connected components of a square matrix, whatever the direction of its entries. An entry of
 * 0 joins nothing, unless the store holds distances. The caller destroys `out`. Nearly linear time.
 */
GRAPH_CALL graph_status graph_components(graph_context *context, const graph_csr *graph,
                                         graph_partition **out);

#endif
