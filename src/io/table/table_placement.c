#include "io/table/table_placement.h"

enum {
    MISSING = -1
};

/* Finds ids by their spelling. Ids that count up need no dictionary. */
typedef struct id_index {
    id_list ids;
    dictionary names;
    int32_t *positions; /* of each name's first occurrence; NULL if the ids count up */
} id_index;

static graph_status make_index(scope *scratch, const id_list *ids, id_index *index) {
    *index = (id_index){.ids = *ids, .names = {.memory = scratch}};
    if (!ids->offsets && !ids->numbers) {
        return GRAPH_OK;
    }
    TRY(NEW_HOST(scratch, &index->positions, ids->count));
    for (int64_t at = ids->count - 1; at >= 0; at--) {
        char digits[NUMBER_BYTES];
        int64_t number = 0;
        TRY(context_poll(scratch->context));
        TRY(dictionary_add(&index->names, id_text(ids, at, digits), &number));
        index->positions[number] = (int32_t)at;
    }
    return GRAPH_OK;
}

static int32_t find_position(const id_index *index, const id_list *ids, int64_t at) {
    char digits[NUMBER_BYTES];
    span id = id_text(ids, at, digits);
    if (index->positions) {
        int64_t number = dictionary_find(&index->names, id);
        return number == NO_NAME ? MISSING : index->positions[number];
    }
    int64_t value = 0;
    bool inside = span_to_count(id, &value) && value >= index->ids.first &&
                  value - index->ids.first < index->ids.count;
    return inside ? (int32_t)(value - index->ids.first) : MISSING;
}

/* Each id is looked up once, unless there are more ids than entries. */
static graph_status renumber(scope *scratch, const graph_table *table, const id_list *old_ids,
                             const id_index *index, int32_t *indices) {
    int32_t *known = NULL;
    TRY(old_ids->count <= table->entries ? NEW_HOST(scratch, &known, old_ids->count) : GRAPH_OK);
    for (int64_t at = 0; known && at < old_ids->count; at++) {
        known[at] = find_position(index, old_ids, at);
    }
    for (int64_t entry = 0; entry < table->entries; entry++) {
        int32_t old = indices[entry];
        indices[entry] = known ? known[old] : find_position(index, old_ids, old);
        if (indices[entry] == MISSING) {
            char digits[NUMBER_BYTES];
            return FAIL(scratch->context, GRAPH_ERROR_DATA,
                        "%s: its metadata lacks the id '%s'; write the file again, or remove the "
                        "metadata",
                        table->name, span_excerpt(id_text(old_ids, old, digits)).text);
        }
    }
    return context_poll(scratch->context);
}

graph_status table_place_entries(scope *scratch, graph_table *table, id_list ids, id_list col_ids) {
    id_list old_col_ids = table_col_ids(table);
    id_index index;
    TRY(make_index(scratch, &ids, &index));
    TRY(renumber(scratch, table, &table->ids, &index, table->row_indices));
    TRY(col_ids.given ? make_index(scratch, &col_ids, &index) : GRAPH_OK);
    TRY(renumber(scratch, table, &old_col_ids, &index, table->col_indices));
    table->ids = ids;
    table->col_ids = col_ids;
    table->rows = ids.count;
    table->cols = index.ids.count;
    table->cols_apart = NULL;
    return GRAPH_OK;
}

graph_status table_has_shuffled_columns(scope *scratch, const graph_table *table, bool *shuffled) {
    *shuffled = table->rows == table->cols && table->ids.given && table->col_ids.given &&
                !ids_are_equal(&table->ids, &table->col_ids);
    if (!*shuffled) {
        return GRAPH_OK;
    }
    id_index index;
    TRY(make_index(scratch, &table->col_ids, &index));
    for (int64_t row = 0; *shuffled && row < table->rows; row++) {
        *shuffled = find_position(&index, &table->ids, row) != MISSING;
    }
    return GRAPH_OK;
}
