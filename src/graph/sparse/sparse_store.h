/* The fields of a CSR and a COO, which are together called stores, and what drivers share to work
 * on them. A CSR is canonical if each row is sorted by column and has no duplicates. */
#pragma once

#include "graph/runtime/backend.h"
#include "graph/runtime/call.h"
#include "graph/sparse/rules/frontier.h"
#include "graph/sparse/rules/spmv.h"

typedef enum symmetry {
    SYMMETRY_UNKNOWN,
    SYMMETRY_NO,
    SYMMETRY_YES
} symmetry;

struct graph_csr {
    scope memory;
    csr_view view;
    int32_t device;
    bool undirected;      /* made by graph_csr_symmetrize */
    bool holds_distances; /* community detection refuses distances as weights */
    _Atomic int symmetry; /* a `symmetry`, cached by the first reader that needs it */
};

struct graph_coo {
    scope memory;
    coo_view view;
    int32_t device;
};

/* Makes the call's result, whose view is still to be filled. */
MUST_USE graph_status csr_new(call *frame, graph_csr **out);

/* These fail unless the store exists and is on the context's device. A graph must be square. */
MUST_USE graph_status store_check_device(graph_context *context, int32_t device);
MUST_USE graph_status csr_check(graph_context *context, const graph_csr *csr);
MUST_USE graph_status csr_check_graph(graph_context *context, const graph_csr *graph);

MUST_USE graph_status check_merge(graph_context *context, graph_merge merge);

/* These check a caller's shape, indices and values. Arrays that are copied go in `keep`. */
MUST_USE graph_status store_check_shape(graph_context *context, int64_t rows, int64_t cols);
MUST_USE graph_status store_import_indices(scope *keep, const graph_array *array, int64_t limit,
                                           bool borrow, const char *name, int32_t **indices);
MUST_USE graph_status store_import_values(scope *keep, const graph_array *array, int64_t entries,
                                          bool borrow, float **values);

/* Imports and checks the three arrays of a view whose shape is set. It need not be canonical. */
MUST_USE graph_status csr_import(scope *keep, scope *scratch, const graph_array *offsets,
                                 const graph_array *indices, const graph_array *values, bool borrow,
                                 csr_view *matrix);

/* Unless the CSR is canonical, rebuilds it in `keep` and frees the old arrays that `keep` owns. */
MUST_USE graph_status csr_canonicalize(scope *keep, scope *scratch, csr_view *matrix);

/* Sorts and merges entries into `keep`, and refuses a sum beyond float32. */
MUST_USE graph_status csr_assemble(scope *keep, const coo_view *entries, assembly how,
                                   csr_view *out);

/* Refuses a matrix in which merging has made a value infinite. */
MUST_USE graph_status csr_check_sums(scope *scratch, const csr_view *matrix);

/* Like csr_assemble, for the entries of a CSR, which need not be canonical. */
MUST_USE graph_status csr_reassemble(scope *keep, const csr_view *matrix, assembly how,
                                     csr_view *out);

MUST_USE graph_status csr_transpose(scope *keep, const csr_view *matrix, csr_view *out);

/* A COO that shares the CSR's indices and values. Its rows go in `keep`. */
MUST_USE graph_status csr_as_coo(scope *keep, const csr_view *matrix, coo_view *out);

/* Copies a CSR's indices and values into `keep`, and points the view at the copies. */
MUST_USE graph_status csr_copy_entries(scope *keep, csr_view *matrix);

/* Like csr_copy_entries, but copies the offsets too. */
MUST_USE graph_status csr_copy(scope *keep, csr_view *matrix);

MUST_USE graph_status csr_survey(scope *scratch, const csr_view *matrix, value_survey *survey);

/* Checks a caller's graph, and gives the symmetric matrix without stored zeros on which communities
 * and layouts work. That is the graph's own arrays if they qualify, and else new ones in `scratch`.
 * `survey` gets its values. Distances and negative weights are refused with the words `who_needs`,
 * such as "communities need". */
MUST_USE graph_status csr_as_strengths(scope *scratch, const graph_csr *graph,
                                       const char *who_needs, value_survey *survey, csr_view *out);

/* The refusals of csr_as_strengths, for values that have been surveyed. */
MUST_USE graph_status check_strengths(graph_context *context, bool holds_distances,
                                      const value_survey *survey, const char *who_needs);

/* Makes an empty frontier in `graph`, on which every vertex is waiting. Unless `rules_defer` is
 * set, no rule may send a vertex to the waiting list. */
MUST_USE graph_status frontier_open(scope *keep, const csr_view *graph, bool rules_defer,
                                    frontier *out);

/* The limits of one edge map, which stops when a frontier has more than `edges` edges, or when
 * `last_round` is reached. It also stops often enough for the driver to look for cancellation. */
round_limits frontier_limits(const graph_context *context, const frontier *front, int64_t edges,
                             int64_t last_round);

/* Prepares products with `matrix`. The caller then sets the vector. */
MUST_USE graph_status spmv_open(scope *keep, const csr_view *matrix, spmv *out);
