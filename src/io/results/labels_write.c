/* Writes labels as delimited text or .npy. */
#include "graph/runtime/array_transfer.h"
#include "io/formats/npy.h"
#include "io/table/element.h"
#include "io/text/text_emit.h"

#include <graph/label_file.h>

typedef struct label_output {
    graph_labels_options options;
    char separator; /* 0 for .npy */
    escaped_ids ids;
    escaped_ids classes;
    graph_array labels; /* on the host, packed, int32 or int64 */
} label_output;

void graph_labels_options_init(graph_labels_options *options, size_t size) {
    graph_labels_options defaults = {0};
    sized_struct_write(options, size, &defaults, sizeof defaults);
}

static graph_status choose_format(graph_context *context, const char *path,
                                  const graph_labels_options *options, label_output *output) {
    REQUIRE(context, path);
    TRY(sized_struct_read(context, options, &output->options, sizeof output->options));
    const char *chosen = output->options.format;
    span format = chosen ? span_of(chosen) : sink_format_extension(path);
    if (chosen ? !span_is_one_of(format, "tsv csv npy")
               : span_is_one_of(format, FOREIGN_EXTENSIONS)) {
        return FAIL(context, GRAPH_ERROR_UNSUPPORTED,
                    "%s: labels cannot be written as '%s'; use tsv, csv or npy", path,
                    span_excerpt(format).text);
    }
    if (!span_is(format, "npy")) {
        output->separator = span_is(format, "csv") ? ',' : '\t';
    }
    return GRAPH_OK;
}

static graph_status gather_columns(scope *scratch, const graph_array *columns, int32_t count,
                                   label_output *output) {
    graph_context *context = scratch->context;
    int64_t rows = output->ids.ids.count;
    graph_type type = GRAPH_INT32;
    for (int32_t index = 0; index < count; index++) {
        TRY(array_check_vector(context, &columns[index], rows, "columns"));
        type = columns[index].type == GRAPH_INT32 ? type : GRAPH_INT64;
    }
    char *data = NULL;
    TRY(scope_new_host(scratch, &data, rows * count, graph_type_size(type)));
    output->labels = graph_array_matrix(data, rows, count, type, GRAPH_HOST);
    for (int32_t index = 0; index < count && rows > 0; index++) {
        graph_array column = output->labels;
        column.data = data + index * graph_type_size(type);
        column.cols = 1;
        TRY(array_copy(context, &columns[index], &column, "columns"));
    }
    return GRAPH_OK;
}

static graph_status write_header(byte_sink *sink, const label_output *output) {
    const graph_labels_options *options = &output->options;
    char separator = output->separator;
    TRY(field_write(sink, span_of(options->id_name ? options->id_name : "vertex"), separator,
                    separator));
    for (int64_t col = 0; col < output->labels.cols; col++) {
        const char *name = options->names ? options->names[col] : "community";
        REQUIRE(sink->memory.context, name);
        TRY(field_write(sink, span_of(name), separator,
                        (char)(col + 1 < output->labels.cols ? separator : '\n')));
    }
    return GRAPH_OK;
}

static char *format_rows(const void *state, int64_t first, int64_t last, char *at) {
    const label_output *output = state;
    const graph_array *labels = &output->labels;
    for (int64_t row = first; row < last; row++) {
        at = format_id(at, &output->ids, row);
        for (int64_t place = row * labels->cols; place < (row + 1) * labels->cols; place++) {
            *at++ = output->separator;
            at = output->options.classes
                     ? format_id(at, &output->classes, (int64_t)element_real(labels, place))
                     : format_element(at, labels, place, false);
        }
        *at++ = '\n';
    }
    return at;
}

static graph_status write_text(byte_sink *sink, const label_output *output) {
    const graph_array *labels = &output->labels;
    TRY(write_header(sink, output));
    return text_emit(sink, labels->rows,
                     output->ids.longest + 1 + labels->cols * (output->classes.longest + 1),
                     format_rows, output);
}

/* One column is written as a vector. */
static graph_status write_array(byte_sink *sink, const graph_array *labels) {
    npy_header header = npy_header_of(labels->type, false, labels->rows, labels->cols);
    header.dimensions = labels->cols == 1 ? 1 : 2;
    TRY(npy_header_write(sink, &header));
    return sink_write_elements(sink, labels, &(graph_array){0});
}

/* Text holds the classes' names. An .npy holds those names as integers, which they must be. */
static graph_status prepare_classes(scope *scratch, label_output *output) {
    const graph_table *table = output->options.classes;
    id_list classes = table ? table->classes : (id_list){0};
    graph_array *labels = &output->labels;
    for (int64_t at = 0; table && at < labels->rows * labels->cols; at++) {
        if (element_real(labels, at) < 0 || element_real(labels, at) >= (double)classes.count) {
            return FAIL(scratch->context, GRAPH_ERROR_ARGUMENT,
                        "row %lld has a label that is none of the %lld `classes`; correct it",
                        (long long)(at / labels->cols), (long long)classes.count);
        }
    }
    TRY(ids_escape(scratch, &classes, format_field, output->separator, &output->classes));
    if (!table || output->separator) {
        return GRAPH_OK;
    }
    TRY(elements_widen(scratch, labels, false));
    for (int64_t at = 0; at < labels->rows * labels->cols; at++) {
        char digits[NUMBER_BYTES];
        int64_t *label = (int64_t *)labels->data + at;
        span name = id_text(&classes, *label, digits);
        if (scan_integer(name.at, name.end, label) != name.end) {
            return FAIL(scratch->context, GRAPH_ERROR_DATA,
                        "the class '%s' is not an integer, as labels in .npy are; write .tsv",
                        span_excerpt(name).text);
        }
    }
    return GRAPH_OK;
}

static graph_status write_labels(call *frame, const char *path, const graph_table *table,
                                 const graph_array *columns, int32_t count,
                                 const graph_labels_options *options) {
    graph_context *context = frame->context;
    label_output output = {0};
    TRY(choose_format(context, path, options, &output));
    REQUIRE(context, columns);
    if (count < 1 || (count > 1 && output.separator && !output.options.names)) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "cannot write %d columns; give one, or more with their `names`", count);
    }
    id_list ids = table ? table->ids : (id_list){.count = columns[0].rows};
    TRY(ids_escape(&frame->scratch, &ids, format_field, output.separator, &output.ids));
    TRY(gather_columns(&frame->scratch, columns, count, &output));
    TRY(prepare_classes(&frame->scratch, &output));
    byte_sink sink;
    graph_status status = sink_open(context, path, &sink);
    if (status == GRAPH_OK) {
        status = output.separator ? write_text(&sink, &output) : write_array(&sink, &output.labels);
    }
    return sink_close(&sink, status);
}

graph_status graph_labels_write(graph_context *context, const char *path, const graph_table *table,
                                const graph_array *columns, int32_t count,
                                const graph_labels_options *options) {
    bool on_device = false;
    for (int32_t index = 0; columns && index < count; index++) {
        on_device = on_device || is_on_device(&columns[index]);
    }
    call frame;
    TRY(call_begin_for(context, &frame, on_device));
    return call_end(&frame, write_labels(&frame, path, table, columns, count, options));
}

graph_status graph_labels_check_path(graph_context *context, const char *path,
                                     const graph_labels_options *options) {
    call frame;
    TRY(call_begin_host(context, &frame));
    label_output output = {0};
    graph_status status = choose_format(context, path, options, &output);
    return call_end(&frame, status == GRAPH_OK ? sink_check(context, path) : status);
}
