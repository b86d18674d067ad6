#include "io/results/row_output.h"

#include "graph/runtime/array_transfer.h"
#include "io/formats/npy.h"
#include "io/table/element.h"

#include <math.h>

bool any_is_on_device(const graph_array *columns, int32_t count) {
    for (int32_t index = 0; columns && index < count; index++) {
        if (is_on_device(&columns[index])) {
            return true;
        }
    }
    return false;
}

graph_status row_output_choose_format(graph_context *context, const char *path, const char *chosen,
                                      const char *things, row_output *output) {
    REQUIRE(context, path);
    span format = chosen ? span_of(chosen) : sink_format_extension(path);
    if (chosen ? !span_is_one_of(format, "tsv csv npy")
               : span_is_one_of(format, FOREIGN_EXTENSIONS)) {
        return FAIL(context, GRAPH_ERROR_UNSUPPORTED,
                    "%s: %s cannot be written as '%s'; use tsv, csv or npy", path, things,
                    span_excerpt(format).text);
    }
    if (!span_is(format, "npy")) {
        output->separator = span_is(format, "csv") ? ',' : '\t';
    }
    return GRAPH_OK;
}

graph_status row_output_choose_separator(graph_context *context, const char *path,
                                         const char *things, char *separator) {
    REQUIRE(context, path);
    span format = sink_format_extension(path);
    if (span_is_one_of(format, "npy " FOREIGN_EXTENSIONS)) {
        return FAIL(context, GRAPH_ERROR_UNSUPPORTED,
                    "%s: %s cannot be written as '%s'; use tsv or csv", path, things,
                    span_excerpt(format).text);
    }
    *separator = span_is(format, "csv") ? ',' : '\t';
    return GRAPH_OK;
}

graph_status row_output_check_text_path(graph_context *context, const char *path,
                                        const char *things) {
    call frame;
    TRY(call_begin_host(context, &frame));
    char separator = 0;
    graph_status status = row_output_choose_separator(context, path, things, &separator);
    return call_end(&frame, status == GRAPH_OK ? sink_check(context, path) : status);
}

graph_status row_output_name_rows(scope *scratch, const graph_table *table, int64_t rows,
                                  row_output *output) {
    id_list ids = table ? table->ids : (id_list){.count = rows};
    output->row_count = ids.count;
    TRY(ids_escape(scratch, &ids, format_field, output->separator, &output->ids));
    output->names = output->separator ? table_names(table) : NULL;
    return output->names ? ids_escape(scratch, &output->names->values, format_field,
                                      output->separator, &output->name_values)
                         : GRAPH_OK;
}

graph_status row_output_gather(scope *scratch, const graph_table *table, const graph_array *columns,
                               int32_t count, bool keeps_reals, row_output *output) {
    graph_context *context = scratch->context;
    REQUIRE(context, columns);
    if (count < 1 || (count > 1 && output->separator && !output->headers)) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "cannot write %d columns; give one, or more with their `names`", count);
    }
    TRY(row_output_name_rows(scratch, table, columns[0].rows, output));
    TRY(NEW_HOST(scratch, &output->columns, count));
    output->count = count;
    for (int32_t index = 0; index < count; index++) {
        const graph_array *column = &columns[index];
        TRY(array_check_vector(context, column, output->row_count, "columns"));
        graph_type type = column->type == GRAPH_INT32 ? GRAPH_INT32 : GRAPH_INT64;
        if (keeps_reals && type_is_real(column->type)) {
            type = column->type == GRAPH_FLOAT64 ? GRAPH_FLOAT64 : GRAPH_FLOAT32;
        }
        void *data = NULL;
        TRY(array_export(scratch, column, type, "columns", &data));
        output->columns[index] =
            (row_column){.values = graph_array_vector(data, output->row_count, type, GRAPH_HOST)};
    }
    return GRAPH_OK;
}

graph_status row_output_write_header(byte_sink *sink, const row_output *output) {
    char separator = output->separator;
    TRY(field_write(sink, span_of(output->id_header), separator, separator));
    for (int32_t index = 0; index < output->count; index++) {
        const char *name = output->headers[index];
        REQUIRE(sink->memory.context, name);
        TRY(field_write(sink, span_of(name), separator,
                        (char)(index + 1 < output->count || output->names ? separator : '\n')));
    }
    return output->names ? sink_write_text(sink, "name\n") : GRAPH_OK;
}

/* A whole real is written as an integer, since its shortest form may be 1e+05. */
char *row_format_value(char *at, const row_column *column, int64_t row) {
    double value = element_real(&column->values, row);
    if (column->names) {
        return value < 0 ? at : format_id(at, column->names, (int64_t)value);
    }
    return fabs(value) < 0x1p53 && value == trunc(value)
               ? format_integer(at, (int64_t)value)
               : format_element(at, &column->values, row, false);
}

char *row_format_end(char *at, const row_output *output, int64_t row) {
    if (output->names) {
        int32_t code = output->names->codes[row];
        *at++ = output->separator;
        at = code == MISSING_VALUE ? at : format_id(at, &output->name_values, code);
    }
    *at++ = '\n';
    return at;
}

static char *format_rows(const void *state, int64_t first, int64_t last, char *at) {
    const row_output *output = state;
    for (int64_t item = first; item < last; item++) {
        int64_t row = output->rows ? output->rows[item] : item;
        at = format_id(at, &output->ids, row);
        for (int32_t index = 0; index < output->count; index++) {
            *at++ = output->separator;
            at = row_format_value(at, &output->columns[index], row);
        }
        at = row_format_end(at, output, row);
    }
    return at;
}

static graph_status write_text(byte_sink *sink, const row_output *output) {
    int64_t row_bytes = output->ids.longest + output->name_values.longest + 2;
    for (int32_t index = 0; index < output->count; index++) {
        const escaped_ids *names = output->columns[index].names;
        row_bytes += (names ? names->longest : NUMBER_BYTES) + 1;
    }
    TRY(row_output_write_header(sink, output));
    return text_emit(sink, output->row_count, row_bytes, format_rows, output);
}

/* Puts the columns side by side, in a type that holds them all. */
static graph_status join_columns(scope *scratch, const row_output *output, graph_array *matrix) {
    graph_type type = output->columns[0].values.type;
    for (int32_t index = 1; index < output->count; index++) {
        graph_type own = output->columns[index].values.type;
        if (own != type) {
            type = type_is_real(own) || type_is_real(type) ? GRAPH_FLOAT64 : GRAPH_INT64;
        }
    }
    char *data = NULL;
    TRY(scope_new_host(scratch, &data, output->row_count * output->count, graph_type_size(type)));
    *matrix = graph_array_matrix(data, output->row_count, output->count, type, GRAPH_HOST);
    for (int32_t index = 0; index < output->count && matrix->rows > 0; index++) {
        graph_array column = *matrix;
        column.data = data + index * graph_type_size(type);
        column.cols = 1;
        TRY(array_copy(scratch->context, &output->columns[index].values, &column, "columns"));
    }
    return GRAPH_OK;
}

/* One column is written as a vector. */
static graph_status write_array(scope *scratch, byte_sink *sink, const row_output *output) {
    graph_array matrix;
    TRY(join_columns(scratch, output, &matrix));
    npy_header header = npy_header_of(matrix.type, false, matrix.rows, matrix.cols);
    header.dimensions = matrix.cols == 1 ? 1 : 2;
    TRY(npy_header_write(sink, &header));
    return sink_write_elements(sink, &matrix, &(graph_array){0});
}

graph_status row_output_write(scope *scratch, const char *path, const row_output *output) {
    byte_sink sink;
    graph_status status = sink_open(scratch->context, path, &sink);
    if (status == GRAPH_OK) {
        status =
            output->separator ? write_text(&sink, output) : write_array(scratch, &sink, output);
    }
    return sink_close(&sink, status);
}
