/* The attributes that a table holds for its rows. */
#pragma once

#include "io/table/table_state.h"

#include <graph/attributes.h>

enum {
    MISSING_VALUE = -1
};

/* Each distinct value is stored once, as text. */
typedef struct attribute {
    char *name;
    graph_attribute_type type;
    bool from_graphml; /* it came with the graph, where a name such as "size" says how to draw */
    id_list values;
    int32_t *codes; /* for each row, the position of its value, or MISSING_VALUE */
} attribute;

typedef struct attribute_set {
    scope memory; /* empty if the set lies in its table's own memory */
    attribute *columns;
    int32_t count;
    int32_t name_column; /* or -1 */
    int32_t id_column;   /* where the ids stood among the file's columns, or -1 */
} attribute_set;

/* These convert between an attribute's index and its position among the file's columns. The ids
 * have no index, and give -1, as does the position -1. */
static inline int32_t attribute_position(const attribute_set *set, int32_t index) {
    return index + (set->id_column >= 0 && index >= set->id_column);
}

static inline int32_t attribute_at_position(const attribute_set *set, int32_t position) {
    return position == set->id_column
               ? -1
               : position - (set->id_column >= 0 && position > set->id_column);
}

/* The attribute that holds the names, or NULL. `table` may be NULL. */
const attribute *table_names(const graph_table *table);

/* A row's value; empty if it is missing. */
static inline span attribute_text(const attribute *column, int64_t row) {
    int32_t code = column->codes[row];
    return code == MISSING_VALUE ? span_of("") : id_text(&column->values, code, NULL);
}

/* A number as an attribute holds it; empty for NaN. `digits` has NUMBER_BYTES. */
span attribute_number_text(const graph_array *numbers, int64_t row, char *digits);

/* Replaces `*set`, unless it is NULL, by a copy in `keep` of its rows at `count` positions; with
 * NULL for `positions`, of the first ones. */
MUST_USE graph_status attributes_select(scope *keep, attribute_set **set, const int32_t *positions,
                                        int64_t count);

/* The same for one attribute. */
MUST_USE graph_status attribute_select(scope *keep, const attribute *from, const int32_t *positions,
                                       int64_t count, attribute *to);
