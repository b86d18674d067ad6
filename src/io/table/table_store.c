/* Converts a table to a CSR matrix or graph on the context's device, or to a shard of a graph. */
#include "graph/runtime/host_work.h"
#include "graph/sparse/shard.h"
#include "io/table/table_entries.h"

enum {
    CHECKED_AT_ONCE = 1 << 16 /* entries, so that an unsorted table shows it at once */
};

/* Whether the entries are in order of row and column, with no duplicates, as those of a CSR are. */
static bool is_canonical(graph_context *context, const graph_table *view) {
    const int32_t *rows = view->row_indices;
    const int32_t *cols = view->col_indices;
    _Atomic bool rises = true;
#pragma omp parallel for num_threads(context_threads(context, view->entries))
    for (int64_t first = 1; first < view->entries; first += CHECKED_AT_ONCE) {
        int64_t end = rises ? min64(first + CHECKED_AT_ONCE, view->entries) : first;
        int falls = 0;
#pragma omp simd reduction(| : falls)
        for (int64_t at = first; at < end; at++) {
            falls |= (rows[at] < rows[at - 1]) |
                     ((rows[at] == rows[at - 1]) & (cols[at] <= cols[at - 1]));
        }
        if (falls) {
            rises = false;
        }
    }
    return rises;
}

static graph_status copy_canonical(scope *scratch, const graph_table *view, graph_csr **out) {
    graph_array offsets;
    graph_array cols = graph_table_col_indices(view);
    TRY(table_row_offsets(scratch, view, &offsets));
    return graph_csr_create(scratch->context, view->rows, view->cols, &offsets, &cols,
                            view->values.data ? &view->values : NULL, out);
}

static graph_status merge_repeats(graph_context *context, const graph_table *view,
                                  graph_csr **out) {
    graph_array rows = graph_table_row_indices(view);
    graph_array cols = graph_table_col_indices(view);
    graph_coo *coo = NULL;
    TRY(graph_coo_wrap(context, view->rows, view->cols, &rows, &cols,
                       view->values.data ? &view->values : NULL, &coo));
    graph_status status = graph_csr_from_coo(context, coo, out);
    graph_coo_destroy(coo);
    return status;
}

/* The offsets of very many empty rows are made on the device, where the memory limit applies. */
static graph_status store_once(scope *scratch, const graph_table *view, graph_csr **out) {
    TRY(view->entries > view->rows && is_canonical(scratch->context, view)
            ? copy_canonical(scratch, view, out)
            : merge_repeats(scratch->context, view, out));
    (*out)->holds_distances = view->holds_distances;
    return GRAPH_OK;
}

/* Stores the entries as they are listed, which for a symmetric table is one triangle. */
static graph_status store_entries(scope *scratch, graph_table *view, graph_csr **out) {
    TRY(table_make_sparse(scratch, view));
    TRY(store_once(scratch, view, out));
    if (view->values.data || !view->repeats_sum || graph_csr_entries(*out) == view->entries) {
        return GRAPH_OK;
    }
    /* This pattern has duplicates that must add up, so start again with explicit ones. */
    graph_csr_destroy(*out);
    *out = NULL;
    TRY(table_give_ones(scratch, view));
    return store_once(scratch, view, out);
}

static graph_status make_matrix(call *frame, const graph_table *table, graph_csr **out) {
    REQUIRE(frame->context, table);
    if (table->imaginary.data) {
        return FAIL(frame->context, GRAPH_ERROR_DATA,
                    "%s: the values are complex; choose with --weights none|abs", table->name);
    }
    graph_table view = *table;
    TRY(table_make_general(&frame->scratch, &view));
    return store_entries(&frame->scratch, &view, out);
}

graph_status graph_table_to_csr(graph_context *context, const graph_table *table, graph_csr **out) {
    call frame;
    TRY(call_begin_making_host(context, &frame, out));
    return call_end(&frame, make_matrix(&frame, table, out));
}

/* Checks that a table can be a graph, and gives a view that has values only if they are weights. */
static graph_status view_as_graph(graph_context *context, const graph_table *table,
                                  graph_table *out) {
    REQUIRE(context, table);
    TRY(table_check_square(context, table, "a graph"));
    if (table->ambiguity[0]) {
        return FAIL(context, GRAPH_ERROR_DATA, "%s", table->ambiguity);
    }
    graph_table view = *table;
    /* The distances in an edge list are not weights, so its graph is unweighted. */
    if (view.holds_distances && table_lists_edges(&view)) {
        view.values = (graph_array){0};
        view.holds_distances = view.repeats_sum = false;
    }
    *out = view;
    return GRAPH_OK;
}

static graph_status make_graph(call *frame, const graph_table *table, graph_merge merge,
                               graph_csr **out) {
    graph_context *context = frame->context;
    graph_table view;
    TRY(view_as_graph(context, table, &view));
    graph_csr *directed = NULL;
    TRY(store_entries(&frame->scratch, &view, &directed));
    graph_status status = graph_csr_symmetrize(
        context, directed, table->symmetry == GRAPH_GENERAL ? merge : GRAPH_MERGE_MAX, out);
    graph_csr_destroy(directed);
    return status;
}

graph_status graph_table_to_graph(graph_context *context, const graph_table *table,
                                  graph_merge merge, graph_csr **out) {
    call frame;
    TRY(call_begin_making_host(context, &frame, out));
    return call_end(&frame, make_graph(&frame, table, merge, out));
}

static graph_status check_alike(scope *host, const graph_team *team, const graph_table *view,
                                graph_merge merge) {
    const int64_t own[] = {view->rows, view->values.data != NULL, view->repeats_sum, merge};
    int64_t *all = NULL;
    TRY(team_collect(host, team, own, sizeof own, (void *)&all));
    if (memcmp(own, all, sizeof own) != 0) {
        return FAIL(host->context, GRAPH_ERROR_DATA,
                    "%s: differs from rank 0's table in its size, weights or merge; give all ranks "
                    "parts of one graph",
                    view->name);
    }
    return GRAPH_OK;
}

static graph_status fill_shard(scope *host, scope *keep, graph_table *view, graph_merge merge,
                               graph_shard *shard) {
    TRY(check_alike(host, &shard->team, view, merge));
    TRY(table_make_sparse(host, view));
    coo_view entries = {view->rows,        view->cols,        view->entries,
                        view->row_indices, view->col_indices, NULL};
    if (view->values.data) {
        TRY(store_import_values(host, &view->values, view->entries, true, &entries.values));
    }
    TRY(shard_assemble(host, entries, view->repeats_sum, merge, shard));
    host_hand_over(host, keep, shard->starts);
    host_hand_over(host, keep, shard->view.offsets);
    host_hand_over(host, keep, shard->view.indices);
    host_hand_over(host, keep, shard->view.values);
    return GRAPH_OK;
}

static graph_status make_shard(call *frame, const graph_table *table, graph_merge merge,
                               const graph_team *team) {
    graph_context *context = frame->context;
    graph_table view;
    TRY(view_as_graph(context, table, &view));
    TRY(check_merge(context, merge));
    graph_shard *shard = NULL;
    TRY(NEW_RESULT(frame, &shard));
    TRY(team_import(context, team, &shard->team));
    shard->holds_distances = view.holds_distances;
    merge = table->symmetry == GRAPH_GENERAL ? merge : GRAPH_MERGE_MAX;
    scope host;
    TRY(host_open(context, &host));
    return host_finish(context, &host, fill_shard(&host, &frame->result, &view, merge, shard));
}

graph_status graph_table_to_shard(graph_context *context, const graph_table *table,
                                  graph_merge merge, const graph_team *team, graph_shard **out) {
    call frame;
    TRY(call_begin_making_host(context, &frame, out));
    return call_end(&frame, make_shard(&frame, table, merge, team));
}
