/* Makes a table from a list of entries in memory, in linear time. */
#include "graph/runtime/array_transfer.h"
#include "graph/sparse/sparse_store.h"
#include "io/table/column_set.h"
#include "io/table/table_entries.h"

#include <graph/table_create.h>

#include <math.h>
#include <stdio.h>

void graph_table_options_init(graph_table_options *options, size_t size) {
    graph_table_options defaults = {0};
    sized_struct_write(options, size, &defaults, sizeof defaults);
}

static graph_status check_options(graph_context *context, const graph_table_options *options,
                                  bool is_square, bool has_values) {
    if (options->direction < 0 || options->direction > GRAPH_AS_LISTED) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "`direction` is %lld; give a graph_direction",
                    (long long)options->direction);
    }
    if (options->symmetric && (!is_square || options->col_ids)) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "`symmetric` needs the columns to be the rows; give a square shape, and no "
                    "`col_ids`");
    }
    if (options->counts_repeats && (has_values || options->distances)) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "`counts_repeats` makes the values; give no `values` and no `distances`");
    }
    if (!options->labels != !options->classes) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "give both `labels` and `classes`, or neither");
    }
    return GRAPH_OK;
}

static graph_status copy_indices(scope *keep, const graph_array *array, int64_t count,
                                 int64_t limit, const char *name, int32_t **out) {
    TRY(array_check_vector(keep->context, array, count, name));
    TRY(array_export(keep, array, GRAPH_INT32, name, out));
    for (int64_t at = 0; at < array->rows; at++) {
        if ((*out)[at] < 0 || (*out)[at] >= limit) {
            return FAIL(keep->context, GRAPH_ERROR_DATA,
                        "`%s` has %d at position %lld; give 0 to %lld", name, (*out)[at],
                        (long long)at, (long long)limit - 1);
        }
    }
    return GRAPH_OK;
}

static graph_status copy_values(scope *keep, const graph_array *values, graph_table *table) {
    TRY(array_check_vector(keep->context, values, table->entries, "values"));
    bool real = type_is_real(values->type) || values->type == GRAPH_UINT64;
    graph_type type = real ? GRAPH_FLOAT64 : GRAPH_INT64;
    void *data = NULL;
    TRY(array_export(keep, values, type, "values", (void *)&data));
    table->values = graph_array_vector(data, table->entries, type, GRAPH_HOST);
    for (int64_t at = 0; real && at < table->entries; at++) {
        if (!isfinite(element_real(&table->values, at))) {
            return FAIL(keep->context, GRAPH_ERROR_DATA,
                        "%s: the value at position %lld is not finite; correct it", table->name,
                        (long long)at);
        }
    }
    return GRAPH_OK;
}

static graph_status copy_labels(call *frame, const graph_table_options *options,
                                graph_table *table) {
    TRY(copy_indices(&frame->result, options->labels, table->rows, INT32_MAX, "labels",
                     &table->labels));
    int64_t count = 0;
    for (int64_t row = 0; row < table->rows; row++) {
        count = table->labels[row] < count ? count : table->labels[row] + 1;
    }
    return names_split(&frame->result, &frame->scratch, options->classes, count, &table->classes);
}

static graph_status copy_names(call *frame, const graph_table_options *options,
                               graph_table *table) {
    scope *keep = &frame->result;
    snprintf(table->name, sizeof table->name, "%s", options->title ? options->title : "the table");
    table->ids.count = table->rows;
    if (options->row_ids) {
        TRY(names_split(keep, &frame->scratch, options->row_ids, table->rows, &table->ids));
    }
    if (options->col_ids) {
        TRY(names_split(keep, &frame->scratch, options->col_ids, table->cols, &table->col_ids));
        table->cols_apart = "these are two different sets, such as users and movies";
    }
    return options->labels ? copy_labels(frame, options, table) : GRAPH_OK;
}

static graph_status settle_meaning(scope *keep, const graph_table_options *options,
                                   graph_table *table) {
    table->format = "edges";
    table->direction = options->direction == GRAPH_DIRECTED ? GRAPH_AS_LISTED : options->direction;
    table->holds_distances = options->distances && table->values.data;
    table->lost_lengths = options->lost_lengths;
    table->counts_lines = options->counts_repeats;
    /* The values may be lengths, whose repeats a writer must not add up. */
    table->keeps_repeats = !table->counts_lines;
    snprintf(table->weights, sizeof table->weights, "%s",
             table->counts_lines ? "count of repeats" : (table->values.data ? "values" : "none"));
    if (options->symmetric) {
        table_fold(table);
    }
    TRY(table->counts_lines ? table_give_ones(keep, table) : GRAPH_OK);
    return table->counts_lines ? table_make_distinct(keep, table) : GRAPH_OK;
}

static graph_status create(call *frame, int64_t rows, int64_t cols, const graph_array *row_indices,
                           const graph_array *col_indices, const graph_array *values,
                           const graph_table_options *theirs) {
    graph_context *context = frame->context;
    scope *keep = &frame->result;
    graph_table_options options = {0};
    TRY(sized_struct_read(context, theirs, &options, sizeof options));
    TRY(store_check_shape(context, rows, cols));
    TRY(check_options(context, &options, rows == cols, values));
    graph_table *table = NULL;
    TRY(NEW_RESULT(frame, &table));
    table->rows = rows;
    table->cols = cols;
    TRY(copy_indices(keep, row_indices, -1, rows, "row_indices", &table->row_indices));
    table->entries = row_indices->rows;
    TRY(copy_indices(keep, col_indices, table->entries, cols, "col_indices", &table->col_indices));
    TRY(copy_names(frame, &options, table));
    TRY(values ? copy_values(keep, values, table) : GRAPH_OK);
    return settle_meaning(keep, &options, table);
}

graph_status graph_table_create(graph_context *context, int64_t rows, int64_t cols,
                                const graph_array *row_indices, const graph_array *col_indices,
                                const graph_array *values, const graph_table_options *options,
                                graph_table **out) {
    call frame;
    bool on_device = is_on_device(row_indices) || is_on_device(col_indices) || is_on_device(values);
    TRY(on_device ? call_begin_making(context, &frame, out)
                  : call_begin_making_host(context, &frame, out));
    return call_end(&frame, create(&frame, rows, cols, row_indices, col_indices, values, options));
}
