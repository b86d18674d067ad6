/* Writes labels as delimited text or .npy. */
#include "io/results/row_output.h"
#include "io/table/element.h"

#include <graph/label_file.h>

void graph_labels_options_init(graph_labels_options *options, size_t size) {
    graph_labels_options defaults = {0};
    sized_struct_write(options, size, &defaults, sizeof defaults);
}

static graph_status choose_format(graph_context *context, const char *path,
                                  const graph_labels_options *theirs, graph_labels_options *options,
                                  row_output *output) {
    TRY(sized_struct_read(context, theirs, options, sizeof *options));
    return row_output_choose_format(context, path, options->format, "labels", output);
}

static graph_status check_classes(graph_context *context, const graph_array *labels,
                                  int64_t classes) {
    for (int64_t row = 0; row < labels->rows; row++) {
        if (element_real(labels, row) < 0 || element_real(labels, row) >= (double)classes) {
            return FAIL(context, GRAPH_ERROR_ARGUMENT,
                        "row %lld has a label that is none of the %lld `classes`; correct it",
                        (long long)row, (long long)classes);
        }
    }
    return GRAPH_OK;
}

/* An .npy holds the classes' names as integers, which they must be. */
static graph_status number_classes(scope *scratch, const id_list *classes, graph_array *labels) {
    TRY(elements_widen(scratch, labels, false));
    for (int64_t row = 0; row < labels->rows; row++) {
        char digits[NUMBER_BYTES];
        int64_t *label = (int64_t *)labels->data + row;
        span name = id_text(classes, *label, digits);
        if (scan_integer(name.at, name.end, label) != name.end) {
            return FAIL(scratch->context, GRAPH_ERROR_DATA,
                        "the class '%s' is not an integer, as labels in .npy are; write .tsv",
                        span_excerpt(name).text);
        }
    }
    return GRAPH_OK;
}

static graph_status name_classes(scope *scratch, const id_list *classes, escaped_ids *escaped,
                                 row_output *output) {
    TRY(ids_escape(scratch, classes, format_field, output->separator, escaped));
    for (row_column *column = output->columns; column < output->columns + output->count; column++) {
        TRY(check_classes(scratch->context, &column->values, classes->count));
        TRY(output->separator ? GRAPH_OK : number_classes(scratch, classes, &column->values));
        column->names = escaped;
    }
    return GRAPH_OK;
}

static graph_status write_labels(call *frame, const char *path, const graph_table *table,
                                 const graph_array *columns, int32_t count,
                                 const graph_labels_options *theirs) {
    static const char *const one_header[] = {"community"};
    graph_labels_options options = {0};
    row_output output = {0};
    escaped_ids classes;
    TRY(choose_format(frame->context, path, theirs, &options, &output));
    output.id_header = options.id_name ? options.id_name : "vertex";
    output.headers = options.names || count > 1 ? options.names : one_header;
    TRY(row_output_gather(&frame->scratch, table, columns, count, false, &output));
    if (options.classes) {
        TRY(name_classes(&frame->scratch, &options.classes->classes, &classes, &output));
    }
    return row_output_write(&frame->scratch, path, &output);
}

graph_status graph_labels_write(graph_context *context, const char *path, const graph_table *table,
                                const graph_array *columns, int32_t count,
                                const graph_labels_options *options) {
    call frame;
    TRY(call_begin_for(context, &frame, any_is_on_device(columns, count)));
    return call_end(&frame, write_labels(&frame, path, table, columns, count, options));
}

graph_status graph_labels_check_path(graph_context *context, const char *path,
                                     const graph_labels_options *options) {
    call frame;
    TRY(call_begin_host(context, &frame));
    graph_status status =
        choose_format(context, path, options, &(graph_labels_options){0}, &(row_output){0});
    return call_end(&frame, status == GRAPH_OK ? sink_check(context, path) : status);
}
