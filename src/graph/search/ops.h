/* The operations that the search asks of a back end. */
#ifndef GRAPH_SRC_SEARCH_OPS_H
#define GRAPH_SRC_SEARCH_OPS_H

#include "graph/runtime/backend.h"
#include "graph/search/rules/steps.h"

/* The sizes that suit a device. None of them changes a result. */
typedef struct search_shape {
    int64_t batch_queries;
    int64_t growth;    /* of the dense rows seen, from one stage to the next */
    int64_t tile_rows; /* of postings, at most; a multiple of PANEL_ROWS */
    /* Up to this `top`, a tile offers little more than that, even with no bound to start from. */
    int64_t bounded_top;
    /* The pairs of columns that each kind of sieve gets through in well under a second. */
    double product_terms;
    double direct_terms;
    double exact_terms;
    double product_rounding; /* see dense_stage */
} search_shape;

/* Sieves differ between back ends in what they offer, and refining makes the results alike. */
typedef struct search_ops {
    graph_status (*shape)(graph_context *context, search_shape *shape);
    bool (*has_product)(void);
    /* Allocates and fills the job's `out`, in the back end's own layout. */
    graph_status (*pack_product)(scope *keep, pack_job *job);
    graph_status (*filter_dense)(scope *scratch, const dense_stage *stage);
    /* These two multiply as the product sieve does, but work without has_product too. */
    graph_status (*filter_visits)(graph_context *context, const probe_stage *stage);
    graph_status (*find_nearest)(scope *scratch, const nearest_job *job);
    graph_status (*filter_sparse)(scope *scratch, const sparse_stage *stage);
    /* In each slot that has not overflowed, turns offers into keys and keeps the best `top`, in any
     * order. If there are that many, the worst of them is the new bound. */
    graph_status (*refine)(graph_context *context, const candidates *held);
    /* Groups the keys by list, sorts each list and fills the offsets. The arrays must be in
     * `scratch`, and may move within it. The owners are not kept. No list is longer than `longest`.
     */
    graph_status (*order)(scope *scratch, result_pairs *results, int64_t longest);
    graph_status (*fill_dense)(graph_context *context, const candidates *held, result_tile out);
    graph_status (*fill_sparse)(scope *scratch, const sparse_stage *stage, result_tile out);
    SEARCH_STEPS(STEP_OPERATION)
} search_ops;

#endif
