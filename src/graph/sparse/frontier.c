/* Makes the frontier of a traversal, which rules/frontier.h describes. */
#include "graph/sparse/sparse_store.h"
#include "graph/sparse/thresholds.h"

/* A CPU thread visits this many edges in about a second. */
static const int64_t EDGES_BETWEEN_POLLS = (int64_t)1 << 27;

static graph_status new_lists(scope *keep, const csr_view *graph, frontier_lists *out) {
    TRY(NEW(keep, &out->vertices, graph->rows));
    return keep->context->gpu ? NEW(keep, &out->chunks, most_chunks(graph)) : GRAPH_OK;
}

graph_status frontier_open(scope *keep, const csr_view *graph, bool rules_defer, frontier *out) {
    *out = (frontier){.graph = *graph, .waiting_count = graph->rows, .all_waiting = true};
    TRY(new_lists(keep, graph, &out->active));
    TRY(new_lists(keep, graph, &out->next));
    if (rules_defer) {
        TRY(NEW(keep, &out->waiting, graph->rows));
        TRY(NEW(keep, &out->still_waiting, graph->rows));
    }
    return GRAPH_OK;
}

round_limits frontier_limits(const graph_context *context, const frontier *front, int64_t edges,
                             int64_t last_round) {
    return (round_limits){.edges = edges,
                          .round =
                              min64(last_round, front->round + THRESHOLD(context, edge_map_rounds)),
                          .edges_visited = front->edges_visited + EDGES_BETWEEN_POLLS};
}
