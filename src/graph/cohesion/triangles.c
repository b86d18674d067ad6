/* Triangles and clustering coefficients, by the forward algorithm (Schank and Wagner, 2005).
 *
 * Each edge is directed to its end of larger degree. A triangle is then found once, from its lowest
 * vertex, as an edge between two of that vertex's upward neighbours. Among m edges no vertex has
 * more than the root of 2m of those, so the time is m^1.5 at worst. */
#include "graph/cohesion/ops.h"
#include "graph/network/network_state.h"
#include "graph/runtime/array_transfer.h"

#include <graph/cohesion.h>

#include <math.h>

static graph_status direct_upward(scope *scratch, const graph_network *network,
                                  triangles_job *job) {
    graph_context *context = scratch->context;
    int64_t vertices = network->out.rows;
    degrees_job simple = {.has_loops = network->self_loops > 0};
    TRY(network_as_undirected(scratch, network, &simple.graph));
    TRY(NEW(scratch, &simple.degrees, vertices));
    TRY(context->backend->cohesion->count_neighbors(context, &simple, vertices));
    job->degrees = simple.degrees;
    return csr_select(scratch, &simple.graph, (entry_test){.degrees = simple.degrees}, vertices,
                      &job->upward);
}

static graph_triangle_totals totals_of(const triangles_job *job, const tally *found) {
    int64_t closed = found->sums[CLOSED_WEDGES];
    if (closed == 0) {
        return (graph_triangle_totals){0};
    }
    double clustering = (double)found->sums[SUM_OF_CLUSTERING] / job->one;
    return (graph_triangle_totals){.triangles = closed / 3,
                                   .transitivity = (double)closed / (double)found->sums[ALL_WEDGES],
                                   .mean_clustering = clustering / (double)job->upward.rows};
}

static graph_status triangles(call *frame, const graph_network *network, const graph_array *counts,
                              const graph_array *clustering, graph_triangle_totals *totals) {
    graph_context *context = frame->context;
    scope *scratch = &frame->scratch;
    const cohesion_ops *ops = context->backend->cohesion;
    TRY(network_check(context, network));
    graph_triangle_totals ours = {0};
    TRY(totals ? sized_struct_reply(context, totals, &ours, sizeof ours) : GRAPH_OK);
    int64_t vertices = network->out.rows;
    triangles_job job = {.one = ldexp(1, 62 - bits_for(vertices))};
    TRY(array_output(scratch, counts, vertices, GRAPH_INT64, "counts", &job.counts));
    TRY(array_output(scratch, clustering, vertices, GRAPH_FLOAT64, "clustering", &job.clustering));
    TRY(context->backend->device->fill(context, job.counts, 0,
                                       (size_t)vertices * sizeof *job.counts));
    TRY(direct_upward(scratch, network, &job));
    TRY(ops->count_triangles(scratch, &job));
    tally found;
    TRY(ops->find_clustering(context, &job, vertices, &found));
    TRY(context_progress(context, "triangles", 1));
    ours = totals_of(&job, &found);
    TRY(totals ? sized_struct_reply(context, totals, &ours, sizeof ours) : GRAPH_OK);
    TRY(array_deliver(context, job.counts, GRAPH_INT64, counts, "counts"));
    return array_deliver(context, job.clustering, GRAPH_FLOAT64, clustering, "clustering");
}

graph_status graph_triangles(graph_context *context, const graph_network *network,
                             const graph_array *counts, const graph_array *clustering,
                             graph_triangle_totals *totals) {
    call frame;
    TRY(call_begin(context, &frame));
    return call_end(&frame, triangles(&frame, network, counts, clustering, totals));
}
