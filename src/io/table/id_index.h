/* Finds a table's rows by their ids, in the table's own spelling or an equivalent one. */
#ifndef GRAPH_SRC_IO_TABLE_ID_INDEX_H
#define GRAPH_SRC_IO_TABLE_ID_INDEX_H

#include "io/table/table_state.h"

typedef struct id_index {
    const graph_table *table;
    dictionary exact;     /* an id's number is its row */
    dictionary canonical; /* made when an id is first missed */
    int32_t *rows;        /* for each canonical spelling that the table has */
    int64_t canonical_count;
} id_index;

/* The index must not be moved afterwards. */
MUST_USE graph_status id_index_make(scope *owner, const graph_table *table, id_index *index);

/* Gives an id's row, or NO_NAME. */
MUST_USE graph_status id_index_find(id_index *index, span id, int64_t *row);

#endif
