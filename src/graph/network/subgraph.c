/* Selects entries of a matrix, and so makes induced subgraphs, in two passes over the entries. */
#include "graph/network/network_state.h"
#include "graph/network/ops.h"
#include "graph/primitives/ops.h"
#include "graph/runtime/array_transfer.h"
#include "graph/sparse/ops.h"

#include <graph/subgraph.h>

static graph_status select_entries(scope *scratch, scope *keep, selection_job *job) {
    graph_context *context = scratch->context;
    const backend *ops = context->backend;
    const csr_view *matrix = &job->matrix;
    int64_t words = divide_up(matrix->entries, WORD_BITS);
    TRY(NEW_ZEROED(scratch, &job->marks, words + 1));
    TRY(NEW_ZEROED(scratch, &job->ranks, words + 1));
    TRY(ops->network->mark_entries(context, job));
    TRY(ops->primitives->sum_lengths(scratch, job->ranks, words, &job->out.entries));
    TRY(csr_allocate(keep, &job->out, matrix->values != NULL));
    TRY(matrix->doubles ? NEW(keep, &job->out.doubles, job->out.entries) : GRAPH_OK);
    TRY(ops->network->copy_offset(context, job, matrix->rows + 1));
    job->span = WORD_BITS / ops->device->row_lanes;
    return ops->network->copy_marked(context, job, divide_up(matrix->entries, job->span));
}

graph_status csr_select(scope *keep, const csr_view *matrix, entry_test test, int64_t vertices,
                        csr_view *out) {
    selection_job job = {
        .matrix = *matrix, .test = test, .out = {.rows = vertices, .cols = vertices}};
    scope scratch = scope_open(keep->context);
    TRY(scope_finish(&scratch, select_entries(&scratch, keep, &job)));
    *out = job.out;
    return GRAPH_OK;
}

graph_status csr_induce(scope *keep, const csr_view *graph, int64_t *places, csr_view *out) {
    int64_t vertices = 0;
    TRY(keep->context->backend->primitives->sum_lengths(keep, places, graph->rows, &vertices));
    return csr_select(keep, graph, (entry_test){.places = places}, vertices, out);
}

static graph_status subgraph(call *frame, const graph_csr *graph, const graph_array *vertices) {
    graph_context *context = frame->context;
    TRY(csr_check_graph(context, graph));
    TRY(array_check_vector(context, vertices, -1, "vertices"));
    int32_t *members = NULL;
    TRY(store_import_indices(&frame->scratch, vertices, graph->view.rows, true, "vertices",
                             &members));
    members_job job = {.vertices = members};
    TRY(NEW_ZEROED(&frame->scratch, &job.places, graph->view.rows + 1));
    TRY(context->backend->network->mark_member(context, &job, vertices->rows));
    graph_csr *result = NULL;
    TRY(csr_new(frame, &result));
    result->undirected = graph->undirected;
    result->holds_distances = graph->holds_distances;
    result->symmetry = graph->symmetry == SYMMETRY_YES ? SYMMETRY_YES : SYMMETRY_UNKNOWN;
    return csr_induce(&frame->result, &graph->view, job.places, &result->view);
}

graph_status graph_csr_subgraph(graph_context *context, const graph_csr *graph,
                                const graph_array *vertices, graph_csr **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, subgraph(&frame, graph, vertices));
}
