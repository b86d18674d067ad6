/* Labels on the GPU: components by lock-free union-find, sums by label, and renumbering. */
#include "cuda/partition_kernels.h"

#include "cuda/grid.cuh"

KERNEL(look_up, look_up_args) {
    FOR_EACH_ITEM(at, args.count) {
        args.out[at] = args.table ? args.table[args.keys[at]] : (int32_t)at;
    }
}

KERNEL(scatter, scatter_args) {
    FOR_EACH_ITEM(at, args.count) {
        args.table[args.keys[at]] = args.values[at];
    }
}

/* A parent is always smaller than its child, so any ancestor is a valid parent, and threads may
 * shorten paths while others walk them. */
DEVICE int32_t find_root(volatile int32_t *parents, int32_t vertex) {
    for (;;) {
        int32_t parent = parents[vertex];
        int32_t above = parents[parent];
        if (above == parent) {
            return parent;
        }
        parents[vertex] = above;
        vertex = above;
    }
}

DEVICE void unite(int32_t *parents, int32_t a, int32_t b) {
    for (;;) {
        a = find_root(parents, a);
        b = find_root(parents, b);
        if (a == b || atomicCAS(&parents[max(a, b)], max(a, b), min(a, b)) == max(a, b)) {
            return;
        }
    }
}

KERNEL(link_entries, connect_args) {
    const csr_view &graph = args.graph;
    const volatile int32_t *parents = args.parents;
    for_each_entry(graph.offsets, graph.rows, graph.entries,
                   [&](int32_t row, int64_t entry, bool valid) {
                       int32_t col = valid ? graph.indices[entry] : row;
                       if ((args.symmetric ? col < row : col != row) &&
                           entry_connects(&graph, row, entry, args.labels, args.other_labels) &&
                           parents[row] != parents[col]) {
                           unite(args.parents, row, col);
                       }
                   });
}

/* Only a vertex's own thread writes its parent here, so the last write is the root. */
KERNEL(flatten_trees, connect_args) {
    volatile int32_t *parents = args.parents;
    FOR_EACH_ITEM(vertex, args.graph.rows) {
        for (int32_t parent = parents[vertex], above; (above = parents[parent]) != parent;) {
            parents[vertex] = parent = above;
        }
    }
}

/* Atomics on a few large groups would queue up. So each block keeps sums for the first labels that
 * it meets, among which the large groups are sure to be. */
KERNEL(tally, tally_args) {
    constexpr int CACHE_BITS = 9;
    constexpr int32_t FREE = -1;
    __shared__ int32_t cached_labels[1 << CACHE_BITS];
    __shared__ int64_t cached_sums[1 << CACHE_BITS];
    for (int slot = threadIdx.x; slot < 1 << CACHE_BITS; slot += blockDim.x) {
        cached_labels[slot] = FREE;
        cached_sums[slot] = 0;
    }
    __syncthreads();
    FOR_EACH_ITEM(vertex, args.vertices) {
        int32_t label = args.labels[vertex];
        int64_t amount = args.amounts ? args.amounts[vertex] : 1;
        uint32_t slot = (uint32_t)label * 0x9e3779b1U >> (32 - CACHE_BITS);
        int32_t holder = atomicCAS(&cached_labels[slot], FREE, label);
        if (holder == FREE || holder == label) {
            uint32_t *halves = (uint32_t *)&cached_sums[slot];
            atomic_add_halves(&halves[0], &halves[1], amount);
        } else {
            shared_add(&args.sums[label], amount);
        }
    }
    __syncthreads();
    for (int slot = threadIdx.x; slot < 1 << CACHE_BITS; slot += blockDim.x) {
        if (cached_labels[slot] != FREE) {
            shared_add(&args.sums[cached_labels[slot]], cached_sums[slot]);
        }
    }
}

KERNEL(list_roots, rank_args) {
    FOR_EACH_ITEM_IN_STEP(root, args.vertices) {
        int64_t size = root < args.vertices ? args.sizes[root] : 0;
        unsigned roots = __ballot_sync(ALL_LANES, size > 0);
        int64_t first = lane() == 0 && roots ? shared_add(args.count, __popc(roots)) : 0;
        first = __shfl_sync(ALL_LANES, first, 0);
        if (size > 0) {
            args.keys[first + count_lanes_below(roots)] =
                entry_key(args.root_bits, (int32_t)(args.vertices - size), (int32_t)root);
        }
    }
}

KERNEL(rank_roots, rank_args) {
    FOR_EACH_ITEM(rank, *args.count) {
        args.ranks[key_col(args.root_bits, args.keys[rank])] = (int32_t)rank;
    }
}

KERNEL(pair_labels, roots_args) {
    FOR_EACH_ITEM(vertex, args.vertices) {
        args.keys[vertex] = (uint64_t)args.labels[vertex];
        args.members[vertex] = (uint32_t)vertex;
    }
}

KERNEL(first_of_runs, roots_args) {
    FOR_EACH_ITEM(at, args.vertices) {
        int64_t first = lower_bound(args.keys, at, args.keys[at]);
        args.roots[args.members[at]] = (int32_t)args.members[first];
    }
}

KERNEL(mark_labels, compact_args) {
    FOR_EACH_ITEM(vertex, args.vertices) {
        args.numbers[args.labels[vertex] + 1] = 1;
    }
}

KERNEL(renumber_labels, compact_args) {
    FOR_EACH_ITEM(vertex, args.vertices) {
        args.labels[vertex] = (int32_t)args.numbers[args.labels[vertex]];
    }
}
