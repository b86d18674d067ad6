/* The operations that Louvain and Leiden ask of a back end. */
#ifndef GRAPH_SRC_COMMUNITY_OPS_H
#define GRAPH_SRC_COMMUNITY_OPS_H

#include "graph/community/rules/louvain_leiden.h"
#include "graph/runtime/backend.h"
#include "graph/sparse/rules/sparse.h"

/* What a back end keeps between the passes over one level, such as who is active. */
typedef struct sweep sweep;

typedef struct community_ops {
    /* The sum of level_entry_volume, and each row's part of it unless `graph->volumes` is NULL. */
    graph_status (*sum_volumes)(scope *scratch, const level *graph, int64_t *total);
    /* The sum of level_entry_volume inside communities. */
    graph_status (*sum_inside)(scope *scratch, const level *graph, const int32_t *labels,
                               int64_t *inside);
    /* The sum of the communities' squared_share of `whole`. */
    graph_status (*sum_squares)(scope *scratch, const clustering *state, int64_t whole,
                                int64_t *squares);
    /* Nobody is active at first. Its passes are all review_moves, or none is. */
    graph_status (*begin_sweep)(scope *scratch, const level *graph, const clustering *state,
                                bool review_moves, sweep **out);
    /* Visiting a vertex puts it to sleep. `gain` is the sum of mover_gain. */
    graph_status (*run_pass)(sweep *moves, const pass *step, int64_t *gain);
    /* Fills the entries, offsets, indices and weights of `coarse`, whose other fields are set.
     * Entries inside a group are dropped, and a row is in any order. */
    graph_status (*contract)(scope *scratch, scope *keep, const level *fine, const int32_t *labels,
                             level *coarse);
    /* Lists a contracted level as store values: its entries, then a self-loop for each vertex. */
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

#endif
