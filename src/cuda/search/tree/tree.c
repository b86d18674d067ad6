/* Launches the kernels of the spatial tree. graph/search/tree/ops.h lists the operations. */
#include "cuda/primitives/primitives.h"
#include "cuda/runtime/launch.h"
#include "cuda/search/tree/kernels.h"
#include "graph/primitives/ops.h"
#include "graph/search/tree/ops.h"

enum {
    /* A warp takes up to this many consecutive queries, which find their leaves in its L1 cache. */
    MOST_RUN_QUERIES = 8,
    /* The runs are shorter if there would be fewer than this, which fill any GPU several times. */
    LEAST_RUNS = 1 << 15
};

static graph_status arrange(scope *scratch, const arrange_job *job) {
    graph_context *context = scratch->context;
    int64_t rows = job->points.rows;
    split_args args = {.job = *job};
    sort_buffers buffers = {.values = (uint32_t *)job->order};
    TRY(NEW(scratch, &buffers.keys, rows));
    TRY(NEW(scratch, &buffers.spare_keys, rows));
    TRY(NEW(scratch, &buffers.spare_values, rows));
    TRY(NEW(scratch, &args.splits, divide_up(rows, LEAF_ROWS)));
    TRY(context->backend->primitives->gather(context, NULL, NULL, rows, job->order));
    for (args.node_bits = bits_for(rows); args.node_bits > LEAF_BITS; args.node_bits--) {
        int64_t nodes = divide_up(rows, (int64_t)1 << args.node_bits);
        args.keys = buffers.keys;
        TRY(LAUNCH(context, &choose_splits_kernel, nodes, &args));
        TRY(LAUNCH(context, &key_splits_kernel, rows, &args));
        TRY(gpu_sort(scratch, &buffers, rows, (sort_order){.end_bit = 32 + bits_for(nodes)}));
        args.job.order = (int32_t *)buffers.values;
    }
    return args.job.order == job->order
               ? GRAPH_OK
               : context->backend->device->copy(context, job->order, args.job.order,
                                                (size_t)rows * sizeof *job->order);
}

static const kernel *walk_kernel(const walk_job *job) {
    static const kernel *const BY_NORM[] = {[NORM_EUCLIDEAN] = &walk_euclidean_kernel,
                                            [NORM_SQEUCLIDEAN] = &walk_sqeuclidean_kernel,
                                            [NORM_MANHATTAN] = &walk_manhattan_kernel,
                                            [NORM_CHEBYSHEV] = &walk_chebyshev_kernel,
                                            [NORM_ARC] = &walk_arc_kernel,
                                            [NORM_MINKOWSKI] = &walk_minkowski_kernel,
                                            [NORM_COSINE] = &walk_cosine_kernel};
    const spatial_tree *tree = &job->tree;
    if (tree->norm == NORM_EUCLIDEAN && !job->held.how.weights &&
        (tree->width == 2 || tree->width == 3)) {
        return tree->width == 2 ? &walk_plane_kernel : &walk_space_kernel;
    }
    return BY_NORM[tree->norm];
}

static graph_status walk(scope *scratch, const walk_job *job, int64_t items) {
    walk_args args = {*job, items, max64(1, min64(MOST_RUN_QUERIES, items / LEAST_RUNS))};
    return LAUNCH(scratch->context, walk_kernel(job), divide_up(items, args.run), &args);
}

/* The times are those of a whole H200. A warp merges each leaf into its sorted list, so a list
 * of over `most_top` keys would keep a kernel running for too long. */
static const tree_shape SHAPE = {.group_bits = WARP_GROUP_BITS,
                                 .batch_queries = 1 << 22,
                                 .batch_time = 1e8,
                                 .most_top = 4096,
                                 .parallel_queries = 512,
                                 .arranged_queries = 1 << 20,
                                 .level_time = 8e4,
                                 .split_time = 0.075,
                                 .leaf = {0.1, 0.18},
                                 .merge_time = 5e-4,
                                 .stage_time = 3e4,
                                 .packing = {0.1, 0.01},
                                 .product = {1.5e-4, 0},
                                 .direct = {5.5e-4, 8e-5},
                                 .exact = {0, 0.01},
                                 .candidate_time = 0.08};

TREE_STEPS(CUDA_STEP)

const tree_ops cuda_tree_ops = {
    .shape = &SHAPE, .arrange = arrange, .walk = walk, TREE_STEPS(STEP_ENTRY)};
