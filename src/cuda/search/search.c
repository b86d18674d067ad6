/* Launches the search's kernels. graph/search/ops.h says what each operation does. */
#include "cuda/primitives/primitives.h"
#include "cuda/search/ivf/kernels.h"
#include "cuda/search/pairwise/kernels.h"
#include "cuda/search/product.h"
#include "cuda/search/sets/kernels.h"
#include "cuda/search/tree/kernels.h"
#include "graph/search/ops.h"
#include "graph/search/thresholds.h"

/* Counts the warps in the largest grid with which a kernel is launched. */
static graph_status count_warps(graph_context *context, const kernel *subject, int64_t *warps) {
    launch_plan plan;
    TRY(launch_prepare(context, subject, &plan));
    *warps =
        plan_grid(subject, &plan, &context->gpu->limits, INT32_MAX) * plan.block / WARP_THREADS;
    return GRAPH_OK;
}

/* Each limit on terms is about a quarter of a second's work for each multiprocessor of an H100. */
static graph_status shape(graph_context *context, search_shape *out) {
    launch_plan filter;
    launch_plan fill;
    launch_plan fill_float64;
    TRY(launch_prepare(context, &filter_sparse_kernel, &filter));
    TRY(launch_prepare(context, &fill_sparse_kernel, &fill));
    TRY(launch_prepare(context, &fill_sparse_float64_kernel, &fill_float64));
    int64_t block = min64(filter.block, min64(fill.block, fill_float64.block));
    double multiprocessors = context->gpu->limits.multiprocessors;
    double float32_work = multiprocessors * plan_launch_share(&context->gpu->speed, false);
    double float64_work = multiprocessors * plan_launch_share(&context->gpu->speed, true);
    *out = (search_shape){.batch_queries = 1 << 17,
                          .growth = 4,
                          .tile_rows = THREAD_ACCUMULATORS * block,
                          .support_rows = GPU_SUPPORT_ROWS,
                          .bounded_top = block * 3 / 4,
                          .mirror_terms = 2e10 * multiprocessors,
                          .product_terms = 4e11 * float32_work,
                          .direct_terms = 1e10 * float32_work,
                          .exact_terms = 2e9 * float64_work,
                          .product_rounding = 0x1p-11};
    return GRAPH_OK;
}

/* Exact kernels have a separate form for float64 rows, so that float32 needs fewer registers. */
#define PAIR_KERNEL_FOR(held, name) (holds_float64(held) ? &name##_float64_kernel : &name##_kernel)

static bool has_product(void) {
    return true;
}

static graph_status filter_visits(graph_context *context, const probe_stage *stage) {
    static const kernel *const KERNELS[] = BY_WIDTH(filter_visits);
    return LAUNCH(context, KERNELS[width_class(&stage->dense.rows)], stage->most_visits, stage);
}

static graph_status filter_dense(scope *scratch, const dense_stage *stage) {
    static const kernel *const DIRECT[] = {[FILTER_SQUARE] = &filter_square_kernel,
                                           [FILTER_WEIGHTED_SQUARE] =
                                               &filter_weighted_square_kernel,
                                           [FILTER_ABSOLUTE] = &filter_absolute_kernel,
                                           [FILTER_LARGEST] = &filter_largest_kernel,
                                           [FILTER_CANBERRA] = &filter_canberra_kernel,
                                           [FILTER_ENTROPY] = &filter_entropy_kernel,
                                           [FILTER_CUBE] = &filter_cube_kernel,
                                           [FILTER_FOURTH] = &filter_fourth_kernel,
                                           [FILTER_POWER] = &filter_power_kernel,
                                           [FILTER_BRAY] = &filter_bray_kernel,
                                           [FILTER_TANIMOTO] = &filter_tanimoto_kernel,
                                           [FILTER_UNEQUAL] = &filter_unequal_kernel};
    graph_context *context = scratch->context;
    int64_t buffers = stage->held.buffers;
    int64_t rows = stage->end - stage->begin;
    switch (stage->kind) {
    case FILTER_PRODUCT:
        return cuda_filter_product(context, stage);
    case FILTER_EXACT:
        return LAUNCH(context, PAIR_KERNEL_FOR(&stage->held, filter_exact),
                      buffers * divide_up(rows, WARP_THREADS), stage);
    default:
        return LAUNCH(context, DIRECT[stage->kind],
                      divide_up(buffers, DIRECT_QUERIES) * divide_up(rows, PANEL_ROWS), stage);
    }
}

static int64_t count_tiles(const sparse_stage *stage) {
    return stage->held.buffers * (stage->end - stage->begin);
}

/* Makes the light visits first, and then those that were deferred. */
static graph_status filter_lightly(scope *scratch, const sparse_stage *whole,
                                   int64_t most_postings) {
    enum {
        /* The list of deferred visits has room for this many, or for these tiles of each query. */
        LEAST_VISITS = 1 << 14,
        LEAST_TILES = 8
    };
    graph_context *context = scratch->context;
    int64_t step = max64(LEAST_TILES, LEAST_VISITS / whole->held.buffers);
    light_visits_args args = {*whole, most_postings};
    sparse_stage *stage = &args.stage;
    TRY(NEW(scratch, &stage->deferred, 1 + min64(count_tiles(whole), step * whole->held.buffers)));
    for (; stage->begin < whole->end; stage->begin = stage->end) {
        stage->end = min64(whole->end, stage->begin + step);
        TRY(context->backend->device->fill(context, stage->deferred, 0, sizeof *stage->deferred));
        TRY(LAUNCH(context, &filter_light_visits_kernel, count_tiles(stage), &args));
        TRY(LAUNCH(context, &filter_sparse_kernel, count_tiles(stage), stage));
    }
    scope_free(scratch, stage->deferred);
    return GRAPH_OK;
}

static graph_status filter_sparse(scope *scratch, const sparse_stage *stage) {
    graph_context *context = scratch->context;
    const listing *wanted = &stage->held.wanted;
    launch_plan light;
    TRY(launch_prepare(context, &filter_light_visits_kernel, &light));
    int64_t most = stage->index.tile_rows * THRESHOLD(context, postings_light_percent) / 100;
    bool has_bound = stage->begin > 0 || wanted->bounded || key_score(wanted->bound) < INFINITY;
    /* A light visit emits from its whole tile. */
    bool is_part = stage->begin == 0 && (stage->first_emitted > 0 || stage->end_emitted > 0);
    if (most > 0 && has_bound && !is_part && stage->index.heavy_lengths &&
        stage->index.tile_rows <= (int64_t)LIGHT_THREAD_ROWS * light.block) {
        return filter_lightly(scratch, stage, most);
    }
    return LAUNCH(context, &filter_sparse_kernel, count_tiles(stage), stage);
}

static graph_status search_by_support(scope *scratch, const support_stage *stage) {
    return LAUNCH(scratch->context, &search_by_support_kernel, stage->held.buffers, stage);
}

static graph_status refine(graph_context *context, const candidates *held) {
    int64_t warps = 0;
    const kernel *evaluate = PAIR_KERNEL_FOR(held, evaluate);
    TRY(count_warps(context, evaluate, &warps));
    evaluate_args args = {
        *held, min64(divide_up(warps, held->buffers), divide_up(held->capacity, WARP_THREADS))};
    TRY(LAUNCH(context, evaluate, held->buffers * args.slices, &args));
    return LAUNCH(context, &keep_best_kernel, held->buffers, held);
}

/* Radix-sorts by key and then, stably, by list. If all lists are short, rank_keys sorts each one
 * instead, which saves the passes over the 64 bits of the keys. */
static graph_status order(scope *scratch, result_pairs *results, int64_t longest) {
    graph_context *context = scratch->context;
    sort_buffers buffers = {.keys = results->keys, .values = results->owners};
    TRY(NEW(scratch, &buffers.spare_keys, results->count));
    TRY(NEW(scratch, &buffers.spare_values, results->count));
    bool counted = longest <= MOST_COUNTED_KEYS;
    TRY(gpu_sort(scratch, &buffers, results->count, (sort_order){.end_bit = counted ? 0 : 64}));
    TRY(gpu_sort(scratch, &buffers, results->count,
                 (sort_order){.by_values = true, .end_bit = bits_for(results->lists)}));
    results->keys = buffers.keys;
    results->owners = buffers.values;
    TRY(LAUNCH(context, &find_lists_kernel, results->lists + 1, results));
    if (counted) {
        TRY(LAUNCH(context, &rank_keys_kernel, results->count,
                   (&(rank_keys_args){*results, buffers.spare_keys})));
        results->keys = buffers.spare_keys;
    }
    scope_free(scratch, counted ? buffers.keys : buffers.spare_keys);
    scope_free(scratch, buffers.spare_values);
    return GRAPH_OK;
}

static graph_status fill_dense(graph_context *context, const candidates *held, result_tile out) {
    return LAUNCH(context, PAIR_KERNEL_FOR(held, fill_dense),
                  held->buffers * divide_up(held->rows.rows, WARP_THREADS),
                  (&(fill_dense_args){*held, out}));
}

static graph_status fill_sparse(scope *scratch, const sparse_stage *stage, result_tile out) {
    return LAUNCH(scratch->context, PAIR_KERNEL_FOR(&stage->held, fill_sparse), count_tiles(stage),
                  (&(fill_sparse_args){*stage, out}));
}

SEARCH_STEPS(CUDA_STEP)
SEARCH_REDUCTIONS(CUDA_REDUCTION)

extern const struct tree_ops cuda_tree_ops;

const search_ops cuda_search_ops = {.shape = shape,
                                    .has_product = has_product,
                                    .pack_product = cuda_pack_product,
                                    .filter_mirrored = cuda_filter_mirrored,
                                    .filter_dense = filter_dense,
                                    .filter_visits = filter_visits,
                                    .ivf = &cuda_ivf_ops,
                                    .filter_sparse = filter_sparse,
                                    .search_by_support = search_by_support,
                                    .tree = &cuda_tree_ops,
                                    .refine = refine,
                                    .order = order,
                                    .fill_dense = fill_dense,
                                    .pairwise = &cuda_pairwise_ops,
                                    .sets = &cuda_sets_ops,
                                    .fill_sparse = fill_sparse,
                                    SEARCH_REDUCTIONS(STEP_ENTRY) SEARCH_STEPS(STEP_ENTRY)};

/* clang-format off */
const kernel *const search_kernels[] = {
    PAIRWISE_KERNEL_ENTRIES
    SEARCH_KERNELS(KERNEL_ENTRY) SEARCH_STEPS(STEP_KERNEL_ENTRY)
    SEARCH_REDUCTIONS(STEP_KERNEL_ENTRY)
    SETS_KERNELS(KERNEL_ENTRY) SETS_RULES(STEP_KERNEL_ENTRY)
    TREE_KERNELS(KERNEL_ENTRY) TREE_STEPS(STEP_KERNEL_ENTRY)
    IVF_KERNELS(KERNEL_ENTRY) IVF_STEPS(STEP_KERNEL_ENTRY)
    NULL};
/* clang-format on */
