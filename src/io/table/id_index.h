/* Finds the position of an id in a list. Each hash table is built when it is first needed. */
#pragma once

#include "io/table/table_state.h"

typedef enum id_match {
    MATCH_EXACT,     /* the same bytes */
    MATCH_EQUIVALENT /* the same Unicode text, or the same number, as 1 and 1.0 are */
} id_match;

/* Starts as {.memory = ..., .ids = ...}, and must not be moved after the first lookup. */
typedef struct id_index {
    scope *memory;
    id_list ids;
    const graph_table *table; /* that the ids belong to, for messages; may be NULL */
    struct id_map {
        dictionary names;
        int64_t listed;     /* names from this number on are not in `ids`, and were only sought */
        int32_t *positions; /* of each listed name's first occurrence */
        bool *recurs;       /* for each position: whether a later id matches it */
    } maps[MATCH_EQUIVALENT + 1];
} id_index;

/* Gives the first position whose id matches, or NO_NAME. */
MUST_USE graph_status id_index_match(id_index *index, id_match match, span id, int64_t *position);

/* Gives an exact match if there is one, or else an equivalent one, or else NO_NAME. */
MUST_USE graph_status id_index_find(id_index *index, span id, int64_t *position);
