/* Selects a table's names, and matches them with another's by their spelling. */
#include "io/table_state.h"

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
    return ids_select(&frame->result, &names, positions, count, &result->ids);
}

graph_status graph_names_select(graph_context *context, const graph_table *table, graph_axis axis,
                                int64_t first, int64_t count, graph_table **out) {
    call frame;
    TRY(call_begin_making_host(context, &frame, out));
    return call_end(&frame, select_range(&frame, table, axis, first, count));
}

/* Only the sought names are indexed, since they are usually the fewer. */
static graph_status match(scope *scratch, const id_list *sought, const id_list *within,
                          int32_t *positions) {
    char digits[NUMBER_BYTES];
    dictionary index = {.memory = scratch};
    int32_t *found = NULL;
    TRY(NEW_HOST(scratch, &found, sought->count));
    for (int64_t at = 0; at < sought->count; at++) {
        int64_t number = 0;
        TRY(context_poll(scratch->context));
        TRY(dictionary_add(&index, id_spelling(sought, at, digits), &number));
        positions[at] = (int32_t)number;
        found[number] = -1;
    }
    for (int64_t at = within->count - 1; at >= 0; at--) {
        TRY(context_poll(scratch->context));
        int64_t number = dictionary_find(&index, id_spelling(within, at, digits));
        if (number != NO_NAME) {
            found[number] = (int32_t)at;
        }
    }
    for (int64_t at = 0; at < sought->count; at++) {
        positions[at] = found[positions[at]];
    }
    return GRAPH_OK;
}

static graph_status find_names(call *frame, const graph_table *sought, graph_axis sought_axis,
                               const graph_table *within, graph_axis within_axis,
                               int32_t *positions) {
    REQUIRE(frame->context, sought);
    REQUIRE(frame->context, within);
    id_list wanted;
    id_list known;
    TRY(find_axis(frame->context, sought, sought_axis, &wanted));
    TRY(find_axis(frame->context, within, within_axis, &known));
    REQUIRE(frame->context, positions);
    return match(&frame->scratch, &wanted, &known, positions);
}

graph_status graph_names_find(graph_context *context, const graph_table *sought,
                              graph_axis sought_axis, const graph_table *within,
                              graph_axis within_axis, int32_t *positions) {
    call frame;
    TRY(call_begin_host(context, &frame));
    return call_end(&frame,
                    find_names(&frame, sought, sought_axis, within, within_axis, positions));
}
