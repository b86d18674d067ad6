/* The operations that the search asks of a back end. */
#pragma once

#include "graph/runtime/backend.h"
#include "graph/search/rules/ivf/steps.h"
#include "graph/search/rules/pairwise/elements.h"
#include "graph/search/rules/sets/steps.h"
#include "graph/search/rules/steps.h"

/* Sizes that each back end chooses for its device. None of them changes a result. */
typedef struct search_shape {
    int64_t batch_queries;
    int64_t growth;       /* the factor by which the dense rows seen grow from stage to stage */
    int64_t tile_rows;    /* the most rows in a tile of postings; a multiple of PANEL_ROWS */
    int64_t support_rows; /* the same in a search by support */
    /* Up to this `top`, a tile emits few more than `top` candidates even without a bound. */
    int64_t bounded_top;
    /* How many terms (one column of one pair) each filter computes in well under a second. */
    double product_terms;
    double direct_terms;
    double exact_terms;
    double mirror_terms;     /* from this many, a self-join gains by its symmetry */
    double product_rounding; /* the relative error of a coordinate in the product filter */
} search_shape;

/* The operations on rows that are sets. The headers of rules/sets explain the two methods. */
typedef struct sets_ops {
    bitmap_shape shape;
    /* Emits the stage's keys, and then keeps the best of each buffer as `refine` does. */
    graph_status (*filter_bitmaps)(graph_context *context, const bitmap_stage *stage);
    /* Calls finish_partner for each of the job's `listed` pairs. */
    graph_status (*compare_partners)(scope *scratch, const partners_job *job, int64_t listed);
    SETS_STEPS(STEP_OPERATION)
    SETS_REDUCTIONS(REDUCTION_OPERATION)
} sets_ops;

extern const sets_ops cpu_sets_ops;
extern const sets_ops cuda_sets_ops;

/* The operations for a dense matrix of dense rows. */
typedef struct pairwise_ops {
    int64_t least_patches; /* with fewer, most of the device would be idle */
    /* How `multiply` reads its points, and the multiple to which their width is padded. */
    point_layout layout;
    int64_t column_step;
    /* Writes the elements that are certain, and lists or marks the others. It needs has_product. */
    graph_status (*multiply)(scope *scratch, const pairwise_job *job);
    graph_status (*sum_patches)(graph_context *context, const pairwise_job *job);
    PAIRWISE_STEPS(STEP_OPERATION)
} pairwise_ops;

extern const pairwise_ops cpu_pairwise_ops;
extern const pairwise_ops cuda_pairwise_ops;

typedef struct ivf_extent {
    int64_t count;   /* of IVF lists */
    int64_t longest; /* the most rows in one */
} ivf_extent;

/* The operations of the IVF search. They work without has_product too. */
typedef struct ivf_ops {
    graph_status (*find_nearest)(scope *scratch, const nearest_job *job);
    /* Says whether estimate_visits can take points of this width. */
    graph_status (*can_estimate)(graph_context *context, int64_t width, bool *able);
    /* Appends to the visitors' buffers the estimates that reach their limits. */
    graph_status (*estimate_visits)(scope *scratch, const probe_stage *stage,
                                    const ivf_extent *lists);
    /* Guesses each buffer's limit from its estimates, and drops those that are below the limit. */
    graph_status (*keep_estimates)(graph_context *context, const keeping_job *job);
    /* The other three serve a lookup, which rules/ivf/lookup.h describes. */
    graph_status (*encode)(graph_context *context, const encoding_job *job);
    graph_status (*find_nearest_to_few)(scope *scratch, const nearest_job *job);
    graph_status (*scan_codes)(graph_context *context, const lookup_job *job);
    IVF_STEPS(STEP_OPERATION)
} ivf_ops;

extern const ivf_ops cpu_ivf_ops;
extern const ivf_ops cuda_ivf_ops;

/* The back ends' filters emit different candidates. After `refine` their results are equal. */
typedef struct search_ops {
    graph_status (*shape)(graph_context *context, search_shape *shape);
    bool (*has_product)(void);
    /* Allocates and fills the job's `out`, in the back end's own layout. */
    graph_status (*pack_product)(scope *keep, pack_job *job);
    graph_status (*filter_dense)(scope *scratch, const dense_stage *stage);
    graph_status (*filter_mirrored)(graph_context *context, const mirror_stage *stage);
    const ivf_ops *ivf;
    /* The product filter of the IVF search. It works without has_product too. */
    graph_status (*filter_visits)(graph_context *context, const probe_stage *stage);
    graph_status (*filter_sparse)(scope *scratch, const sparse_stage *stage);
    /* Takes new buffers through all the tiles, and leaves each with its best keys or overflowed. */
    graph_status (*search_by_support)(scope *scratch, const support_stage *stage);
    /* Runs the pair function on the candidates of each buffer that has not overflowed, and keeps
     * the best `top` keys in any order. If there are that many, the worst becomes the bound. */
    graph_status (*refine)(graph_context *context, const candidates *held);
    /* Groups the keys by list, sorts each list and fills the offsets. The arrays must be in
     * `scratch`, and may move within it. It destroys the owners. No list may exceed `longest`. */
    graph_status (*order)(scope *scratch, result_pairs *results, int64_t longest);
    graph_status (*fill_dense)(graph_context *context, const candidates *held, result_tile out);
    const pairwise_ops *pairwise;
    graph_status (*fill_sparse)(scope *scratch, const sparse_stage *stage, result_tile out);
    SEARCH_REDUCTIONS(REDUCTION_OPERATION)
    const sets_ops *sets;
    const struct tree_ops *tree;
    SEARCH_STEPS(STEP_OPERATION)
} search_ops;
