/* Solves a GPU's small level on one CPU thread, which takes less time than launching the kernels.
 * Both back ends give the same bytes, so the result does not show where a level was solved. */
#include "graph/community/louvain_leiden.h"

#include "graph/community/thresholds.h"

bool level_suits_host(const graph_context *context, const level *graph) {
    return context->backend != &cpu_backend &&
           graph->entries + graph->vertices <= THRESHOLD(context, host_level);
}

/* Replaces the pointer at `pointer`, unless it is NULL, by one to a copy on the host. */
static graph_status fetch(graph_context *context, scope *host, void *pointer, int64_t count,
                          size_t size) {
    void *from = NULL;
    void *to = NULL;
    memcpy(&from, pointer, sizeof from);
    if (!from) {
        return GRAPH_OK;
    }
    TRY(scope_new(host, &to, count, size));
    memcpy(pointer, &to, sizeof to);
    return context->backend->device->copy(context, to, from, (size_t)count * size);
}

static graph_status solve_copy(scope *host, scope *keep, const louvain_run *run, level graph,
                               int depth, clustering *state, level_solver *solve) {
    graph_context *context = keep->context;
    TRY(graph_context_set_device(host->context, "cpu"));
    TRY(graph_context_set_threads(host->context, 1));
    TRY(context_open_device(host->context));
    clustering copy = *state;
    TRY(fetch(context, host, &graph.offsets, graph.vertices + 1, sizeof *graph.offsets));
    TRY(fetch(context, host, &graph.indices, graph.entries, sizeof *graph.indices));
    TRY(fetch(context, host, &graph.weights, graph.entries, level_weight_bytes(&graph)));
    TRY(fetch(context, host, &graph.volumes, graph.vertices, sizeof *graph.volumes));
    TRY(fetch(context, host, &copy.labels, graph.vertices, sizeof *copy.labels));
    TRY(solve(host, run, &graph, depth, &copy));
    if (!state->labels) {
        TRY(NEW(keep, &state->labels, graph.vertices));
    }
    state->label_count = copy.label_count;
    return COPY_ELEMENTS(context, state->labels, copy.labels, graph.vertices);
}

graph_status level_solve_on_host(scope *keep, const louvain_run *run, const level *graph, int depth,
                                 clustering *state, level_solver *solve) {
    graph_context *cpu = NULL;
    if (graph_context_create(&cpu) != GRAPH_OK) {
        return FAIL(keep->context, GRAPH_ERROR_MEMORY, "out of memory on the host; free some");
    }
    scope host = scope_open(cpu);
    graph_status status = solve_copy(&host, keep, run, *graph, depth, state, solve);
    if (cpu->failed) {
        context_record_error(keep->context, "%s", cpu->error);
    }
    scope_close(&host);
    graph_context_destroy(cpu);
    return status;
}
