/* graph_contract: the quotient graph of a caller's groups, in which the weight inside a group is a
 * self-loop. Costs one contraction of a level, and a sort of the result's entries. */
#include "graph/community/level.h"
#include "graph/runtime/array_transfer.h"
#include "graph/sparse/ops.h"

#include <graph/community.h>

static graph_status new_entries(scope *scratch, int64_t groups, int64_t count, coo_view *entries) {
    *entries = (coo_view){.rows = groups, .cols = groups, .entries = count};
    TRY(NEW(scratch, &entries->row_indices, count));
    TRY(NEW(scratch, &entries->col_indices, count));
    return NEW(scratch, &entries->values, count);
}

/* Sums the level's integer weights on the back end, and lists each edge in both directions. */
static graph_status sum_integers(scope *scratch, const level *finest, labelling groups,
                                 coo_view *entries) {
    level coarse;
    TRY(level_contract(scratch, finest, groups, &coarse));
    TRY(new_entries(scratch, groups.count, coarse.entries + coarse.vertices, entries));
    return scratch->context->backend->community->list_entries(scratch, &coarse, entries);
}

/* Sums the original weights in float64 on the host, and lists each edge in one direction. */
static graph_status sum_floats(scope *scratch, const level *finest, labelling groups,
                               coo_view *entries) {
    graph_context *context = scratch->context;
    group_edges edges;
    TRY(float_contract(scratch, finest, groups, &edges));
    float *values = NULL;
    TRY(NEW_HOST(scratch, &values, edges.count));
    for (int64_t at = 0; at < edges.count; at++) {
        values[at] = (float)edges.weights[at];
    }
    TRY(new_entries(scratch, groups.count, edges.count, entries));
    TRY(COPY_ELEMENTS(context, entries->row_indices, edges.highs, edges.count));
    TRY(COPY_ELEMENTS(context, entries->col_indices, edges.lows, edges.count));
    return COPY_ELEMENTS(context, entries->values, values, edges.count);
}

static graph_status store_entries(call *frame, const coo_view *entries, bool mirror) {
    graph_context *context = frame->context;
    int64_t overflow = NOWHERE;
    TRY(context->backend->sparse->find_bad_value(&frame->scratch, entries->values, entries->entries,
                                                 &overflow));
    if (overflow != NOWHERE) {
        return FAIL(context, GRAPH_ERROR_DATA,
                    "a group's edges sum to more than float32 holds; scale the weights down");
    }
    graph_csr *result = NULL;
    TRY(csr_new(frame, &result));
    result->undirected = true;
    result->symmetry = SYMMETRY_YES;
    assembly how = {.mirror = mirror, .drop_zeros = true, .merge = GRAPH_MERGE_MAX};
    return csr_assemble(&frame->result, entries, how, &result->view);
}

static graph_status contract(call *frame, const graph_csr *graph, const graph_array *labels,
                             int64_t groups) {
    scope *scratch = &frame->scratch;
    TRY(store_check_shape(frame->context, groups, groups));
    level finest;
    TRY(level_from_store(scratch, graph, &finest));
    labelling given = {.count = groups};
    TRY(array_check_vector(frame->context, labels, finest.vertices, "labels"));
    TRY(store_import_indices(scratch, labels, groups, true, "labels", &given.labels));
    bool rounded = false;
    TRY(level_is_rounded(scratch, &finest, &rounded));
    coo_view entries;
    TRY(rounded ? sum_floats(scratch, &finest, given, &entries)
                : sum_integers(scratch, &finest, given, &entries));
    return store_entries(frame, &entries, rounded);
}

graph_status graph_contract(graph_context *context, const graph_csr *graph,
                            const graph_array *labels, int64_t groups, graph_csr **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, contract(&frame, graph, labels, groups));
}
