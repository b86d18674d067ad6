/* The kernels that build a k-d tree. A level is split by one radix sort of all rows, whose keys
 * hold a row's node above its rank in the node's widest column. */
#include "cuda/runtime/grid.cuh"
#include "cuda/search/tree/kernels.h"

KERNEL(choose_splits, split_args) {
    int64_t rows = args.job.points.rows;
    int64_t size = (int64_t)1 << args.node_bits;
    FOR_EACH_ITEM(node, divide_up(rows, size)) {
        args.splits[node] = choose_split(&args.job, args.job.order + node * size,
                                         min64(size, rows - node * size), args.node_bits);
    }
}

KERNEL(key_splits, split_args) {
    FOR_EACH_ITEM(position, args.job.points.rows) {
        int64_t node = position >> args.node_bits;
        args.keys[position] = (uint64_t)node << 32 |
                              split_rank(&args.job, args.splits[node], args.job.order[position]);
    }
}

TREE_STEPS(STEP_KERNEL)
