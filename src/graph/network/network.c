/* Checks a network, and gives callers its contents. */
#include "graph/network/network_state.h"
#include "graph/runtime/array_transfer.h"

graph_status network_check(graph_context *context, const graph_network *network) {
    REQUIRE(context, network);
    return store_check_device(context, network->device);
}

graph_status network_check_vertex(graph_context *context, const graph_network *network,
                                  int64_t vertex, const char *name) {
    TRY(network_check(context, network));
    if (vertex < 0 || vertex >= network->out.rows) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "`%s` is %lld, and the network has %lld vertices, counted from 0; give one of "
                    "them",
                    name, (long long)vertex, (long long)network->out.rows);
    }
    return GRAPH_OK;
}

graph_status network_as_undirected(scope *keep, const graph_network *network, csr_view *out) {
    if (!network_is_symmetric(network)) {
        return csr_reassemble(keep, &network->out, (assembly){.mirror = true}, out);
    }
    *out = network->out;
    out->doubles = NULL;
    return GRAPH_OK;
}

void graph_network_destroy(graph_network *network) {
    if (network) {
        scope_close(&network->memory);
    }
}

int64_t graph_network_vertices(const graph_network *network) {
    return network ? network->out.rows : 0;
}

int64_t graph_network_edges(const graph_network *network) {
    if (!network) {
        return 0;
    }
    int64_t entries = network->out.entries;
    return network->directed ? entries : (entries + network->self_loops) / 2;
}

int64_t graph_network_self_loops(const graph_network *network) {
    return network ? network->self_loops : 0;
}

bool graph_network_is_directed(const graph_network *network) {
    return network && network->directed;
}

graph_weighting graph_network_weighting(const graph_network *network) {
    return network ? network->weighting : GRAPH_UNWEIGHTED;
}

graph_array graph_network_offsets(const graph_network *network) {
    return network ? array_view(network->out.offsets, network->out.rows + 1, GRAPH_INT64,
                                network->device)
                   : (graph_array){0};
}

graph_array graph_network_indices(const graph_network *network) {
    return network ? array_view(network->out.indices, network->out.entries, GRAPH_INT32,
                                network->device)
                   : (graph_array){0};
}

graph_array graph_network_weights(const graph_network *network) {
    return network ? array_view(network->out.doubles, network->out.entries, GRAPH_FLOAT64,
                                network->device)
                   : (graph_array){0};
}
