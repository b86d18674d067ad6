/* Converts a table to a network: settles what its file says of direction and of its values, and
 * leaves the rest to graph_network_create. */
#include "io/table/table_entries.h"

#include <stdio.h>

static graph_status refuse(graph_context *context, const char *message) {
    return FAIL(context, GRAPH_ERROR_DATA, "%s", message);
}

static graph_status check_values(graph_context *context, const graph_table *table, bool lengths) {
    if (table->weights_ambiguous) {
        return refuse(context, table->ambiguity);
    }
    if (lengths && table->length_fault[0]) {
        return refuse(context, table->length_fault);
    }
    if (lengths && table->lost_lengths && !table->values.data) {
        return FAIL(context, GRAPH_ERROR_DATA,
                    "%s: was written without a column of its source that may hold the lengths; use "
                    "the original file, or count hops with --weights none",
                    table->name);
    }
    if (lengths && table->lost_lengths) {
        return FAIL(context, GRAPH_ERROR_DATA,
                    "%s: the values are sums of repeated edges, or were kept in place of a column "
                    "of lengths; use the original file, or convert that to .mtx, with --weights "
                    "COLUMN if it has several",
                    table->name);
    }
    if (table->ambiguity[0] && !table->beyond_float32) {
        return refuse(context, table->ambiguity);
    }
    if (!lengths && table->holds_distances && !table_lists_edges(table)) {
        return FAIL(context, GRAPH_ERROR_DATA,
                    "%s: the values are distances, and would count as strengths; use --weights "
                    "none, or write a graph of similarities",
                    table->name);
    }
    return GRAPH_OK;
}

/* Passes on the library's message, after the file's name. */
static graph_status create(graph_context *context, const graph_table *view,
                           const graph_network_options *options, graph_network **out) {
    graph_array sources = graph_table_row_indices(view);
    graph_array targets = graph_table_col_indices(view);
    graph_status status =
        graph_network_create(context, view->rows, &sources, &targets,
                             view->values.data ? &view->values : NULL, options, out);
    if (status != GRAPH_ERROR_DATA) {
        return status;
    }
    char message[MESSAGE_BYTES];
    snprintf(message, sizeof message, "%s", graph_context_error(context));
    context_clear_error(context);
    return FAIL(context, status, "%s: %s", view->name, message);
}

/* Whether the network's count of edges proves that the pattern it was made from had no repeats. */
static bool lacks_repeats(const graph_table *view, const graph_network_options *options,
                          const graph_network *network) {
    int64_t edges = graph_network_edges(network);
    bool both_ways = options->direction != GRAPH_UNDIRECTED && !graph_network_is_directed(network);
    return view->entries == (both_ways ? 2 * edges - graph_network_self_loops(network) : edges);
}

static graph_status make_network(call *frame, const graph_table *table,
                                 const graph_network_options *theirs, graph_network **out) {
    graph_context *context = frame->context;
    graph_network_options options = {0};
    REQUIRE(context, table);
    TRY(sized_struct_read(context, theirs, &options, sizeof options));
    options.size = sizeof options;
    TRY(table_check_square(context, table, "a graph"));
    bool strengths = options.weighting == GRAPH_STRENGTHS;
    bool lengths = options.weighting == GRAPH_LENGTHS;
    TRY(strengths || lengths ? check_values(context, table, lengths) : GRAPH_OK);
    graph_table view = *table;
    TRY(table_make_sparse(&frame->scratch, &view));
    if (!lengths && (!strengths || view.holds_distances)) {
        view.values = view.imaginary = (graph_array){0};
        view.repeats_sum = false;
    }
    if (options.direction == GRAPH_DIRECTION_AUTO) {
        options.direction = graph_table_direction(table);
    }
    if (options.direction == GRAPH_UNDIRECTED && graph_table_merge_rule(&view) == GRAPH_MERGE_SUM) {
        TRY(table_symmetrize(&frame->scratch, &view, GRAPH_MERGE_SUM));
    }
    TRY(options.direction == GRAPH_UNDIRECTED ? GRAPH_OK
                                              : table_make_general(&frame->scratch, &view));
    TRY(create(context, &view, &options, out));
    if (!strengths || view.values.data || !view.repeats_sum ||
        lacks_repeats(&view, &options, *out)) {
        return GRAPH_OK;
    }
    /* This pattern may have duplicates that must add up, so start again with explicit ones. */
    graph_network_destroy(*out);
    *out = NULL;
    TRY(table_give_ones(&frame->scratch, &view));
    return create(context, &view, &options, out);
}

graph_status graph_table_to_network(graph_context *context, const graph_table *table,
                                    const graph_network_options *options, graph_network **out) {
    call frame;
    TRY(call_begin_making_host(context, &frame, out));
    return call_end(&frame, make_network(&frame, table, options, out));
}
