/* Shortest paths from one source, by near-far delta-stepping (Meyer and Sanders, 2003; Davidson,
 * Baxter, Garland and Owens, 2014).
 *
 * The vertices whose distance is below a limit are relaxed until nothing changes, while farther
 * ones wait. The limit then rises by a bucket's width. Rounded addition is monotone, so any order
 * of relaxing ends with the bits of Dijkstra's algorithm, and the width affects only the time,
 * which is nearly linear in practice. A breadth-first search over the edges that lie on shortest
 * paths then chooses the parents, so that lengths of 0 make no cycle. */
#include "graph/runtime/array_transfer.h"
#include "graph/traversal/breadth_first.h"
#include "graph/traversal/ops.h"
#include "graph/traversal/thresholds.h"

#include <graph/paths.h>

#include <float.h>
#include <math.h>

enum {
    MAX_SAMPLED_LENGTHS = 4096
};

/* The typical length is the geometric mean, which a few enormous lengths do not sway. */
static graph_status choose_width(graph_context *context, const csr_view *graph, double *width) {
    lengths_sample sample = {graph->doubles, divide_up(graph->entries, MAX_SAMPLED_LENGTHS) | 1};
    tally found;
    TRY(context->backend->traversal->sample_length(
        context, &sample, divide_up(graph->entries, sample.stride), &found));
    int64_t high_bits = found.sums[SUM_OF_HIGH_BITS] / max64(1, found.sums[SAMPLED_LENGTHS]);
    double typical = double_from_bits((uint64_t)high_bits << 32);
    double degree = fmax(2, (double)graph->entries / (double)graph->rows);
    int64_t scale =
        context->gpu ? THRESHOLD(context, bucket_width_gpu) : THRESHOLD(context, bucket_width_cpu);
    *width = fmax(DBL_MIN, typical * (double)scale / (degree * degree));
    return GRAPH_OK;
}

/* The limit of a bucket that begins at `first`. It is always beyond it. */
static int64_t limit_after(int64_t first, double width) {
    return max64(first + 1, (int64_t)double_bits(double_from_bits((uint64_t)first) + width));
}

static graph_status report_progress(graph_context *context, const frontier *front,
                                    const char *step) {
    double done = (double)front->edges_visited / (double)front->graph.entries;
    return context_progress(context, step, fmin(done, 1));
}

/* Activates the vertices of the next bucket that is not empty, if there is one. */
static graph_status next_bucket(graph_context *context, paths_job *job, frontier *front,
                                double width) {
    job->settled = job->limit;
    for (int64_t first = job->settled; front->size.vertices == 0 && front->waiting_count > 0;
         first = front->least_priority) {
        job->limit = limit_after(first, width);
        TRY(context->backend->traversal->fill_bucket(context, job, front));
    }
    return GRAPH_OK;
}

static graph_status find_distances(scope *scratch, const csr_view *graph, paths_job job) {
    graph_context *context = scratch->context;
    const traversal_ops *ops = context->backend->traversal;
    double least_width = 0;
    TRY(choose_width(context, graph, &least_width));
    double width = least_width;
    job.limit = limit_after(0, width);
    TRY(NEW(scratch, &job.last_rounds, graph->rows));
    frontier front;
    TRY(frontier_open(scratch, graph, true, &front));
    TRY(ops->start_paths(context, &job, &front));
    while (front.size.vertices > 0) {
        int64_t visited_before = front.edges_visited;
        while (front.size.vertices > 0) {
            TRY(report_progress(context, &front, "distances"));
            TRY(ops->relax_edge(context, &job, &front,
                                frontier_limits(context, &front, NOWHERE, NOWHERE)));
        }
        /* Each bucket scans the waiting list, so buckets grow while that is most of their work. */
        bool is_narrow = front.edges_visited - visited_before < front.waiting_count / 4;
        width = is_narrow ? 2 * width : fmax(least_width, width / 2);
        TRY(next_bucket(context, &job, &front, width));
    }
    return GRAPH_OK;
}

static graph_status choose_parents(scope *scratch, const csr_view *graph, paths_job job,
                                   const tree_job *tree) {
    graph_context *context = scratch->context;
    const traversal_ops *ops = context->backend->traversal;
    job.links = tree->links;
    frontier front;
    TRY(frontier_open(scratch, graph, false, &front));
    TRY(ops->start_search(context, tree, &front));
    while (front.size.vertices > 0) {
        TRY(report_progress(context, &front, "parents"));
        TRY(ops->push_tight_level(context, &job, &front,
                                  frontier_limits(context, &front, NOWHERE, NOWHERE)));
    }
    return context_progress(context, "parents", 1);
}

static graph_status search(graph_context *context, const graph_network *network,
                           const tree_job *tree, int64_t *distances, bool wants_tree) {
    const csr_view *graph = &network->out;
    if (!graph->doubles) {
        TRY(breadth_first_search(context, graph, &network->in, tree, NOWHERE, NULL));
        return context->backend->traversal->hops_to_distance(
            context, &(distances_job){tree->links, distances}, graph->rows);
    }
    paths_job job = {.lengths = graph->doubles, .source = tree->source};
    job.distances = distances;
    scope scratch = scope_open(context);
    TRY(scope_finish(&scratch, find_distances(&scratch, graph, job)));
    if (!wants_tree) {
        return context_progress(context, "distances", 1);
    }
    scratch = scope_open(context);
    return scope_finish(&scratch, choose_parents(&scratch, graph, job, tree));
}

static graph_status shortest_paths(call *frame, const graph_network *network, int64_t source,
                                   const graph_array *distances, const graph_array *parents,
                                   int64_t *reached) {
    graph_context *context = frame->context;
    tree_job tree;
    TRY(tree_open(&frame->scratch, network, source, NULL, parents, &tree));
    if (network->weighting == GRAPH_STRENGTHS) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "the network's weights are strengths; for shortest paths, make it with lengths "
                    "or without weights");
    }
    int64_t *bits = NULL;
    TRY(array_output(&frame->scratch, distances, tree.vertices, GRAPH_FLOAT64, "distances", &bits));
    TRY(search(context, network, &tree, bits, parents != NULL));
    if (parents) {
        TRY(tree_deliver(context, &tree, NULL, parents, NULL));
    }
    if (reached) {
        tally found;
        TRY(context->backend->traversal->count_finite(context, &(distances_job){.distances = bits},
                                                      tree.vertices, &found));
        *reached = found.sums[0];
    }
    return array_deliver(context, bits, GRAPH_FLOAT64, distances, "distances");
}

graph_status graph_shortest_paths(graph_context *context, const graph_network *network,
                                  int64_t source, const graph_array *distances,
                                  const graph_array *parents, int64_t *reached) {
    call frame;
    TRY(call_begin(context, &frame));
    return call_end(&frame, shortest_paths(&frame, network, source, distances, parents, reached));
}
