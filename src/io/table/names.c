/* Selects a range of a table's names, and finds one table's names among another's. */
#include "io/attributes/attribute_set.h"
#include "io/table/id_index.h"

#include <graph/names.h>

static graph_status find_axis(graph_context *context, const graph_table *table, graph_axis axis,
                              id_list *names) {
    if ((unsigned)axis > GRAPH_AXIS_CLASSES) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "there is no axis %d; give a graph_axis",
                    (int)axis);
    }
    const id_list axes[] = {table->ids, table_col_ids(table), table->classes};
    *names = axes[axis];
    return GRAPH_OK;
}

static graph_status select_range(call *frame, const graph_table *table, graph_axis axis,
                                 int64_t first, int64_t count) {
    REQUIRE(frame->context, table);
    id_list names;
    TRY(find_axis(frame->context, table, axis, &names));
    if (first < 0 || count < 0 || first > names.count - count) {
        return FAIL(frame->context, GRAPH_ERROR_ARGUMENT,
                    "there are %lld names, and %lld from %lld were asked for; ask for fewer",
                    (long long)names.count, (long long)count, (long long)first);
    }
    int32_t *positions = NULL;
    TRY(NEW_HOST(&frame->scratch, &positions, count));
    for (int64_t at = 0; at < count; at++) {
        positions[at] = (int32_t)(first + at);
    }
    graph_table *result = NULL;
    TRY(NEW_RESULT(frame, &result));
    memcpy(result->name, table->name, sizeof result->name);
    result->format = "names";
    result->rows = count;
    result->cell_values = table->cell_values;
    TRY(ids_select(&frame->result, &names, positions, count, &result->ids));
    result->attributes = axis == GRAPH_AXIS_ROWS ? table->attributes : NULL;
    TRY(attributes_select(&frame->result, &result->attributes, positions, count));
    if (axis != GRAPH_AXIS_ROWS || !table->labels) {
        return GRAPH_OK;
    }
    TRY(NEW_HOST(&frame->result, &result->labels, count));
    memcpy(result->labels, table->labels + first, (size_t)count * sizeof *result->labels);
    return ids_select(&frame->result, &table->classes, NULL, table->classes.count,
                      &result->classes);
}

graph_status graph_names_select(graph_context *context, const graph_table *table, graph_axis axis,
                                int64_t first, int64_t count, graph_table **out) {
    call frame;
    TRY(call_begin_making_host(context, &frame, out));
    return call_end(&frame, select_range(&frame, table, axis, first, count));
}

static graph_status find_names(call *frame, const graph_table *sought, graph_axis sought_axis,
                               const graph_table *within, graph_axis within_axis,
                               int32_t *positions) {
    REQUIRE(frame->context, sought);
    REQUIRE(frame->context, within);
    id_list wanted;
    id_index known = {.memory = &frame->scratch};
    TRY(find_axis(frame->context, sought, sought_axis, &wanted));
    TRY(find_axis(frame->context, within, within_axis, &known.ids));
    REQUIRE(frame->context, positions);
    for (int64_t at = 0, position = 0; at < wanted.count; at++) {
        char digits[NUMBER_BYTES];
        TRY(context_poll(frame->context));
        TRY(id_index_find(&known, id_text(&wanted, at, digits), &position));
        positions[at] = (int32_t)position;
    }
    return GRAPH_OK;
}

graph_status graph_names_find(graph_context *context, const graph_table *sought,
                              graph_axis sought_axis, const graph_table *within,
                              graph_axis within_axis, int32_t *positions) {
    call frame;
    TRY(call_begin_host(context, &frame));
    return call_end(&frame,
                    find_names(&frame, sought, sought_axis, within, within_axis, positions));
}
