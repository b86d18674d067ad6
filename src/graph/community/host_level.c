#include "graph/community/host_level.h"

#include "graph/community/thresholds.h"

bool level_suits_host(const graph_context *context, const level *graph) {
    return context->backend != &cpu_backend &&
           graph->entries + graph->vertices <= THRESHOLD(context, host_level);
}

/* Replaces the pointer at `pointer`, unless it is NULL, by one to a copy on the host. */
static graph_status fetch(graph_context *context, host_level *copy, void *pointer, int64_t count,
                          size_t size) {
    void *from = NULL;
    void *to = NULL;
    memcpy(&from, pointer, sizeof from);
    if (!from) {
        return GRAPH_OK;
    }
    TRY(scope_new(&copy->memory, &to, count, size));
    memcpy(pointer, &to, sizeof to);
    return context->backend->device->copy(context, to, from, (size_t)count * size);
}

graph_status host_level_fetch(graph_context *context, const level *graph, const clustering *state,
                              host_level *copy) {
    graph_context *host = NULL;
    if (graph_context_create(&host) != GRAPH_OK) {
        return FAIL(context, GRAPH_ERROR_MEMORY, "out of memory on the host; free some");
    }
    *copy = (host_level){scope_open(host), *graph, *state};
    TRY(graph_context_set_device(host, "cpu"));
    TRY(graph_context_set_threads(host, 1));
    TRY(context_open_device(host));
    level *ours = &copy->graph;
    TRY(fetch(context, copy, &ours->offsets, graph->vertices + 1, sizeof *ours->offsets));
    TRY(fetch(context, copy, &ours->indices, graph->entries, sizeof *ours->indices));
    TRY(fetch(context, copy, &ours->weights, graph->entries, level_weight_bytes(graph)));
    TRY(fetch(context, copy, &ours->volumes, graph->vertices, sizeof *ours->volumes));
    return fetch(context, copy, &copy->state.labels, graph->vertices, sizeof *state->labels);
}

graph_status host_level_return(scope *keep, const host_level *copy, clustering *state) {
    if (!state->labels) {
        TRY(NEW(keep, &state->labels, copy->graph.vertices));
    }
    state->label_count = copy->state.label_count;
    return keep->context->backend->device->copy(keep->context, state->labels, copy->state.labels,
                                                (size_t)copy->graph.vertices *
                                                    sizeof *state->labels);
}

graph_status host_level_close(graph_context *context, host_level *copy, graph_status status) {
    graph_context *host = copy->memory.context;
    if (host && host->failed) {
        context_record_error(context, "%s", host->error);
    }
    scope_close(&copy->memory);
    graph_context_destroy(host);
    return status;
}
