/* Tables whose rows and columns are two different sets of things, such as users and movies. */
#include "io/read/reading.h"
#include "io/table/table_entries.h"

const char TWO_SIDES[] = "these are two different sets, such as users and movies; read the file as "
                         "a graph for the bipartite graph of them";

graph_status table_split_sides(scope *keep, graph_table *table) {
    id_list both = table->ids;
    TRY(ids_keep_used(keep, &both, table->row_indices, table->entries, &table->ids));
    TRY(ids_keep_used(keep, &both, table->col_indices, table->entries, &table->col_ids));
    table->rows = table->ids.count;
    table->cols = table->col_ids.count;
    table->cols_apart = TWO_SIDES;
    return GRAPH_OK;
}

/* The header's names for the two sides if it has distinct ones, and else "row" and "column". */
static void name_sides(const graph_table *table, span *names) {
    names[0] = names[1] = span_of("");
    for (int64_t column = 0; column < table->column_count; column++) {
        graph_column_role role = table->columns[column].role;
        if (role == GRAPH_COLUMN_SOURCE || role == GRAPH_COLUMN_TARGET) {
            names[role == GRAPH_COLUMN_TARGET] = span_of(graph_table_column_name(table, column));
        }
    }
    if (span_length(names[0]) == 0 || span_length(names[1]) == 0 ||
        span_equal(names[0], names[1])) {
        names[0] = span_of("row");
        names[1] = span_of("column");
    }
}

/* Adds each id, after the side's name and a colon unless that name is empty, and gives its key. */
static graph_status add_side(dictionary *vertices, const id_list *ids, span side, int32_t *keys) {
    char *prefixed = NULL;
    for (int64_t index = 0, capacity = 0, number = 0; index < ids->count; index++) {
        char digits[NUMBER_BYTES];
        span id = id_text(ids, index, digits);
        if (span_length(side) > 0) {
            if (!prefixed || span_length(side) + span_length(id) >= capacity) {
                capacity = 2 * (span_length(side) + span_length(id));
                TRY(RESIZE_HOST(vertices->memory, &prefixed, capacity));
            }
            char *colon = span_copy(prefixed, side);
            *colon = ':';
            id = (span){prefixed, span_copy(colon + 1, id)};
        }
        TRY(dictionary_add(vertices, id, &number));
        keys[index] = (int32_t)~number;
        TRY(context_poll(vertices->memory->context));
    }
    return GRAPH_OK;
}

static graph_status add_both_sides(const graph_table *table, const span *sides,
                                   dictionary *vertices, int32_t *keys) {
    id_list col_ids = table_col_ids(table);
    *vertices = (dictionary){.memory = vertices->memory};
    TRY(add_side(vertices, &table->ids, sides[0], keys));
    return add_side(vertices, &col_ids, sides[1], keys + table->rows);
}

graph_status table_join_sides(reading *job) {
    graph_table *table = job->table;
    if (table->cols_apart != TWO_SIDES) {
        return GRAPH_OK;
    }
    key_columns keys = {.count = 1, .length = table->rows + table->cols};
    TRY(reading_check_shape(job, 0, keys.length, keys.length));
    TRY(table->symmetry == GRAPH_GENERAL ? table_make_sparse(job->keep, table)
                                         : table_make_canonical(job->keep, table));
    TRY(NEW_HOST(job->scratch, &keys.keys[0], keys.length));
    dictionary vertices = {.memory = job->scratch};
    span sides[2] = {span_of(""), span_of("")};
    TRY(add_both_sides(table, sides, &vertices, keys.keys[0]));
    if (vertices.count < keys.length) {
        name_sides(table, sides);
        TRY(add_both_sides(table, sides, &vertices, keys.keys[0]));
    }
    TRY(ids_from_keys(job->keep, &vertices, &keys, &table->ids));
    for (int64_t entry = 0; entry < table->entries; entry++) {
        table->row_indices[entry] = keys.keys[0][table->row_indices[entry]];
        table->col_indices[entry] = keys.keys[0][table->rows + table->col_indices[entry]];
    }
    scope_free(job->keep, keys.keys[0]);
    table->rows = table->cols = table->ids.count;
    table->col_ids = table->symbols = table->classes = (id_list){0};
    table->labels = NULL;
    table->cols_apart = NULL;
    /* A matrix of users by movies does not say that its edges lead from the users. */
    if (table->direction != GRAPH_UNDIRECTED) {
        table->direction = GRAPH_DIRECTION_AUTO;
    }
    table->is_features = table->open_ended = false;
    return GRAPH_OK;
}
