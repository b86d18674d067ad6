/* The operations that drivers ask of a back end, in one constant table for each.
 *
 * Every pointer to data is in the back end's memory, and drivers never follow one. Pointers to
 * single results, such as a count, are on the host. An operation that makes arrays puts them in the
 * scope `keep`; what it only needs for a while goes in `scratch`, which its caller frees. For the
 * same arguments, every back end gives the same bytes, unless a comment here frees the order. */
#ifndef GRAPH_SRC_BACKEND_H
#define GRAPH_SRC_BACKEND_H

#include "graph/memory.h"
#include "graph/rules/louvain.h"
#include "graph/rules/sparse.h"
#include "graph/rules/steps.h"

#include <graph/device.h>

typedef struct device_ops {
    graph_status (*open)(graph_context *context, int32_t device);
    void (*close)(graph_context *context);
    /* Around each public call: order after the caller's work, and wait for our own. */
    graph_status (*enter)(graph_context *context);
    graph_status (*leave)(graph_context *context);
    void *(*stream)(graph_context *context);
    /* For the counted allocator alone. NULL is failure. Any thread may release. */
    void *(*allocate)(graph_context *context, size_t bytes);
    void (*release)(graph_context *context, void *data, size_t bytes);
    graph_status (*trim)(graph_context *context);
    /* How many more bytes could be allocated, up to `wanted`. */
    int64_t (*room)(graph_context *context, int64_t wanted);
    /* Either side may be on the host, and is free for reuse on return. */
    graph_status (*copy)(graph_context *context, void *to, const void *from, size_t bytes);
    graph_status (*fill)(graph_context *context, void *data, int byte, size_t bytes);
    /* Fails if the array's memory is not where the array says. */
    graph_status (*check_location)(graph_context *context, const graph_array *array,
                                   const char *name);
    /* `misfit` is the first position that the target's type cannot hold, or NOWHERE. */
    graph_status (*convert)(scope *scratch, const graph_array *from, const graph_array *to,
                            int64_t *misfit);
} device_ops;

typedef struct store_ops {
    /* Each gives the first position at fault, or NOWHERE. The last needs valid offsets. */
    graph_status (*find_bad_index)(scope *scratch, const int32_t *indices, int64_t count,
                                   int64_t limit, int64_t *first);
    graph_status (*find_bad_value)(scope *scratch, const float *values, int64_t count,
                                   int64_t *first);
    graph_status (*find_bad_offset)(scope *scratch, const csr_view *matrix, int64_t *first);
    graph_status (*find_untidy_row)(scope *scratch, const csr_view *matrix, int64_t *first);

    graph_status (*survey_values)(scope *scratch, const csr_view *matrix, value_survey *survey);
    /* These two take square matrices. The count is of the rows where csr_has_loop. */
    graph_status (*is_symmetric)(scope *scratch, const csr_view *matrix, bool *symmetric);
    graph_status (*count_loops)(scope *scratch, const csr_view *matrix, int64_t *count);
    graph_status (*sum_rows)(graph_context *context, const csr_view *matrix, bool loops_twice,
                             int64_t *counts, double *sums);
    /* Writes each entry's row. */
    graph_status (*expand_rows)(graph_context *context, const csr_view *matrix, int32_t *rows);
    /* Sorts and merges. A sum beyond float32 comes out infinite. */
    graph_status (*assemble)(scope *scratch, scope *keep, const coo_view *entries, assembly how,
                             csr_view *out);
    /* Optional: transposes with the vendor's library, or leaves `out->offsets` NULL. */
    graph_status (*transpose)(scope *scratch, scope *keep, const csr_view *matrix, csr_view *out);
} store_ops;

/* A group's root is its smallest member. */
typedef struct partition_ops {
    /* The roots of the components along non-zero entries whose ends agree in both label arrays.
     * Either may be NULL, and labels are below the number of rows. If `symmetric`, the entries
     * below the diagonal are enough. */
    graph_status (*connect)(graph_context *context, const csr_view *graph, bool symmetric,
                            const int32_t *labels, const int32_t *other_labels, int32_t *roots);
    /* The roots of the groups of equal labels. */
    graph_status (*find_roots)(scope *scratch, const int64_t *labels, int64_t vertices,
                               int32_t *roots);
    /* Turns roots into the labels of a graph_partition, in place. */
    graph_status (*rank)(scope *scratch, int32_t *labels, int64_t vertices, int64_t *count);
    /* Closes the gaps in labels below `*count`, in place and keeping their order. */
    graph_status (*compact)(scope *scratch, int32_t *labels, int64_t vertices, int64_t *count);
    /* Adds each vertex's amount, or 1 if `amounts` is NULL, to the sum of its label. */
    graph_status (*tally)(graph_context *context, const int32_t *labels, const int64_t *amounts,
                          int64_t vertices, int64_t *sums);
    /* out[i] = table[keys[i]], or i if `table` is NULL. `out` may be `keys`. */
    graph_status (*look_up)(graph_context *context, const int32_t *table, const int32_t *keys,
                            int64_t count, int32_t *out);
    /* table[keys[i]] = values[i], where equal keys have equal values. */
    graph_status (*scatter)(graph_context *context, int32_t *table, const int32_t *keys,
                            int64_t count, const int32_t *values);
} partition_ops;

/* The steps of preparing a matrix, of searching, of turning lists into a graph, and of voting. */
typedef struct step_ops {
    /* How many items best share the work of one row. */
    int row_lanes;
    /* Adds 1 to the job's `occurrences` at each occurring_column. */
    graph_status (*count_occurrences)(graph_context *context, const prepare_job *job);
    /* The keys must be in `scratch`, and may move within it. */
    graph_status (*sort_keys)(scope *scratch, segmented_keys *list);
    /* Turns fewer than 2^31 lengths after offsets[0], which is 0, into offsets. With `total`
     * NULL, it does not wait for the device. */
    graph_status (*sum_lengths)(scope *scratch, int64_t *offsets, int64_t count, int64_t *total);
    /* Each applies the rule of its name to the items from 0, in any order. */
#define X(rule, job_type, work)                                                                    \
    graph_status (*(rule))(graph_context * context, const job_type *job, int64_t items);
    ALL_STEPS(X)
#undef X
} step_ops;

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
    graph_status (*sift_dense)(scope *scratch, const dense_stage *stage);
    /* These two multiply as the product sieve does, but work without has_product too. */
    graph_status (*sift_visits)(graph_context *context, const probe_stage *stage);
    graph_status (*find_nearest)(scope *scratch, const nearest_job *job);
    graph_status (*sift_sparse)(scope *scratch, const sparse_stage *stage);
    /* In each slot that has not overflowed, turns offers into keys and keeps the best `top`, in any
     * order. If there are that many, the worst of them is the new bound. */
    graph_status (*refine)(graph_context *context, const candidates *held);
    /* Groups the keys by list, sorts each list and fills the offsets. The arrays must be in
     * `scratch`, and may move within it. The owners are not kept. No list is longer than `longest`.
     */
    graph_status (*order)(scope *scratch, found_pairs *found, int64_t longest);
    graph_status (*fill_dense)(graph_context *context, const candidates *held, result_tile out);
    graph_status (*fill_sparse)(scope *scratch, const sparse_stage *stage, result_tile out);
} search_ops;

/* What a back end keeps between the passes over one level, such as who is awake. */
typedef struct sweep sweep;

typedef struct louvain_ops {
    /* The sum of level_entry_volume, and each row's part of it unless `graph->volumes` is NULL. */
    graph_status (*sum_volumes)(scope *scratch, const level *graph, int64_t *total);
    /* The sum of level_entry_volume inside communities. */
    graph_status (*sum_inside)(scope *scratch, const level *graph, const int32_t *labels,
                               int64_t *inside);
    /* The sum of the communities' squared_share of `whole`. */
    graph_status (*sum_squares)(scope *scratch, const clustering *state, int64_t whole,
                                int64_t *squares);
    /* Nobody is awake at first. Its passes are all cautious, or none is. */
    graph_status (*begin_sweep)(scope *scratch, const level *graph, const clustering *state,
                                bool cautious, sweep **out);
    /* Visiting a vertex puts it to sleep. `gain` is the sum of mover_gain. */
    graph_status (*run_pass)(sweep *moves, const pass *step, int64_t *gain);
    /* Fills the entries, offsets, indices and weights of `coarse`, whose other fields are set.
     * Entries inside a group are dropped, and a row is in any order. */
    graph_status (*contract)(scope *scratch, scope *keep, const level *fine, const int32_t *labels,
                             level *coarse);
    /* Lists a contracted level as store values: its entries, then a self-loop for each vertex. */
    graph_status (*list_entries)(scope *scratch, const level *coarse, const coo_view *out);
} louvain_ops;

static inline size_t level_weight_bytes(const level *coarse) {
    return coarse->kind == WEIGHTS_64 ? sizeof(int64_t) : sizeof(uint32_t);
}

/* Allocates the indices and weights of a contracted level. */
static inline graph_status level_new_entries(scope *keep, level *coarse) {
    TRY(NEW(keep, &coarse->indices, coarse->entries));
    return scope_new(keep, &coarse->weights, coarse->entries, level_weight_bytes(coarse));
}

typedef struct backend {
    const device_ops *device;
    const store_ops *store;
    const partition_ops *partition;
    const step_ops *steps;
    const search_ops *search;
    const louvain_ops *louvain;
    const struct algebra_ops *algebra; /* see algebra.h */
} backend;

/* What there is to know of GPUs and kernels. */
typedef struct gpu_inventory {
    graph_status (*count_devices)(graph_context *context, int32_t *count);
    graph_status (*describe_device)(graph_context *context, int32_t index, graph_device_info *info);
    int32_t (*count_kernels)(void);
    graph_status (*describe_kernel)(graph_context *context, int32_t index, graph_kernel_info *info);
    const char *(*launched_kernel)(const graph_context *context, int32_t index);
} gpu_inventory;

extern const backend cpu_backend;

/* In a build without CUDA, these find no device and say why. */
extern const backend cuda_backend;
extern const gpu_inventory cuda_inventory;

#endif
