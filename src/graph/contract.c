/* Makes the graph of a caller's groups, in which the weight inside each is a self-loop. Costs one
 * contraction of a level, and a sort of the result's entries. */
#include "graph/array_transfer.h"
#include "graph/level.h"

#include <graph/community.h>

static graph_status level_to_store(call *frame, const level *coarse) {
    graph_context *context = frame->context;
    scope *scratch = &frame->scratch;
    coo_view entries = {.rows = coarse->vertices,
                        .cols = coarse->vertices,
                        .entries = coarse->entries + coarse->vertices};
    TRY(NEW(scratch, &entries.row_indices, entries.entries));
    TRY(NEW(scratch, &entries.col_indices, entries.entries));
    TRY(NEW(scratch, &entries.values, entries.entries));
    TRY(context->backend->louvain->list_entries(scratch, coarse, &entries));
    int64_t overflow = NOWHERE;
    TRY(context->backend->store->find_bad_value(scratch, entries.values, entries.entries,
                                                &overflow));
    if (overflow != NOWHERE) {
        return FAIL(context, GRAPH_ERROR_DATA,
                    "a group's edges sum to more than float32 holds; scale the weights down");
    }
    graph_csr *result = NULL;
    TRY(csr_new(frame, &result));
    result->undirected = true;
    result->symmetry = SYMMETRY_YES;
    return csr_assemble(&frame->result, &entries, (assembly){.drop_zeros = true}, &result->view);
}

static graph_status contract(call *frame, const graph_csr *graph, const graph_array *labels,
                             int64_t groups) {
    scope *scratch = &frame->scratch;
    TRY(store_check_shape(frame->context, groups, groups));
    level finest;
    TRY(level_from_store(scratch, graph, &finest));
    clustering state = {.label_count = groups};
    TRY(array_check_vector(frame->context, labels, finest.vertices, "labels"));
    TRY(store_import_indices(scratch, labels, groups, true, "labels", &state.labels));
    TRY(level_tally(scratch, &finest, &state));
    level coarse;
    TRY(level_contract(scratch, &finest, &state, &coarse));
    return level_to_store(frame, &coarse);
}

graph_status graph_contract(graph_context *context, const graph_csr *graph,
                            const graph_array *labels, int64_t groups, graph_csr **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, contract(&frame, graph, labels, groups));
}
