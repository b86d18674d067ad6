/* Strongly connected components, in the stages of Multistep (Slota, Rajamanickam and Madduri,
 * 2014).
 *
 * Trimming removes the vertices that no cycle leads to, or that lead to none. Searches forward and
 * backward from a pivot of high degree then find its component, which in a real graph is most of
 * the rest. Tarjan's algorithm takes what is left, on the host. Every stage is linear, and labels a
 * component by its smallest member, so it does not matter which stage finds it. */
#include "graph/components/labels.h"
#include "graph/components/ops.h"
#include "graph/components/thresholds.h"
#include "graph/traversal/breadth_first.h"

#include <graph/paths.h>

static int64_t most_rounds(const graph_context *context, const csr_view *graph) {
    return THRESHOLD(context, strong_rounds) +
           graph->entries / max64(1, THRESHOLD(context, strong_round_entries));
}

static graph_status trim(scope *scratch, const csr_view *out, trim_job job) {
    graph_context *context = scratch->context;
    const components_ops *ops = context->backend->components;
    int64_t rounds = most_rounds(context, out);
    frontier front;
    TRY(frontier_open(scratch, out, false, &front));
    TRY(ops->start_trim(context, &job, &front));
    while (front.size.vertices > 0 && front.round < rounds) {
        TRY(ops->trim_edge(context, &job, &front,
                           frontier_limits(context, &front, NOWHERE, rounds)));
    }
    return GRAPH_OK;
}

static graph_status find_trimmed_degrees(scope *keep, const csr_view *out, const csr_view *in,
                                         int32_t **degrees) {
    TRY(NEW(keep, degrees, in->rows));
    scope scratch = scope_open(keep->context);
    return scope_finish(&scratch, trim(&scratch, out, (trim_job){*in, *degrees}));
}

static graph_status search_from_pivot(scope *scratch, const graph_network *network,
                                      strong_job *job) {
    graph_context *context = scratch->context;
    const csr_view *out = &network->out;
    tally best;
    TRY(context->backend->components->choose_pivot(context, job, out->rows, &best));
    if (key_row(32, (uint64_t)best.most) == 0) {
        return GRAPH_OK; /* every vertex has been trimmed */
    }
    tree_job forward = {.vertices = out->rows, .source = key_col(32, (uint64_t)best.most)};
    tree_job backward = forward;
    TRY(NEW(scratch, &forward.links, out->rows));
    TRY(NEW(scratch, &backward.links, out->rows));
    int64_t levels = most_rounds(context, out);
    bool finished = false;
    TRY(breadth_first_search(context, out, &network->in, &forward, levels, &finished));
    if (finished) {
        TRY(breadth_first_search(context, &network->in, out, &backward, levels, &finished));
    }
    job->forward = finished ? forward.links : NULL;
    job->backward = backward.links;
    return GRAPH_OK;
}

static graph_status label_remaining(scope *scratch, const csr_view *graph, strong_job *job) {
    graph_context *context = scratch->context;
    csr_view pattern = *graph;
    pattern.doubles = NULL;
    csr_view rest;
    TRY(csr_induce(scratch, &pattern, job->places, &rest));
    TRY(NEW(scratch, &job->members, rest.rows));
    TRY(NEW(scratch, &job->member_roots, rest.rows));
    TRY(context->backend->components->list_remaining(context, job, graph->rows));
    if (!context->gpu) {
        return tarjan_roots(scratch, &rest, job->member_roots);
    }
    int32_t *roots = NULL;
    TRY(NEW_HOST(scratch, &roots, rest.rows));
    TRY(NEW_HOST_COPY(scratch, &rest.offsets, rest.offsets, rest.rows + 1));
    TRY(NEW_HOST_COPY(scratch, &rest.indices, rest.indices, rest.entries));
    TRY(tarjan_roots(scratch, &rest, roots));
    return context->backend->device->copy(context, job->member_roots, roots,
                                          (size_t)rest.rows * sizeof *roots);
}

static graph_status find_roots(scope *scratch, const graph_network *network, strong_job job) {
    graph_context *context = scratch->context;
    const components_ops *ops = context->backend->components;
    int64_t vertices = network->out.rows;
    TRY(find_trimmed_degrees(scratch, &network->out, &network->in, &job.in_degrees));
    TRY(find_trimmed_degrees(scratch, &network->in, &network->out, &job.out_degrees));
    TRY(search_from_pivot(scratch, network, &job));
    TRY(NEW_ZEROED(scratch, &job.places, vertices + 1));
    tally found;
    TRY(ops->mark_remaining(context, &job, vertices, &found));
    job.pivot = (int32_t)(INT32_MAX - found.most);
    TRY(label_remaining(scratch, &network->out, &job));
    return ops->write_strong_root(context, &job, vertices);
}

static graph_status strong_components(call *frame, const graph_network *network) {
    graph_context *context = frame->context;
    TRY(network_check(context, network));
    int64_t vertices = network->out.rows;
    graph_partition *partition = NULL;
    TRY(partition_new(frame, vertices, &partition));
    partition->level_count = 1;
    labelling *result = &partition->levels[0];
    TRY(context_progress(context, "components", 0));
    if (network_is_symmetric(network)) {
        TRY(labels_connect(&frame->result, &network->out, true, NULL, NULL, result));
    } else {
        TRY(NEW(&frame->result, &result->labels, vertices));
        scope scratch = scope_open(context);
        TRY(scope_finish(&scratch,
                         find_roots(&scratch, network, (strong_job){.roots = result->labels})));
        TRY(context->backend->components->rank(&frame->scratch, result->labels, vertices,
                                               &result->count));
    }
    return context_progress(context, "components", 1);
}

graph_status graph_strong_components(graph_context *context, const graph_network *network,
                                     graph_partition **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, strong_components(&frame, network));
}
