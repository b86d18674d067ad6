/* Connected components, by the back end's union-find. A tree's root is its smallest member, so no
 * order of threads changes a label. Nearly linear in the entries, with a sort of the components. */
#include "graph/components/labels.h"
#include "graph/components/ops.h"
#include "graph/sparse/sparse_store.h"

graph_status labels_connect(scope *keep, const csr_view *graph, bool symmetric,
                            const int32_t *labels, const int32_t *other_labels, labelling *out) {
    graph_context *context = keep->context;
    const components_ops *ops = context->backend->components;
    TRY(NEW(keep, &out->labels, graph->rows));
    TRY(ops->connect(context, graph, symmetric, labels, other_labels, out->labels));
    scope scratch = scope_open(context);
    return scope_finish(&scratch, ops->rank(&scratch, out->labels, graph->rows, &out->count));
}

static graph_status components(call *frame, const graph_csr *graph) {
    TRY(csr_check_graph(frame->context, graph));
    graph_partition *partition = NULL;
    TRY(partition_new(frame, graph->view.rows, &partition));
    partition->level_count = 1;
    /* A distance of 0, as between identical rows, is an edge like any other. */
    csr_view edges = graph->view;
    edges.values = graph->holds_distances ? NULL : edges.values;
    return labels_connect(&frame->result, &edges, graph->symmetry == SYMMETRY_YES, NULL, NULL,
                          &partition->levels[0]);
}

graph_status graph_components(graph_context *context, const graph_csr *graph,
                              graph_partition **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, components(&frame, graph));
}
