/* Launches the kernels that write a frontier, and brings the host's record of it up to date. */
#include "cuda/sparse/ops.h"

/* An edge map gets a thread for this many of the graph's entries, up to all that are resident. The
 * fewer blocks a small graph has, the sooner they meet at the end of each round. */
enum {
    ENTRIES_PER_THREAD = 8
};

static graph_status run_kernel(launch_function *launcher, graph_context *context,
                               const kernel *subject, int64_t items, frontier_args *args,
                               size_t bytes, const frontier *front, frontier_counters *found) {
    args->front = *front;
    return launch_counting(launcher, context, subject, items, args, bytes, &args->counters, found,
                           sizeof *found);
}

graph_status cuda_frontier_round(graph_context *context, const kernel *subject, int64_t items,
                                 frontier_args *args, size_t bytes, frontier *front) {
    frontier_counters found;
    TRY(run_kernel(launch, context, subject, items, args, bytes, front, &found));
    frontier_end_round(front, found.sizes[0]);
    return GRAPH_OK;
}

graph_status cuda_vertex_map(graph_context *context, const kernel *subject, frontier_args *args,
                             size_t bytes, frontier *front) {
    frontier_counters found;
    TRY(run_kernel(launch, context, subject, front->waiting_count, args, bytes, front, &found));
    frontier_end_vertex_map(front, found.sizes[0], found.waiting_count,
                            NOWHERE - found.most_urgency);
    return GRAPH_OK;
}

graph_status cuda_edge_map(graph_context *context, const kernel *subject, frontier_args *args,
                           size_t bytes, frontier *front) {
    frontier_counters found;
    TRY(run_kernel(launch_cooperative, context, subject,
                   front->graph.entries / ENTRIES_PER_THREAD + 1, args, bytes, front, &found));
    frontier_size size = found.sizes[(found.rounds - 1) % ROTATING_SIZES];
    if (found.rounds % 2 == 1) {
        frontier_swap(front, size);
    }
    front->size = size;
    front->round += found.rounds;
    front->edges_visited = found.edges_visited;
    front->waiting_count += found.waiting_count;
    return GRAPH_OK;
}
