/* The kernels for components and labels. The union-find is that of graph/primitives/union_find.h,
 * with one thread for each entry. Where it pays, a few entries of each row are linked first (see
 * rules/sampling.h). */
#include "cuda/components/kernels.h"
#include "cuda/sparse/csr_entries.cuh"

/* A parent is never larger than its child, so threads may halve paths while others walk them. Any
 * parent that a vertex has had is in its tree, so parents are read through the L1 cache, where the
 * root of a large tree is not contended for. The result may then no longer be a root. */
DEVICE int32_t find_root(int32_t *parents, int32_t vertex) {
    for (;;) {
        int32_t parent = __ldca(&parents[vertex]);
        int32_t above = __ldca(&parents[parent]);
        if (above == parent) {
            return parent;
        }
        parents[vertex] = above;
        vertex = above;
    }
}

/* If the larger of the two was no root, the compare-and-swap gives its true parent. */
DEVICE void unite(int32_t *parents, int32_t a, int32_t b) {
    for (;;) {
        a = find_root(parents, a);
        b = find_root(parents, b);
        int32_t high = max(a, b);
        int32_t low = min(a, b);
        int32_t parent = high == low ? high : atomicCAS(&parents[high], high, low);
        if (parent == high) {
            return;
        }
        a = parent;
        b = low;
    }
}

/* Joins a row to its first few neighbours that have the same label. A thread gives up on a long
 * row, since it would hold up its warp. */
KERNEL(link_samples, connect_args) {
    constexpr int MOST_TRIED = 32;
    const csr_view &graph = args.graph;
    FOR_EACH_ITEM(row, graph.rows) {
        int64_t entry = graph.offsets[row];
        int64_t end = min64(graph.offsets[row + 1], entry + MOST_TRIED);
        for (int sample = 0; sample < SAMPLED_EDGES; sample++, entry++) {
            while (entry < end && !entry_connects(&graph, row, entry, args.labels, NULL)) {
                entry++;
            }
            if (entry < end) {
                unite(args.parents, (int32_t)row, graph.indices[entry]);
            }
        }
    }
}

/* Reading first keeps the threads from contending for the place of a large community. */
KERNEL(choose_skipped, connect_args) {
    FOR_EACH_ITEM(row, args.graph.rows) {
        if (args.skipped[args.labels[row]] != args.parents[row]) {
            args.skipped[args.labels[row]] = args.parents[row];
        }
    }
}

KERNEL(link_entries, connect_args) {
    const csr_view &graph = args.graph;
    const int32_t *parents = args.parents;
    for_each_entry(
        graph.offsets, graph.rows, graph.entries, [&](int32_t row, int64_t entry, bool valid) {
            if (!valid || (args.skipped && parents[row] == args.skipped[args.labels[row]])) {
                return;
            }
            int32_t col = graph.indices[entry];
            if ((args.symmetric ? col < row : col != row) &&
                entry_connects(&graph, row, entry, args.labels, args.other_labels) &&
                parents[row] != parents[col]) {
                unite(args.parents, row, col);
            }
        });
}

/* Only a vertex's own thread writes its parent here, so the last write is the root. */
KERNEL(flatten_trees, connect_args) {
    int32_t *parents = args.parents;
    FOR_EACH_ITEM(vertex, args.graph.rows) {
        for (int32_t parent = parents[vertex], above;
             (above = __ldca(&parents[parent])) != parent;) {
            parents[vertex] = parent = above;
        }
    }
}

/* Appends a sort key for each group that has members, with one atomic for each warp. */
KERNEL(list_roots, rank_args) {
    FOR_EACH_ITEM_IN_LOCKSTEP(root, args.vertices) {
        int64_t size = root < args.vertices ? args.sizes[root] : 0;
        unsigned roots = __ballot_sync(ALL_LANES, size > 0);
        int64_t first = lane() == 0 && roots ? atomic_add64(args.count, __popc(roots)) : 0;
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

/* After a stable sort by label, the first vertex of each run is the smallest of its group. */
KERNEL(first_of_runs, roots_args) {
    FOR_EACH_ITEM(at, args.vertices) {
        int64_t first = lower_bound(args.keys, at, args.keys[at]);
        args.roots[args.members[at]] = (int32_t)args.members[first];
    }
}

/* Stores to a frequent label would contend, so a mark is read first. */
KERNEL(mark_labels, compact_args) {
    FOR_EACH_ITEM(vertex, args.vertices) {
        int64_t *mark = &args.numbers[args.labels[vertex] + 1];
        if (*mark == 0) {
            *mark = 1;
        }
    }
}

KERNEL(renumber_labels, compact_args) {
    FOR_EACH_ITEM(vertex, args.vertices) {
        args.labels[vertex] = (int32_t)args.numbers[args.labels[vertex]];
    }
}
