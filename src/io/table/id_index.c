#include "io/table/id_index.h"

#include "io/detect/spellings.h"

/* Visits the ids backwards, so that a repeated id ends up with its first position. */
static graph_status build_map(id_index *index, id_match match) {
    struct id_map *map = &index->maps[match];
    map->names.memory = index->memory;
    TRY(NEW_HOST(index->memory, &map->recurs, index->ids.count));
    TRY(NEW_HOST(index->memory, &map->positions, index->ids.count));
    for (int64_t at = index->ids.count - 1, number = 0; at >= 0; at--) {
        char digits[NUMBER_BYTES];
        span id = id_text(&index->ids, at, digits);
        TRY(context_poll(index->memory->context));
        TRY(match == MATCH_EXACT ? dictionary_add(&map->names, id, &number)
                                 : spellings_add_canonical(&map->names, id, &number));
        map->positions[number] = (int32_t)at;
        map->recurs[at] = number < map->listed;
        map->listed = map->names.count;
    }
    return GRAPH_OK;
}

graph_status id_index_match(id_index *index, id_match match, span id, int64_t *position) {
    struct id_map *map = &index->maps[match];
    TRY(map->names.memory ? GRAPH_OK : build_map(index, match));
    int64_t number = match == MATCH_EXACT ? dictionary_find(&map->names, id) : NO_NAME;
    TRY(match == MATCH_EXACT ? GRAPH_OK : spellings_add_canonical(&map->names, id, &number));
    *position = number != NO_NAME && number < map->listed ? map->positions[number] : NO_NAME;
    return GRAPH_OK;
}

graph_status id_index_find(id_index *index, span id, int64_t *position) {
    TRY(id_index_match(index, MATCH_EXACT, id, position));
    bool settled = *position != NO_NAME || span_length(id) == 0;
    return settled ? GRAPH_OK : id_index_match(index, MATCH_EQUIVALENT, id, position);
}
