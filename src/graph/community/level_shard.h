/* Levels that are too large for the device, or for one process.
 *
 * Such a level has a shard in place of its arrays of entries: this rank's rows, on the host. All
 * that is kept by vertex or by label stays on the device, and is the same on every rank. So the
 * driver treats the level like any other, and only the work on its entries differs. That work is
 * the back end's usual operation, on some of the rows: see shard_sweep.c and shard_operations.c. */
#pragma once

#include "graph/community/level.h"
#include "graph/runtime/team.h"

typedef struct level_shard {
    const graph_team *team;
    int64_t *starts;  /* by rank: its first row, with one more for the end */
    int64_t *offsets; /* of all rows */
    int32_t *indices;
    void *weights;
} level_shard;

/* The rows of a level's shard, as a level on the host that has no volumes. */
level shard_rows(const level *graph);

/* Gives a level a shard in `keep` that shares the arrays of `rows`, and counts the entries of all
 * ranks. A team of one needs no `starts`. */
MUST_USE graph_status level_take_shard(scope *keep, const graph_team *team, const int64_t *starts,
                                       const level *rows, level *graph);

/* The finest level of a store of any device, with all its rows in a shard. */
MUST_USE graph_status level_from_store_on_host(scope *keep, const graph_csr *graph, level *out);

/* The finest level of a caller's shard. */
MUST_USE graph_status level_from_shard(scope *keep, const graph_shard *shard, level *out);

/* Puts a level where it belongs: a small one whole on every rank, and then on the device if that
 * has ample room, or else on the host. Arrays that `keep` owns are freed when they have moved. */
MUST_USE graph_status level_place(scope *keep, level *graph);

/* Points the offsets, indices and weights of `rows` at copies on the device, in `keep`. On the CPU
 * they stay as they are. */
MUST_USE graph_status rows_to_device(scope *keep, level *rows);

/* All rows of a level that has a shard, on the host, and without volumes. */
MUST_USE graph_status shard_join_rows(scope *keep, const level *graph, level *out);

/* The operations of the same names, for a level that has a shard. Labels and volumes are in the
 * device's memory, as usual. */
MUST_USE graph_status shard_sum_volumes(graph_context *context, const level *graph, int64_t *total);
MUST_USE graph_status shard_sum_inside(graph_context *context, const level *graph,
                                       const int32_t *labels, int64_t *inside);
MUST_USE graph_status shard_connect_level(graph_context *context, const level *graph,
                                          bool symmetric, const int32_t *labels,
                                          const int32_t *other_labels, int32_t *roots);
MUST_USE graph_status shard_contract(scope *keep, const level *fine, const int32_t *labels,
                                     level *coarse);

typedef struct shard_sweep shard_sweep;
MUST_USE graph_status shard_begin_sweep(scope *scratch, const level *graph, const clustering *state,
                                        bool review_moves, shard_sweep **out);
MUST_USE graph_status shard_run_pass(shard_sweep *self, const pass *step, int64_t *gain);
