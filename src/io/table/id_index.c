#include "io/table/id_index.h"

#include "io/detect/spellings.h"

graph_status id_index_make(scope *owner, const graph_table *table, id_index *index) {
    *index = (id_index){.table = table, .exact.memory = owner, .canonical.memory = owner};
    for (int64_t row = 0, number = 0; row < table->ids.count; row++) {
        char digits[NUMBER_BYTES];
        TRY(context_poll(owner->context));
        TRY(dictionary_add(&index->exact, id_text(&table->ids, row, digits), &number));
    }
    return GRAPH_OK;
}

static graph_status add_canonical_ids(id_index *index) {
    TRY(NEW_HOST(index->exact.memory, &index->rows, index->exact.count));
    for (int64_t row = index->exact.count - 1, number = 0; row >= 0; row--) {
        TRY(context_poll(index->exact.memory->context));
        TRY(spellings_add_canonical(&index->canonical, dictionary_name(&index->exact, row),
                                    &number));
        index->rows[number] = (int32_t)row;
    }
    index->canonical_count = index->canonical.count;
    return GRAPH_OK;
}

graph_status id_index_find(id_index *index, span id, int64_t *row) {
    *row = dictionary_find(&index->exact, id);
    if (*row != NO_NAME || span_length(id) == 0) {
        return GRAPH_OK;
    }
    TRY(index->rows ? GRAPH_OK : add_canonical_ids(index));
    int64_t number = 0;
    TRY(spellings_add_canonical(&index->canonical, id, &number));
    *row = number < index->canonical_count ? index->rows[number] : NO_NAME;
    return GRAPH_OK;
}
