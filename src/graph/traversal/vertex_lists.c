/* Lists vertices from the result of a search: those on one path, or those near the source. */
#include "graph/runtime/array_transfer.h"
#include "graph/traversal/breadth_first.h"

#include <graph/paths.h>

/* Copies a list on the host to the start of the caller's vector. */
static graph_status deliver_list(graph_context *context, const int32_t *list, int64_t length,
                                 const graph_array *vertices, int64_t *count) {
    graph_array from = graph_array_vector(list, length, GRAPH_INT32, GRAPH_HOST);
    graph_array to = array_rows(vertices, 0, length);
    *count = length;
    return array_copy(context, &from, &to, "vertices");
}

static graph_status trace_path(call *frame, const graph_array *parents, int64_t source,
                               int64_t target, const graph_array *vertices, int64_t *count) {
    graph_context *context = frame->context;
    TRY(array_check_vector(context, parents, -1, "parents"));
    int64_t size = parents->rows;
    TRY(array_check_vector(context, vertices, size, "vertices"));
    REQUIRE(context, count);
    if (source < 0 || source >= size || target < 0 || target >= size) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "`source` is %lld and `target` is %lld, and there are %lld vertices, counted "
                    "from 0; give two of them",
                    (long long)source, (long long)target, (long long)size);
    }
    int32_t *parent_of = NULL;
    int32_t *path = NULL;
    TRY(array_export(&frame->scratch, parents, GRAPH_INT32, "parents", &parent_of));
    TRY(NEW_HOST(&frame->scratch, &path, size));
    int64_t first = size;
    for (int64_t vertex = target; target == source || parent_of[target] != -1;
         vertex = parent_of[vertex]) {
        if (vertex < 0 || vertex >= size || first == 0) {
            return FAIL(context, GRAPH_ERROR_DATA,
                        "`parents` does not lead from %lld back to %lld; give the parents of a "
                        "search from that source",
                        (long long)target, (long long)source);
        }
        path[--first] = (int32_t)vertex;
        if (vertex == source) {
            break;
        }
    }
    return deliver_list(context, path + first, size - first, vertices, count);
}

graph_status graph_trace_path(graph_context *context, const graph_array *parents, int64_t source,
                              int64_t target, const graph_array *vertices, int64_t *count) {
    call frame;
    TRY(call_begin_for(context, &frame, is_on_device(parents) || is_on_device(vertices)));
    return call_end(&frame, trace_path(&frame, parents, source, target, vertices, count));
}

static graph_status neighborhood(call *frame, const graph_network *network, int64_t center,
                                 int64_t hops, const graph_array *vertices, int64_t *count) {
    graph_context *context = frame->context;
    TRY(network_check_vertex(context, network, center, "center"));
    TRY(array_check_vector(context, vertices, network->out.rows, "vertices"));
    REQUIRE(context, count);
    if (hops < 0) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "`hops` is %lld; give 0 or more",
                    (long long)hops);
    }
    tree_job tree;
    TRY(tree_open(&frame->scratch, network, center, NULL, NULL, &tree));
    TRY(breadth_first_search(context, &network->out, &network->in, &tree, hops, NULL));
    TRY(tree_deliver(context, &tree, NULL, NULL, NULL));
    int32_t *list = NULL;
    TRY(NEW_HOST_COPY(&frame->scratch, &list, tree.hops, tree.vertices));
    int64_t length = 0;
    for (int32_t vertex = 0; vertex < tree.vertices; vertex++) {
        if (list[vertex] >= 0) {
            list[length++] = vertex;
        }
    }
    return deliver_list(context, list, length, vertices, count);
}

graph_status graph_neighborhood(graph_context *context, const graph_network *network,
                                int64_t center, int64_t hops, const graph_array *vertices,
                                int64_t *count) {
    call frame;
    TRY(call_begin(context, &frame));
    return call_end(&frame, neighborhood(&frame, network, center, hops, vertices, count));
}
