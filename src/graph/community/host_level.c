/* Solves a GPU's small level on one CPU thread, which takes less time than launching the kernels.
 * Both back ends give the same bytes, so the result does not show where a level was solved. */
#include "graph/community/louvain_leiden.h"

#include "graph/community/thresholds.h"
#include "graph/runtime/host_work.h"

bool level_suits_host(const graph_context *context, const level *graph) {
    return context->backend != &cpu_backend && !graph->shard &&
           graph->entries + graph->vertices <= THRESHOLD(context, host_level);
}

static graph_status solve_copy(scope *host, scope *keep, const louvain_run *run, level graph,
                               int depth, clustering *state, level_solver *solve) {
    graph_context *context = keep->context;
    host->context->threads = 1;
    graph.is_placed = false;
    clustering copy = *state;
    TRY(HOST_VIEW(context, host, &graph.offsets, graph.offsets, graph.vertices + 1));
    TRY(HOST_VIEW(context, host, &graph.indices, graph.indices, graph.entries));
    TRY(host_view(context, host, (void *)&graph.weights, graph.weights, graph.entries,
                  level_weight_bytes(&graph)));
    TRY(HOST_VIEW(context, host, &graph.volumes, graph.volumes, graph.vertices));
    TRY(HOST_VIEW(context, host, &copy.labels, copy.labels, graph.vertices));
    TRY(solve(host, run, &graph, depth, &copy));
    if (!state->labels) {
        TRY(NEW(keep, &state->labels, graph.vertices));
    }
    state->label_count = copy.label_count;
    return COPY_ELEMENTS(context, state->labels, copy.labels, graph.vertices);
}

graph_status level_solve_on_host(scope *keep, const louvain_run *run, const level *graph, int depth,
                                 clustering *state, level_solver *solve) {
    scope host;
    TRY(host_open(keep->context, &host));
    return host_finish(keep->context, &host,
                       solve_copy(&host, keep, run, *graph, depth, state, solve));
}
