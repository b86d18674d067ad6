/* The induced subgraph of a table. Only a later reader knows whether the values are strengths,
 * whose repeats add up, or lengths, whose repeats do not. So the entries stay as they are listed.
 */
#include "graph/runtime/array_transfer.h"
#include "io/table/derived.h"

#include <graph/subgraph.h>

#include <stdio.h>

/* Gives each vertex its index in the subgraph, or DROPPED. */
static graph_status place_vertices(scope *scratch, const graph_table *table,
                                   const graph_array *vertices, int32_t **places) {
    int64_t *listed = NULL;
    TRY(array_export(scratch, vertices, GRAPH_INT64, "vertices", &listed));
    TRY(NEW_HOST(scratch, places, table->rows));
    for (int64_t vertex = 0; vertex < table->rows; vertex++) {
        (*places)[vertex] = DROPPED;
    }
    for (int64_t at = 0; at < vertices->rows; at++) {
        if (listed[at] < 0 || listed[at] >= table->rows) {
            return FAIL(scratch->context, GRAPH_ERROR_DATA,
                        "`vertices` has %lld, and %s has %lld vertices; count them from 0",
                        (long long)listed[at], table->name, (long long)table->rows);
        }
        (*places)[listed[at]] = 0;
    }
    for (int32_t vertex = 0, kept = 0; vertex < table->rows; vertex++) {
        (*places)[vertex] = (*places)[vertex] == DROPPED ? DROPPED : kept++;
    }
    return GRAPH_OK;
}

static graph_status keep_placed(scope *scratch, graph_table *view, const int32_t *places) {
    int32_t *positions = NULL;
    TRY(NEW_HOST(scratch, &positions, view->rows));
    int64_t count = 0;
    for (int32_t vertex = 0; vertex < view->rows; vertex++) {
        if (places[vertex] != DROPPED) {
            positions[count++] = vertex;
        }
    }
    TRY(table_make_sparse(scratch, view));
    TRY(table_filter(scratch, view, (entry_filter){.row_places = places, .col_places = places}));
    /* Even if every vertex is kept, an output must name them as the table does. */
    view->ids.given = true;
    return table_keep_vertices(scratch, view, positions, count);
}

/* Writing the column would present it as the weights, and so hide the doubt. */
static void drop_ambiguous_column(scope *scratch, graph_table *view) {
    snprintf(view->warnings[view->warning_count++], MESSAGE_BYTES,
             "%.300s: %s may not be the weights, so the subgraph leaves it out; to keep it, choose "
             "it with --weights",
             view->name, view->weights);
    table_drop_values(scratch, view);
    table_forget_ambiguity(view);
    view->repeats_sum = false;
}

static graph_status lists_one_way(scope *scratch, const graph_table *table, bool *one_way) {
    graph_table pattern = *table;
    pattern.values = pattern.imaginary = (graph_array){0};
    /* A scope of its own keeps the sort from freeing the table's arrays. */
    scope sorting = scope_open(scratch->context);
    graph_status status =
        table_is_sorted(table) ? GRAPH_OK : table_sort(&sorting, &pattern, ORDER_BY_ROW);
    *one_way = status == GRAPH_OK && table_lists_one_way(&pattern);
    return scope_finish(&sorting, status);
}

/* The subgraph may have lost the pairs whose two directions showed that the whole graph is
 * directed, so it declares that. An undirected one becomes symmetric, which every format shows,
 * unless that would make repeats of the two directions of a weighted pair. */
static graph_status settle_direction(scope *scratch, const graph_table *whole, graph_table *view) {
    if (view->symmetry != GRAPH_GENERAL || view->direction == GRAPH_AS_LISTED) {
        return GRAPH_OK;
    }
    bool one_way = false;
    TRY(lists_one_way(scratch, view, &one_way));
    if (view->direction == GRAPH_UNDIRECTED) {
        if (one_way || view->counts_lines || (!view->values.data && !view->repeats_sum)) {
            table_fold(view);
            view->distinct = view->distinct && one_way;
        }
        return GRAPH_OK;
    }
    TRY(one_way && !whole->dense ? lists_one_way(scratch, whole, &one_way) : GRAPH_OK);
    view->direction = one_way ? GRAPH_DIRECTION_AUTO : GRAPH_AS_LISTED;
    return GRAPH_OK;
}

static graph_status make_subgraph(call *frame, const graph_table *table,
                                  const graph_array *vertices, graph_direction direction) {
    graph_context *context = frame->context;
    scope *scratch = &frame->scratch;
    REQUIRE(context, table);
    TRY(array_check_vector(context, vertices, -1, "vertices"));
    if ((unsigned)direction > GRAPH_AS_LISTED) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "`direction` is %d; give a graph_direction",
                    (int)direction);
    }
    TRY(table_check_square(context, table, "a graph"));
    int32_t *places = NULL;
    graph_table *view = NULL;
    TRY(place_vertices(scratch, table, vertices, &places));
    TRY(derived_begin(frame, table, &view));
    TRY(keep_placed(scratch, view, places));
    view->warning_count = 0;
    view->is_features = false;
    view->keeps_repeats = true;
    if (view->weights_ambiguous) {
        drop_ambiguous_column(scratch, view);
    }
    direction = direction == GRAPH_DIRECTION_AUTO ? graph_table_direction(table) : direction;
    view->direction = direction == GRAPH_DIRECTED ? GRAPH_AS_LISTED : direction;
    TRY(settle_direction(scratch, table, view));
    return derived_finish(frame, table, table, view);
}

graph_status graph_table_subgraph(graph_context *context, const graph_table *table,
                                  const graph_array *vertices, graph_direction direction,
                                  graph_table **out) {
    call frame;
    TRY(is_on_device(vertices) ? call_begin_making(context, &frame, out)
                               : call_begin_making_host(context, &frame, out));
    return call_end(&frame, make_subgraph(&frame, table, vertices, direction));
}
