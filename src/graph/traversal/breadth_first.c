/* Direction-optimising breadth-first search (Beamer, Asanović and Patterson, 2012).
 *
 * A small frontier pushes along its edges. When it has a large share of all edges, each vertex that
 * is not reached pulls instead, and stops at its first reached neighbour. Either way a vertex gets
 * the least parent in the level before its own. Only a bounded number of levels can be that large,
 * so the time is linear. */
#include "graph/traversal/breadth_first.h"

#include "graph/runtime/array_transfer.h"
#include "graph/traversal/ops.h"
#include "graph/traversal/thresholds.h"

#include <graph/paths.h>

static graph_status pull_levels(graph_context *context, pull_job pull, frontier *front,
                                int64_t push_edges, int64_t levels) {
    const traversal_ops *ops = context->backend->traversal;
    TRY(ops->mark_reached(context, &pull, divide_up(pull.in.rows, WORD_BITS)));
    while (front->size.edges > push_edges && front->round < levels) {
        TRY(ops->pull_level(context, &pull, front));
        pull = (pull_job){pull.in, pull.links, pull.next_reached, pull.reached};
    }
    return GRAPH_OK;
}

static graph_status search(scope *scratch, const csr_view *out, const csr_view *in,
                           const tree_job *tree, int64_t levels, bool *finished) {
    graph_context *context = scratch->context;
    const traversal_ops *ops = context->backend->traversal;
    pull_job pull = {.in = *in, .links = tree->links};
    TRY(NEW(scratch, &pull.reached, divide_up(in->rows, WORD_BITS)));
    TRY(NEW(scratch, &pull.next_reached, divide_up(in->rows, WORD_BITS)));
    int64_t push_edges = (out->entries + out->rows) / max64(1, THRESHOLD(context, pull_ratio));
    frontier front;
    TRY(frontier_open(scratch, out, false, &front));
    TRY(ops->start_search(context, tree, &front));
    while (front.size.vertices > 0 && front.round < levels) {
        TRY(context_progress(context, "search",
                             (double)front.edges_visited / (double)(out->entries + 1)));
        if (front.size.edges > push_edges) {
            TRY(pull_levels(context, pull, &front, push_edges, levels));
        } else {
            TRY(ops->push_level(context, tree, &front,
                                frontier_limits(context, &front, push_edges, levels)));
        }
    }
    if (finished) {
        *finished = front.size.vertices == 0;
    }
    return context_progress(context, "search", 1);
}

graph_status breadth_first_search(graph_context *context, const csr_view *out, const csr_view *in,
                                  const tree_job *tree, int64_t levels, bool *finished) {
    scope scratch = scope_open(context);
    return scope_finish(&scratch, search(&scratch, out, in, tree, levels, finished));
}

graph_status tree_open(scope *scratch, const graph_network *network, int64_t source,
                       const graph_array *hops, const graph_array *parents, tree_job *out) {
    TRY(network_check_vertex(scratch->context, network, source, "source"));
    *out = (tree_job){.vertices = network->out.rows, .source = (int32_t)source};
    TRY(array_output(scratch, hops, out->vertices, GRAPH_INT32, "hops", &out->hops));
    TRY(array_output(scratch, parents, out->vertices, GRAPH_INT32, "parents", &out->parents));
    return NEW(scratch, &out->links, out->vertices);
}

graph_status tree_deliver(graph_context *context, const tree_job *tree, const graph_array *hops,
                          const graph_array *parents, int64_t *reached) {
    tally found;
    TRY(context->backend->traversal->read_link(context, tree, tree->vertices, &found));
    if (reached) {
        *reached = found.sums[0];
    }
    TRY(array_deliver(context, tree->hops, GRAPH_INT32, hops, "hops"));
    return array_deliver(context, tree->parents, GRAPH_INT32, parents, "parents");
}

static graph_status breadth_first(call *frame, const graph_network *network, int64_t source,
                                  const graph_array *hops, const graph_array *parents,
                                  int64_t *reached) {
    tree_job tree;
    TRY(tree_open(&frame->scratch, network, source, hops, parents, &tree));
    TRY(breadth_first_search(frame->context, &network->out, &network->in, &tree, NOWHERE, NULL));
    return tree_deliver(frame->context, &tree, hops, parents, reached);
}

graph_status graph_breadth_first(graph_context *context, const graph_network *network,
                                 int64_t source, const graph_array *hops,
                                 const graph_array *parents, int64_t *reached) {
    call frame;
    TRY(call_begin(context, &frame));
    return call_end(&frame, breadth_first(&frame, network, source, hops, parents, reached));
}
