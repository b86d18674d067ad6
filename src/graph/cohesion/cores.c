/* Core numbers, by peeling in parallel (Kabir and Madduri, 2017).
 *
 * For each k in turn, the vertices of degree k are removed, and then those whose degree falls to k,
 * until every degree is above k. The vertices that were removed have the core number k. Each edge
 * is visited once, and a vertex is scanned at most twice for each k up to its own, so the time is
 * linear. */
#include "graph/cohesion/ops.h"
#include "graph/network/network_state.h"
#include "graph/runtime/array_transfer.h"

#include <graph/cohesion.h>

static graph_status peel(scope *scratch, const csr_view *graph, cores_job job, int64_t *max_core) {
    graph_context *context = scratch->context;
    const cohesion_ops *ops = context->backend->cohesion;
    frontier front;
    TRY(frontier_open(scratch, graph, true, &front));
    while (front.waiting_count > 0) {
        TRY(context_progress(context, "cores",
                             (double)front.edges_visited / (double)(graph->entries + 1)));
        TRY(ops->start_peeling(context, &job, &front));
        if (front.size.vertices == 0) {
            job.core = (int32_t)min64(front.least_priority, INT32_MAX);
            continue;
        }
        while (front.size.vertices > 0) {
            TRY(ops->peel_edge(context, &job, &front,
                               frontier_limits(context, &front, NOWHERE, NOWHERE)));
        }
        *max_core = job.core++;
    }
    return context_progress(context, "cores", 1);
}

static graph_status find_cores(call *frame, const graph_network *network, const graph_array *cores,
                               int64_t *max_core) {
    graph_context *context = frame->context;
    scope *scratch = &frame->scratch;
    TRY(network_check(context, network));
    degrees_job job = {.has_loops = network->self_loops > 0};
    TRY(array_output(scratch, cores, network->out.rows, GRAPH_INT32, "cores", &job.degrees));
    TRY(network_as_undirected(scratch, network, &job.graph));
    TRY(context->backend->cohesion->count_neighbors(context, &job, job.graph.rows));
    int64_t largest = 0;
    TRY(peel(scratch, &job.graph, (cores_job){.degrees = job.degrees}, &largest));
    if (max_core) {
        *max_core = largest;
    }
    return array_deliver(context, job.degrees, GRAPH_INT32, cores, "cores");
}

graph_status graph_cores(graph_context *context, const graph_network *network,
                         const graph_array *cores, int64_t *max_core) {
    call frame;
    TRY(call_begin(context, &frame));
    return call_end(&frame, find_cores(&frame, network, cores, max_core));
}
