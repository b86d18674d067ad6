/* Orders the rows of a k-d tree on the CPU. Each node is split by quickselect, so a level takes
 * linear time. The upper levels are split one at a time, and then each thread finishes subtrees. */
#include "cpu/search/tree/ops.h"
#include "graph/primitives/host_sort.h"
#include "graph/primitives/ops.h"

enum {
    /* The rows of a subtree of this many levels stay in a core's cache. */
    CACHED_LEVELS = 7
};

/* Splits the node at `begin` whose halves have LEAF_ROWS x 2^level positions each. */
static void split_node(const arrange_job *given, uint64_t *keys, int64_t begin, int level) {
    const arrange_job job = *given;
    int64_t half = (int64_t)LEAF_ROWS << level;
    int64_t count = min64(2 * half, job.points.rows - begin);
    if (count <= half) {
        return;
    }
    int32_t *rows = job.order + begin;
    keys += begin;
    node_split split = choose_split(&job, rows, count, level);
    for (int64_t at = 0; at < count; at++) {
        keys[at] = (uint64_t)split_rank(&job, split, rows[at]) << 32 | (uint32_t)rows[at];
    }
    host_select(keys, count, half);
    for (int64_t at = 0; at < count; at++) {
        rows[at] = listed_row(keys[at]);
    }
}

/* Splits the node at `begin` of level `top`, and its descendants down to level `bottom`. */
static void split_levels(const arrange_job *job, uint64_t *keys, int64_t begin, int top,
                         int bottom) {
    int64_t end = min64(job->points.rows, begin + ((int64_t)LEAF_ROWS << (top + 1)));
    for (int level = top; level >= bottom; level--) {
        for (int64_t node = begin; node < end; node += (int64_t)LEAF_ROWS << (level + 1)) {
            split_node(job, keys, node, level);
        }
    }
}

static graph_status arrange(scope *scratch, const arrange_job *job) {
    graph_context *context = scratch->context;
    int64_t rows = job->points.rows;
    uint64_t *keys = NULL;
    TRY(NEW(scratch, &keys, rows));
    TRY(cpu_backend.primitives->gather(context, NULL, NULL, rows, job->order));
    for (int top = bits_for(divide_up(rows, LEAF_ROWS)) - 1; top >= 0;) {
        int bottom = top < CACHED_LEVELS ? 0 : top;
        int64_t size = (int64_t)LEAF_ROWS << (top + 1);
#pragma omp parallel for num_threads(context_threads(context, rows)) schedule(dynamic)
        for (int64_t begin = 0; begin < rows; begin += size) {
            if (!context_cancelled(context)) {
                split_levels(job, keys, begin, top, bottom);
            }
        }
        TRY(context_poll(context));
        top = bottom - 1;
    }
    return GRAPH_OK;
}

/* The times are those of one core with AVX2. */
static const tree_shape SHAPE = {.group_bits = CPU_GROUP_BITS,
                                 .batch_queries = 1 << 17,
                                 .batch_time = 1e9,
                                 .most_top = INT64_MAX,
                                 .parallel_queries = 1,
                                 .arranged_queries = 1 << 12,
                                 .level_time = 0,
                                 .split_time = 8,
                                 .leaf = {200, 14},
                                 .key_time = 60,
                                 .merge_time = 0,
                                 .stage_time = 2000,
                                 .packing = {20, 8},
                                 .product = {0.7, 0.03},
                                 .direct = {0.23, 0.06},
                                 .exact = {0, 25},
                                 .candidate_time = 50};

TREE_STEPS(CPU_STEP)

const tree_ops cpu_tree_ops = {
    .shape = &SHAPE, .arrange = arrange, .walk = cpu_walk_tree, TREE_STEPS(STEP_ENTRY)};
