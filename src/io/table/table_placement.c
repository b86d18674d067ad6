/* Renumbers a table's entries for other lists of ids, such as those that metadata restores. */
#include "io/table/id_index.h"
#include "io/table/table_entries.h"

/* Finds id number `at` of `ids` in the index. Consecutive numbers need no hash table. */
static graph_status find_position(id_index *index, const id_list *ids, int64_t at,
                                  int32_t *position) {
    char digits[NUMBER_BYTES];
    span id = id_text(ids, at, digits);
    int64_t found = NO_NAME;
    int64_t value = 0;
    if (index->ids.offsets || index->ids.numbers) {
        TRY(id_index_match(index, MATCH_EXACT, id, &found));
    } else if (span_to_count(id, &value) && value >= index->ids.first &&
               value - index->ids.first < index->ids.count) {
        found = value - index->ids.first;
    }
    *position = (int32_t)found;
    return GRAPH_OK;
}

/* Each id is looked up once, unless there are more ids than entries. */
static graph_status renumber(scope *scratch, const graph_table *table, const id_list *old_ids,
                             id_index *index, int32_t *indices) {
    int32_t *known = NULL;
    TRY(old_ids->count <= table->entries ? NEW_HOST(scratch, &known, old_ids->count) : GRAPH_OK);
    for (int64_t at = 0; known && at < old_ids->count; at++) {
        TRY(find_position(index, old_ids, at, &known[at]));
    }
    for (int64_t entry = 0; entry < table->entries; entry++) {
        int32_t old = indices[entry];
        indices[entry] = known ? known[old] : NO_NAME;
        TRY(known ? GRAPH_OK : find_position(index, old_ids, old, &indices[entry]));
        if (indices[entry] == NO_NAME) {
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
    id_index index = {.memory = scratch, .ids = ids};
    TRY(renumber(scratch, table, &table->ids, &index, table->row_indices));
    index = col_ids.given ? (id_index){.memory = scratch, .ids = col_ids} : index;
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
    id_index index = {.memory = scratch, .ids = table->col_ids};
    for (int32_t row = 0, position = 0; *shuffled && row < table->rows; row++) {
        TRY(find_position(&index, &table->ids, row, &position));
        *shuffled = position != NO_NAME;
    }
    return GRAPH_OK;
}
