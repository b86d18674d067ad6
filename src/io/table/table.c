/* The public accessors of a table. */
#include "graph/runtime/array_transfer.h"
#include "io/attributes/attribute_set.h"

static const graph_table EMPTY = {.format = ""};

static const graph_table *or_empty(const graph_table *table) {
    return table ? table : &EMPTY;
}

void graph_table_destroy(graph_table *table) {
    if (table && table->attributes) {
        scope_close(&table->attributes->memory);
    }
    if (table) {
        scope_close(&table->memory);
    }
}

const char *graph_table_format(const graph_table *table) {
    return or_empty(table)->format;
}

int64_t graph_table_rows(const graph_table *table) {
    return or_empty(table)->rows;
}

int64_t graph_table_cols(const graph_table *table) {
    return or_empty(table)->cols;
}

int64_t graph_table_entries(const graph_table *table) {
    return or_empty(table)->entries;
}

bool graph_table_is_dense(const graph_table *table) {
    return or_empty(table)->dense;
}

int64_t graph_table_first_row(const graph_table *table) {
    return or_empty(table)->first_row;
}

const graph_table *graph_table_whole(const graph_table *table) {
    return table && table->whole ? table->whole : table;
}

bool graph_table_is_graph(const graph_table *table) {
    return table && table->rows == table->cols && !table->cols_apart;
}

bool graph_table_holds_distances(const graph_table *table) {
    return or_empty(table)->holds_distances;
}

graph_symmetry graph_table_symmetry(const graph_table *table) {
    return or_empty(table)->symmetry;
}

graph_direction graph_table_direction(const graph_table *table) {
    table = or_empty(table);
    return table->symmetry == GRAPH_GENERAL ? table->direction : GRAPH_UNDIRECTED;
}

bool table_lists_edges(const graph_table *table) {
    return span_is_one_of(span_of(table->format), "edges graphml gml pajek dimacs adjlist");
}

graph_merge graph_table_merge_rule(const graph_table *table) {
    return table && table->counts_lines && table->values.data ? GRAPH_MERGE_SUM : GRAPH_MERGE_MAX;
}

graph_array graph_table_row_indices(const graph_table *table) {
    table = or_empty(table);
    return array_view(table->row_indices, table->entries, GRAPH_INT32, GRAPH_HOST);
}

graph_array graph_table_col_indices(const graph_table *table) {
    table = or_empty(table);
    return array_view(table->col_indices, table->entries, GRAPH_INT32, GRAPH_HOST);
}

graph_array graph_table_values(const graph_table *table) {
    return or_empty(table)->values;
}

graph_array graph_table_imaginary(const graph_table *table) {
    return or_empty(table)->imaginary;
}

int64_t graph_table_row_id(const graph_table *table, int64_t row, char *text, size_t size) {
    return id_copy(&or_empty(table)->ids, row, text, size);
}

id_list table_col_ids(const graph_table *table) {
    if (table->col_ids.given) {
        return table->col_ids;
    }
    return table->rows == table->cols && !table->cols_apart &&
                   (table->ids.given || !table->is_features)
               ? table->ids
               : (id_list){.count = table->cols, .first = table->base};
}

bool ids_are_equal(const id_list *left, const id_list *right) {
    if (left->count != right->count) {
        return false;
    }
    if (left->offsets == right->offsets && left->numbers == right->numbers) {
        return left->offsets || left->numbers || left->first == right->first || left->count == 0;
    }
    for (int64_t at = 0; at < left->count; at++) {
        char digits[2][NUMBER_BYTES];
        if (!span_equal(id_text(left, at, digits[0]), id_text(right, at, digits[1]))) {
            return false;
        }
    }
    return true;
}

int64_t graph_table_col_id(const graph_table *table, int64_t col, char *text, size_t size) {
    id_list ids = table_col_ids(or_empty(table));
    return id_copy(&ids, col, text, size);
}

int64_t graph_table_col_symbol(const graph_table *table, int64_t col, char *text, size_t size) {
    return table && table->symbols.given ? id_copy(&table->symbols, col, text, size)
                                         : graph_table_col_id(table, col, text, size);
}

graph_type table_value_type(const graph_table *table) {
    return table->values.data ? table->values.type : GRAPH_FLOAT32;
}

void table_set_dense(graph_table *table, graph_array values) {
    table->dense = true;
    table->rows = table->ids.count = values.rows;
    table->cols = values.cols;
    table->entries = values.rows * values.cols;
    table->values = values;
}

bool graph_table_has_ids(const graph_table *table) {
    const id_list *ids = &or_empty(table)->ids;
    return ids->numbers || ids->offsets || ids->first > 1;
}

int64_t graph_table_column_count(const graph_table *table) {
    return or_empty(table)->column_count;
}

const char *graph_table_column_name(const graph_table *table, int64_t index) {
    return index >= 0 && index < graph_table_column_count(table)
               ? table->column_names + table->columns[index].name
               : "";
}

graph_column_role graph_table_column_role(const graph_table *table, int64_t index) {
    return index >= 0 && index < graph_table_column_count(table) ? table->columns[index].role
                                                                 : GRAPH_COLUMN_UNUSED;
}

graph_array graph_table_labels(const graph_table *table) {
    table = or_empty(table);
    return array_view(table->labels, table->rows, GRAPH_INT32, GRAPH_HOST);
}

int64_t graph_table_class_count(const graph_table *table) {
    return or_empty(table)->classes.count;
}

int64_t graph_table_class_name(const graph_table *table, int64_t index, char *text, size_t size) {
    return id_copy(&or_empty(table)->classes, index, text, size);
}

const char *graph_table_weights(const graph_table *table) {
    return or_empty(table)->weights;
}

const char *graph_table_ambiguity(const graph_table *table) {
    return or_empty(table)->ambiguity;
}

int32_t graph_table_warning_count(const graph_table *table) {
    return or_empty(table)->warning_count;
}

const char *graph_table_warning(const graph_table *table, int32_t index) {
    return index >= 0 && index < graph_table_warning_count(table) ? table->warnings[index] : "";
}
