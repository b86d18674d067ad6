/* Sums over the entries of a level on the GPU. */
#include "cuda/community/kernels.h"

#include "cuda/sparse/csr_entries.cuh"

KERNEL(sum_volumes, level_sum_args) {
    const level &graph = args.graph;
    int64_t total = 0;
    for_each_entry(graph.offsets, graph.vertices, graph.entries,
                   [&](int32_t row, int64_t entry, bool valid) {
                       int64_t volume = valid ? level_entry_volume(&graph, row, entry) : 0;
                       total += volume;
                       if (graph.volumes) {
                           add_by_row(graph.volumes, row, volume);
                       }
                   });
    publish_sum(args.sum, total);
}

/* sum_volumes for WEIGHTS_UNIT. Only a finest level has those, so the rows are sorted. */
KERNEL(sum_degrees, level_sum_args) {
    const level &graph = args.graph;
    int64_t total = 0;
    FOR_EACH_ITEM(row, graph.vertices) {
        const int32_t *neighbours = graph.indices + graph.offsets[row];
        int64_t length = graph.offsets[row + 1] - graph.offsets[row];
        int64_t loop = lower_bound(neighbours, length, (int32_t)row);
        int64_t volume = length + (loop < length && neighbours[loop] == row);
        total += volume;
        if (graph.volumes) {
            graph.volumes[row] = volume;
        }
    }
    publish_sum(args.sum, total);
}

/* An edge is read only at its higher end, and counted twice. */
KERNEL(sum_inside, level_sum_args) {
    const level &graph = args.graph;
    const int32_t *labels = args.labels;
    int64_t inside = 0;
    for_each_entry(graph.offsets, graph.vertices, graph.entries,
                   [&](int32_t row, int64_t entry, bool valid) {
                       if (valid && graph.indices[entry] <= row &&
                           labels[graph.indices[entry]] == labels[row]) {
                           inside += 2 * level_weight(&graph, entry);
                       }
                   });
    publish_sum(args.sum, inside);
}

KERNEL(sum_squares, level_sum_args) {
    int64_t squares = 0;
    FOR_EACH_ITEM(label, args.graph.vertices) {
        squares += squared_share(args.graph.volumes[label], args.graph.total);
    }
    publish_sum(args.sum, squares);
}

KERNEL(list_edges, level_list_args) {
    const level &graph = args.graph;
    for_each_entry(graph.offsets, graph.vertices, graph.entries,
                   [&](int32_t row, int64_t entry, bool valid) {
                       int64_t weight = valid ? level_weight(&graph, entry) : 0;
                       if (valid) {
                           coo_set(&args.out, entry, row, graph.indices[entry],
                                   weight_to_value(&graph, weight));
                       }
                       add_by_row(args.outside, row, weight);
                   });
}

KERNEL(list_loops, level_list_args) {
    const level &graph = args.graph;
    FOR_EACH_ITEM(row, graph.vertices) {
        int64_t inside = graph.volumes[row] - args.outside[row];
        coo_set(&args.out, graph.entries + row, row, row, weight_to_value(&graph, inside / 2));
    }
}
