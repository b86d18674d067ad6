/* The operations that Louvain and Leiden ask of a back end. */
#pragma once

#include "graph/community/rules/steps.h"
#include "graph/runtime/backend.h"
#include "graph/runtime/byte_maker.h"
#include "graph/sparse/rules/sparse.h"

/* What a back end keeps between the passes over one level, such as which vertices are active. */
typedef struct sweep sweep;

/* The groups of a level's rows and of its columns. They differ only if it has some of the rows. */
typedef struct contraction_labels {
    const int32_t *rows;
    const int32_t *cols;
} contraction_labels;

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
    /* Makes one pass, which deactivates the vertices that it visits. `gain` sums mover_gain, but an
     * annealing pass need not set it. */
    graph_status (*run_pass)(sweep *moves, const pass *step, int64_t *gain);
    /* In place of run_pass: decides for the vertices of a list, and makes none of their moves. It
     * lists them in any order, before any review. */
    graph_status (*decide)(sweep *moves, const pass *step, const round_list *list,
                           round_outcome *out);
    /* Does what the step commit_listed_move does. */
    graph_status (*commit)(graph_context *context, const moves_job *job, int64_t count);
    /* Fills `bytes` of the back end's memory with those that `from` makes. */
    graph_status (*upload)(scope *scratch, void *to, byte_maker from, int64_t bytes);
    /* Fills the entries, offsets, indices and weights of `coarse`, whose other fields are set.
     * Entries inside a group are dropped, and a row is in any order. */
    graph_status (*contract)(scope *scratch, scope *keep, const level *fine,
                             contraction_labels labels, level *coarse);
    /* Writes a contracted level as a COO: its entries, and then a self-loop for each vertex. */
    graph_status (*list_entries)(scope *scratch, const level *coarse, const coo_view *out);
    COMMUNITY_STEPS(STEP_OPERATION)
} community_ops;

static inline size_t level_weight_bytes(const level *coarse) {
    return coarse->kind == WEIGHTS_64 ? sizeof(int64_t) : sizeof(uint32_t);
}

/* Allocates the indices and weights of a contracted level. */
static inline graph_status level_new_entries(scope *keep, level *coarse) {
    TRY(NEW(keep, &coarse->indices, coarse->entries));
    return scope_new(keep, &coarse->weights, coarse->entries, level_weight_bytes(coarse));
}
