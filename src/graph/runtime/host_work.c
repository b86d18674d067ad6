#include "graph/runtime/host_work.h"

#include "graph/runtime/backend.h"

#include <string.h>

graph_status host_open(graph_context *context, scope *host) {
    graph_context *cpu = NULL;
    if (graph_context_create(&cpu) != GRAPH_OK) {
        return FAIL(context, GRAPH_ERROR_MEMORY, "out of memory on the host; free some");
    }
    cpu->threads = context->threads;
    cpu->override_count = context->override_count;
    memcpy(cpu->overrides, context->overrides, sizeof cpu->overrides);
    cpu->device = GRAPH_HOST;
    *host = scope_open(cpu);
    graph_status status = context_open_device(cpu);
    return status == GRAPH_OK ? GRAPH_OK : host_finish(context, host, status);
}

graph_status host_finish(graph_context *context, scope *host, graph_status status) {
    graph_context *cpu = host->context;
    if (cpu->failed) {
        context_record_error(context, "%s", cpu->error);
    }
    scope_close(host);
    graph_context_destroy(cpu);
    return status;
}

graph_status host_view(graph_context *context, scope *host, void *pointer, const void *from,
                       int64_t count, size_t size) {
    memcpy(pointer, &from, sizeof from);
    if (!from || context->backend == &cpu_backend) {
        return GRAPH_OK;
    }
    void *copy = NULL;
    TRY(scope_new(host, &copy, count, size));
    memcpy(pointer, &copy, sizeof copy);
    return count > 0 ? context->backend->device->copy(context, copy, from, (size_t)count * size)
                     : GRAPH_OK;
}
