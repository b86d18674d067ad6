/* The facts about a table's columns that are needed to match them with another table's. */
#pragma once

#include "io/table/table_state.h"

typedef enum column_naming {
    COLUMNS_UNNAMED,
    COLUMNS_COUNTED, /* a header such as 0, 1, 2, which programs write when they have no names */
    COLUMNS_NAMED
} column_naming;

typedef struct column_set {
    const graph_table *table;
    column_naming naming;
    id_list names; /* numbers, if the columns are unnamed */
    bool open;     /* a column that the table does not list is all zeros, rather than unknown */
} column_set;

/* The names point into the table, or into `scratch`. */
MUST_USE graph_status column_set_of(scope *scratch, const graph_table *table, column_set *set);

/* Gives the name at `index`. A numeric name may be written into `digits`, of NUMBER_BYTES. */
typedef span name_getter(const void *source, int64_t index, char *digits);

/* Copies `count` names into `keep`. */
MUST_USE graph_status names_gather(scope *keep, name_getter *spell, const void *source,
                                   int64_t count, id_list *out);

/* Copies `count` strings that follow one another, each ended by a NUL, into `keep`. */
MUST_USE graph_status names_split(scope *keep, scope *scratch, const char *names, int64_t count,
                                  id_list *out);
