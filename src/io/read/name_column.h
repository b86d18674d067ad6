/* A name for each row, gathered in order, which becomes the rows' ids or their labels. */
#ifndef GRAPH_SRC_IO_READ_NAME_COLUMN_H
#define GRAPH_SRC_IO_READ_NAME_COLUMN_H

#include "io/read/reading.h"

/* Starts as {.names = {.memory = ...}}. */
typedef struct name_column {
    dictionary names;
    int32_t *keys; /* as in ids.h */
    int64_t count;
    int64_t repeat_line; /* of the first name that came before, or 0 */
    int64_t repeated;    /* its number */
} name_column;

/* Fails for a name with a NUL or a line break, as adding one does. */
MUST_USE graph_status name_column_add(const reading *job, name_column *column, text_field name,
                                      int64_t line);

/* The names as they came, in the table's memory. */
MUST_USE graph_status name_column_list(reading *job, const name_column *column, id_list *ids);

/* Each uses the column up. Ids must be distinct. */
MUST_USE graph_status name_column_make_ids(reading *job, const name_column *column);
MUST_USE graph_status name_column_make_labels(reading *job, name_column *column);

typedef enum names_target {
    NAMES_OF_ROWS,
    NAMES_OF_COLUMNS
} names_target;

/* Names the table's rows or columns after the first field, up to a tab, of each line of a file. */
MUST_USE graph_status names_read_file(const reading *job, const char *path, const char *member,
                                      names_target target);

#endif
