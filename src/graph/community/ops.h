/* The operations that Louvain and Leiden ask of a back end. */
#pragma once

#include "graph/community/rules/louvain_leiden.h"
#include "graph/runtime/backend.h"
#include "graph/sparse/rules/sparse.h"

/* What a back end keeps between the passes over one level, such as which vertices are active. */
typedef struct sweep sweep;

typedef struct community_ops {
    /* Sums level_entry_volume over all entries, and by row into `graph->volumes` unless NULL. */
    graph_status (*sum_volumes)(scope *scratch, const level *graph, int64_t *total);
    /* Sums level_entry_volume over the entries whose ends have the same label. */
    graph_status (*sum_inside)(scope *scratch, const level *graph, const int32_t *labels,
                               int64_t *inside);
    /* Sums squared_share(volume, whole) over the communities. */
    graph_status (*sum_squares)(scope *scratch, const clustering *state, int64_t whole,
                                int64_t *squares);
    /* Prepares for passes, which must all have this `review_moves`. No vertex is active yet. */
    graph_status (*begin_sweep)(scope *scratch, const level *graph, const clustering *state,
                                bool review_moves, sweep **out);
    /* Makes one pass, which deactivates the vertices that it visits. `gain` sums mover_gain. */
    graph_status (*run_pass)(sweep *moves, const pass *step, int64_t *gain);
    /* Fills the entries, offsets, indices and weights of `coarse`, whose other fields are set.
     * Entries inside a group are dropped, and a row is in any order. */
    graph_status (*contract)(scope *scratch, scope *keep, const level *fine, const int32_t *labels,
                             level *coarse);
    /* Writes a contracted level as a COO: its entries, and then a self-loop for each vertex. */
    graph_status (*list_entries)(scope *scratch, const level *coarse, const coo_view *out);
} community_ops;

static inline size_t level_weight_bytes(const level *coarse) {
    return coarse->kind == WEIGHTS_64 ? sizeof(int64_t) : sizeof(uint32_t);
}

/* Allocates the indices and weights of a contracted level. */
static inline graph_status level_new_entries(scope *keep, level *coarse) {
    TRY(NEW(keep, &coarse->indices, coarse->entries));
    return scope_new(keep, &coarse->weights, coarse->entries, level_weight_bytes(coarse));
}
