/* The public accessors of a table's attributes, and their copies for derived tables. */
#include "io/attributes/attribute_set.h"

#include "io/table/element.h"

#include <math.h>

static const attribute *find_attribute(const graph_table *table, int32_t index) {
    return index >= 0 && index < graph_attributes_count(table) ? &table->attributes->columns[index]
                                                               : NULL;
}

const attribute *table_names(const graph_table *table) {
    return find_attribute(table, graph_attributes_name_column(table));
}

int32_t graph_attributes_count(const graph_table *table) {
    return table && table->attributes ? table->attributes->count : 0;
}

const char *graph_attributes_name(const graph_table *table, int32_t index) {
    const attribute *column = find_attribute(table, index);
    return column ? column->name : "";
}

graph_attribute_type graph_attributes_type(const graph_table *table, int32_t index) {
    const attribute *column = find_attribute(table, index);
    return column ? column->type : GRAPH_ATTRIBUTE_TEXT;
}

int32_t graph_attributes_name_column(const graph_table *table) {
    return table && table->attributes ? table->attributes->name_column : -1;
}

int64_t graph_attributes_value(const graph_table *table, int32_t index, int64_t row, char *text,
                               size_t size) {
    const attribute *column = find_attribute(table, index);
    return column && row >= 0 && row < table->rows
               ? id_copy(&column->values, column->codes[row], text, size)
               : -1;
}

int64_t graph_table_row_name(const graph_table *table, int64_t row, char *text, size_t size) {
    int64_t length =
        graph_attributes_value(table, graph_attributes_name_column(table), row, text, size);
    return length >= 0 ? length : graph_table_row_id(table, row, text, size);
}

span attribute_number_text(const graph_array *numbers, int64_t row, char *digits) {
    double value = element_real(numbers, row);
    if (isnan(value)) {
        return span_of("");
    }
    if (isinf(value)) {
        return span_of(value > 0 ? "Infinity" : "-Infinity");
    }
    return (span){digits, format_element(digits, numbers, row, false)};
}

graph_status attribute_select(scope *keep, const attribute *from, const int32_t *positions,
                              int64_t count, attribute *to) {
    *to = (attribute){.type = from->type, .from_graphml = from->from_graphml};
    size_t name_bytes = strlen(from->name) + 1;
    TRY(NEW_HOST(keep, &to->name, (int64_t)name_bytes));
    memcpy(to->name, from->name, name_bytes);
    TRY(NEW_HOST(keep, &to->codes, count));
    for (int64_t row = 0; row < count; row++) {
        to->codes[row] = from->codes[positions ? positions[row] : row];
    }
    return ids_keep_used(keep, &from->values, to->codes, count, &to->values);
}

graph_status attributes_select(scope *keep, attribute_set **set, const int32_t *positions,
                               int64_t count) {
    const attribute_set *from = *set;
    if (!from) {
        return GRAPH_OK;
    }
    attribute_set *to = NULL;
    TRY(NEW_HOST(keep, &to, 1));
    *to = *from;
    to->memory = scope_open(keep->context);
    TRY(NEW_HOST(keep, &to->columns, from->count));
    for (int32_t index = 0; index < from->count; index++) {
        TRY(attribute_select(keep, &from->columns[index], positions, count, &to->columns[index]));
    }
    *set = to;
    return GRAPH_OK;
}
