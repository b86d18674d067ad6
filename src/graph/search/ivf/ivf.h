/* The inverted file (IVF) index behind approximate search. k-means divides dense rows into lists,
 * and a query searches only its probes, which are the lists with the nearest centres. The index
 * depends on the rows, the metric and the seed, and on no device or memory limit. If the rows are
 * divided among a team, the ranks build it together, and each gets all of it. */
#pragma once

#include "graph/search/segment.h"

typedef struct ivf_index {
    comparison how;
    int64_t count; /* of lists: a multiple of PANEL_ROWS, at most MOST_IVF_LISTS and the rows */
    transform lattice;
    packed_rows centres;
    float *points;        /* the same centres, row-major */
    int32_t *assignments; /* the list of each row */
    int64_t *sizes;
    int32_t largest;
    int64_t largest_size;
} ivf_index;

/* The number of points that ivf_build compares with every centre. */
int64_t ivf_build_points(int64_t rows, int64_t ivf_lists);

/* Trains the centres and assigns the rows, for an index whose `how` and `count` are set. */
MUST_USE graph_status ivf_build(scope *keep, const graph_matrix *rows, uint64_t seed,
                                ivf_index *ivf);

/* The rows whose means ivf_build takes for its final centres. */
row_sample ivf_last_sample(const graph_matrix *rows, int64_t ivf_lists, uint64_t seed);

/* Says whether points of this width take the device's methods for wide rows: probes_run_deferred,
 * and its form of the product with the centres. */
MUST_USE graph_status ivf_is_wide(graph_context *context, int64_t width, bool *wide);

/* Finds the nearest lists of each row, for a job whose fields from `count` on are set. */
MUST_USE graph_status ivf_find_nearest(graph_context *context, const ivf_index *ivf,
                                       const row_block *block, nearest_job job);

/* Fills the job's `starts` and `listed` by a counting sort. It does not wait for the device. */
MUST_USE graph_status ivf_group(scope *keep, const ivf_index *ivf, ivf_grouping *job);

/* Orders the rows of a segment by IVF list. Call it before the segment is packed. */
MUST_USE graph_status probes_arrange_rows(const ivf_index *ivf, segment *part);

/* The fields of a nearest_job that say how to fill a table. */
static inline nearest_job nearest_for_probes(const probe_table *probes) {
    return (nearest_job){.count = probes->count,
                         .reach = probes->reach,
                         .nearest = probes->ivf_lists,
                         .keys = probes->keys,
                         .pitch = probes->count + 1};
}

/* Chooses the probes of queries that want `top` rows each. The table's `count` must be set. */
MUST_USE graph_status probes_choose(scope *keep, const ivf_index *ivf, const row_block *queries,
                                    int64_t top, probe_table *probes);

/* The same for all rows of a matrix of queries, which may be too large to load at once. */
MUST_USE graph_status probes_choose_all(scope *keep, const ivf_index *ivf,
                                        const graph_matrix *queries, int64_t top,
                                        probe_table *probes);

/* Orders the queries by their nearest list, so that those which read the same rows run together. */
MUST_USE graph_status probes_arrange_queries(scope *keep, const ivf_index *ivf,
                                             const probe_table *probes, int64_t queries,
                                             int32_t **members);

/* Searches the segment's rows in each buffer's probes. `held->members` must be set. */
MUST_USE graph_status probes_run_stages(scope *scratch, const ivf_index *ivf, const segment *part,
                                        const candidates *held, const probe_table *probes,
                                        int64_t growth);

/* Like probes_run_stages, but computes exact values only once. Now and then it gives up on a
 * query, whose buffer then counts as overflowed. */
MUST_USE graph_status probes_run_deferred(scope *scratch, const ivf_index *ivf, const segment *part,
                                          const candidates *held, const probe_table *probes);

/* Defines a sample of `count` rows, or of all if there are fewer. Each `purpose` gives another. */
row_sample sample_begin(const graph_matrix *matrix, int64_t count, uint64_t seed, uint64_t purpose);

/* Some consecutive items of a sample. */
typedef struct sample_range {
    int64_t first;
    int64_t count;
} sample_range;

/* The items whose rows this process has, which are all of them unless the matrix is a shard. */
sample_range sample_own_range(const graph_matrix *matrix, const row_sample *sample);

/* How many of `count` items to process at a time, if each needs `item_bytes` of scratch memory. */
int64_t items_at_once(graph_context *context, int64_t count, int64_t item_bytes);

/* Copies `count` of the sample's rows, from its `first`, into a new matrix in `keep`. They must be
 * within sample_own_range. */
MUST_USE graph_status sample_copy_rows(scope *keep, const graph_matrix *matrix,
                                       const row_sample *sample, int64_t first, int64_t count,
                                       graph_matrix *out);

/* Copies the whole sample, with the rows that other ranks have. */
MUST_USE graph_status sample_copy_all(scope *keep, const graph_matrix *matrix,
                                      const row_sample *sample, graph_matrix *out);

/* Copies a dense matrix into `keep` if the back end cannot read it in place and there is room, so
 * that later passes need not copy it. Otherwise `out` is the same matrix. */
MUST_USE graph_status matrix_make_resident(scope *keep, const graph_matrix *matrix,
                                           graph_matrix *out);
