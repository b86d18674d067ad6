/* Finds the names by which two tables' columns are matched, and makes tables that have no rows. */
#include "io/table/column_set.h"

#include <graph/columns.h>

#include <stdio.h>

graph_status names_gather(scope *keep, name_getter *spell, const void *source, int64_t count,
                          id_list *out) {
    char digits[NUMBER_BYTES];
    id_list names = {.count = count, .given = true};
    TRY(NEW_HOST(keep, &names.offsets, count + 1));
    names.offsets[0] = 0;
    for (int64_t at = 0; at < count; at++) {
        names.offsets[at + 1] = names.offsets[at] + span_length(spell(source, at, digits));
    }
    TRY(NEW_HOST(keep, &names.text, names.offsets[count]));
    for (int64_t at = 0; at < count; at++) {
        span_copy(names.text + names.offsets[at], spell(source, at, digits));
    }
    *out = names;
    return context_poll(keep->context);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): name_getter sets the signature. */
static span spell_listed(const void *names, int64_t index, char *digits) {
    (void)digits;
    return span_of(((const char *const *)names)[index]);
}

graph_status names_split(scope *keep, scope *scratch, const char *names, int64_t count,
                         id_list *out) {
    const char **starts = NULL;
    TRY(NEW_HOST(scratch, &starts, count));
    for (int64_t at = 0; at < count; at++) {
        starts[at] = names;
        names += strlen(names) + 1;
    }
    return names_gather(keep, spell_listed, starts, count, out);
}

/* Whether the columns have ids of their own. A shard of a dense square table only repeats the ids
 * of all rows as the ids of its columns. */
static bool has_own_ids(const graph_table *table) {
    const id_list *cols = &table->col_ids;
    const id_list *rows = table->whole ? &table->whole->ids : NULL;
    bool are_rows = rows && rows->count == cols->count && rows->first == cols->first &&
                    rows->numbers == cols->numbers && rows->offsets == cols->offsets;
    return cols->given && !(are_rows && table->dense);
}

/* The columns of a sparse graph are its vertices. */
static bool has_vertex_ids(const graph_table *table) {
    return !table->dense && !table->is_features && table_col_ids(table).given;
}

static bool is_feature(const graph_table *table, int64_t column) {
    return graph_table_column_role(table, column) == GRAPH_COLUMN_FEATURE;
}

/* Whether a header line names the feature columns. The reader keeps no column ids if the header
 * only counts the columns or repeats the row ids, so this looks at the header itself. A transposed
 * table is column-major, and its header names its rows instead. */
static bool has_header(const graph_table *table) {
    int64_t features = 0;
    bool any_name = false;
    for (int64_t column = 0; column < table->column_count; column++) {
        features += is_feature(table, column);
        any_name |= is_feature(table, column) && *graph_table_column_name(table, column);
    }
    return table->dense && table->values.col_stride == 1 && any_name && features == table->cols;
}

static graph_status list_header(scope *scratch, const graph_table *table, id_list *out) {
    const char **names = NULL;
    TRY(NEW_HOST(scratch, &names, table->cols));
    for (int64_t column = 0, col = 0; col < table->cols; column++) {
        if (is_feature(table, column)) {
            names[col++] = graph_table_column_name(table, column);
        }
    }
    return names_gather(scratch, spell_listed, names, table->cols, out);
}

/* Whether the names are the numbers from `first` on, each between `before` and `after`. */
static bool count_from(const id_list *names, const char *before, int64_t first, const char *after) {
    for (int64_t at = 0; at < names->count; at++) {
        char digits[NUMBER_BYTES];
        char expected[2 * NUMBER_BYTES];
        span counted = {expected,
                        stpcpy(format_integer(stpcpy(expected, before), first + at), after)};
        if (!span_equal(id_text(names, at, digits), counted)) {
            return false;
        }
    }
    return true;
}

bool graph_columns_have_names(const graph_table *table) {
    return table && (has_own_ids(table) || has_vertex_ids(table) || has_header(table));
}

graph_status column_set_of(scope *scratch, const graph_table *table, column_set *set) {
    *set =
        (column_set){.table = table,
                     .names = {.count = table->cols, .first = table->base},
                     .open = !table->dense && !span_is_one_of(span_of(table->format), "10x h5ad")};
    if (!graph_columns_have_names(table)) {
        return GRAPH_OK;
    }
    set->names = table_col_ids(table);
    if (table->dense && !has_own_ids(table)) {
        TRY(list_header(scratch, table, &set->names));
    }
    const id_list *names = &set->names;
    bool counted = table->dense && (count_from(names, "", 0, "") || count_from(names, "", 1, "") ||
                                    count_from(names, "x", 0, ""));
    set->naming = counted ? COLUMNS_COUNTED : COLUMNS_NAMED;
    return GRAPH_OK;
}

/* Makes the call's result: a dense table without rows, whose columns have no names yet. */
static graph_status columns_new(call *frame, const char *title, int64_t count, graph_table **out) {
    TRY(NEW_RESULT(frame, out));
    graph_table *table = *out;
    snprintf(table->name, sizeof table->name, "%s", title);
    table->format = "columns";
    table->cols = count;
    table->dense = table->is_features = true;
    return GRAPH_OK;
}

static graph_status create_columns(call *frame, const char *title, const char *names,
                                   const char *symbols, int64_t count) {
    if (count < 0 || count > INT32_MAX) {
        return FAIL(frame->context, GRAPH_ERROR_ARGUMENT, "`count` is %lld; give 0 to 2^31 - 1",
                    (long long)count);
    }
    REQUIRE(frame->context, title);
    graph_table *result = NULL;
    TRY(columns_new(frame, title, count, &result));
    if (symbols) {
        TRY(names_split(&frame->result, &frame->scratch, symbols, count, &result->symbols));
    }
    if (!names) {
        return GRAPH_OK;
    }
    id_list *ids = &result->col_ids;
    TRY(names_split(&frame->result, &frame->scratch, names, count, ids));
    /* The names "0:", "1:" or "1:", "2:" are how graph_pca_write records svmlight columns. */
    for (int64_t base = 0; base <= 1 && count > 0 && ids->given; base++) {
        if (count_from(ids, "", base, ":")) {
            *ids = (id_list){0};
            result->open_ended = true;
            result->base = base;
        }
    }
    return GRAPH_OK;
}

graph_status graph_columns_create(graph_context *context, const char *title, const char *names,
                                  const char *symbols, int64_t count, graph_table **out) {
    call frame;
    TRY(call_begin_making_host(context, &frame, out));
    return call_end(&frame, create_columns(&frame, title, names, symbols, count));
}

static graph_status list_model_columns(call *frame, const char *title, const graph_pca *model) {
    REQUIRE(frame->context, model);
    return create_columns(frame, title, graph_pca_col_names(model).data, NULL,
                          graph_pca_cols(model));
}

graph_status graph_columns_of_pca(graph_context *context, const char *title, const graph_pca *model,
                                  graph_table **out) {
    call frame;
    TRY(call_begin_making_host(context, &frame, out));
    return call_end(&frame, list_model_columns(&frame, title, model));
}

static graph_status select_columns(call *frame, const graph_table *table) {
    REQUIRE(frame->context, table);
    column_set set;
    TRY(column_set_of(&frame->scratch, table, &set));
    graph_table *result = NULL;
    TRY(columns_new(frame, table->name, table->cols, &result));
    result->format = table->format;
    result->dense = table->dense;
    result->open_ended = table->open_ended;
    result->base = table->base;
    if (table->symbols.given) {
        TRY(ids_select(&frame->result, &table->symbols, NULL, table->cols, &result->symbols));
    }
    return ids_select(&frame->result, &set.names, NULL, table->cols, &result->col_ids);
}

graph_status graph_columns_select(graph_context *context, const graph_table *table,
                                  graph_table **out) {
    call frame;
    TRY(call_begin_making_host(context, &frame, out));
    return call_end(&frame, select_columns(&frame, table));
}
