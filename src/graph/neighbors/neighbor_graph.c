/* Turns a search's lists into a graph. It weights the listed pairs as the kind of graph requires,
 * and assembles them into a CSR, which costs a sort. snn.c builds the kind snn. */
#include "graph/neighbors/lists.h"
#include "graph/neighbors/ops.h"
#include "graph/sparse/ops.h"

#include <graph/neighbor_graph.h>

static const struct {
    const char *name;
    bool undirected;
    assembly how;
} KINDS[] = {
    [GRAPH_KIND_CONNECTIVITY] = {"connectivity", false, {0}},
    [GRAPH_KIND_MUTUAL] = {"mutual", true, {.mirror = true, .merge = GRAPH_MERGE_MUTUAL}},
    [GRAPH_KIND_SNN] = {"snn", true, {0}},
    [GRAPH_KIND_UMAP] = {"umap", true, {.mirror = true, .drop_zeros = true, .fuzzy_union = true}},
    [GRAPH_KIND_SIMILARITY] = {"similarity", false, {.drop_zeros = true}},
    [GRAPH_KIND_DISTANCE] = {"distance", false, {0}},
};

const char *graph_kind_name(graph_kind kind) {
    return (size_t)kind < sizeof KINDS / sizeof *KINDS ? KINDS[kind].name : NULL;
}

static graph_status check_kind(graph_context *context, graph_kind kind, graph_metric metric) {
    if (!graph_kind_name(kind) || !graph_metric_name(metric)) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "there is no kind %d of graph for the metric %d; give a graph_kind and a "
                    "graph_metric",
                    (int)kind, (int)metric);
    }
    if (kind == GRAPH_KIND_SIMILARITY && !graph_metric_is_similarity(metric)) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "%s has no similarity to make a graph of; choose the kind connectivity, "
                    "mutual, snn or umap, or a metric such as cosine",
                    graph_metric_name(metric));
    }
    if (kind == GRAPH_KIND_UMAP && metric == GRAPH_METRIC_DOT) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "umap needs distances from 0 up, which dot does not give; use cosine, or the "
                    "kind similarity");
    }
    return GRAPH_OK;
}

graph_status graph_kind_check(graph_context *context, graph_kind kind, graph_metric metric) {
    call frame;
    TRY(call_begin_host(context, &frame));
    return call_end(&frame, check_kind(context, kind, metric));
}

static graph_status check_shape(graph_context *context, const graph_lists *lists, graph_kind kind) {
    bool whole = lists->self_join && lists->view.rows == lists->view.cols && !lists->upper;
    if (KINDS[kind].undirected && !whole) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "%s needs every row's own list among the same rows; search without queries, a "
                    "range or `upper`, or choose connectivity, similarity or distance",
                    KINDS[kind].name);
    }
    return GRAPH_OK;
}

graph_status lists_check_kind(graph_context *context, const graph_lists *lists, graph_kind kind) {
    REQUIRE(context, lists);
    TRY(store_check_device(context, lists->device));
    return check_kind(context, kind, lists->metric);
}

assembly kind_assembly(graph_kind kind) {
    return KINDS[kind].how;
}

graph_status lists_weigh(scope *scratch, const graph_lists *lists, graph_kind kind,
                         float **weights) {
    graph_context *context = scratch->context;
    const csr_view *view = &lists->view;
    *weights = NULL;
    if (kind == GRAPH_KIND_CONNECTIVITY || kind == GRAPH_KIND_MUTUAL) {
        return GRAPH_OK;
    }
    int64_t infinite = NOWHERE;
    TRY(context->backend->sparse->find_bad_value(scratch, view->values, view->entries, &infinite));
    if (infinite != NOWHERE) {
        return FAIL(context, GRAPH_ERROR_DATA,
                    "a listed value is more than float32 holds; scale the rows down");
    }
    TRY(NEW(scratch, weights, view->entries));
    const neighbors_ops *steps = context->backend->neighbors;
    weights_job job = {lists_valued(lists), *weights};
    if (kind == GRAPH_KIND_UMAP) {
        return steps->weigh_by_umap(context, &job, view->rows);
    }
    return (kind == GRAPH_KIND_DISTANCE ? steps->weigh_by_distance
                                        : steps->weigh_by_similarity)(context, &job, view->entries);
}

static graph_status from_lists(call *frame, const graph_lists *lists, graph_kind kind) {
    graph_context *context = frame->context;
    TRY(lists_check_kind(context, lists, kind));
    TRY(check_shape(context, lists, kind));
    graph_csr *graph = NULL;
    TRY(csr_new(frame, &graph));
    graph->undirected = KINDS[kind].undirected;
    graph->symmetry = graph->undirected ? SYMMETRY_YES : SYMMETRY_UNKNOWN;
    graph->holds_distances = kind == GRAPH_KIND_DISTANCE;
    if (kind == GRAPH_KIND_SNN) {
        return snn_build(&frame->scratch, &frame->result, &lists->view, &graph->view);
    }
    csr_view pairs = lists->view;
    TRY(lists_weigh(&frame->scratch, lists, kind, &pairs.values));
    return csr_reassemble(&frame->result, &pairs, KINDS[kind].how, &graph->view);
}

graph_status graph_csr_from_lists(graph_context *context, const graph_lists *lists, graph_kind kind,
                                  graph_csr **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, from_lists(&frame, lists, kind));
}
