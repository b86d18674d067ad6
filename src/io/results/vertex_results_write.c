/* Writes results that have a value for each vertex, such as scores, distances and parents. */
#include "graph/runtime/array_transfer.h"
#include "io/results/row_output.h"
#include "io/table/element.h"

#include <graph/vertex_file.h>

void graph_results_options_init(graph_results_options *options, size_t size) {
    graph_results_options defaults = {0};
    sized_struct_write(options, size, &defaults, sizeof defaults);
}

static graph_status choose_format(graph_context *context, const char *path,
                                  const graph_results_options *options, row_output *output) {
    TRY(row_output_choose_format(context, path, options->format, "results", output));
    if (options->rows && !output->separator) {
        return FAIL(context, GRAPH_ERROR_UNSUPPORTED,
                    "%s: an .npy has no ids to show which vertices were chosen; write .tsv or .csv",
                    path);
    }
    return GRAPH_OK;
}

/* Fails unless every element of a vector on the host is an integer from `least` to the last
 * vertex. */
static graph_status check_vertices(graph_context *context, const graph_array *vector, int64_t least,
                                   int64_t vertices, const char *name) {
    if (type_is_real(vector->type)) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "`%s` holds reals; give integers", name);
    }
    for (int64_t at = 0; at < vector->rows; at++) {
        double vertex = element_real(vector, at);
        if (vertex < (double)least || vertex >= (double)vertices) {
            return FAIL(context, GRAPH_ERROR_ARGUMENT,
                        "`%s` has %.0f, and there are %lld vertices; count them from 0", name,
                        vertex, (long long)vertices);
        }
    }
    return GRAPH_OK;
}

static graph_status name_vertices(graph_context *context, int64_t number, row_output *output) {
    if (number < 1 || number > output->count) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "`vertex_column` is %lld; give one of the %d columns, counting from 1",
                    (long long)number, output->count);
    }
    row_column *column = &output->columns[number - 1];
    column->names = &output->ids;
    return check_vertices(context, &column->values, -1, output->ids.ids.count, "vertex_column");
}

static graph_status choose_rows(scope *scratch, const graph_array *rows, row_output *output) {
    TRY(array_check_vector(scratch->context, rows, -1, "rows"));
    TRY(array_export(scratch, rows, GRAPH_INT64, "rows", &output->rows));
    output->row_count = rows->rows;
    graph_array on_host = graph_array_vector(output->rows, rows->rows, GRAPH_INT64, GRAPH_HOST);
    return check_vertices(scratch->context, &on_host, 0, output->ids.ids.count, "rows");
}

static graph_status write_results(call *frame, const char *path, const graph_table *table,
                                  const graph_array *columns, int32_t count,
                                  const graph_results_options *theirs) {
    static const char *const one_header[] = {"value"};
    graph_context *context = frame->context;
    graph_results_options options = {0};
    TRY(sized_struct_read(context, theirs, &options, sizeof options));
    row_output output = {.id_header = "vertex",
                         .headers = options.names || count > 1 ? options.names : one_header};
    TRY(choose_format(context, path, &options, &output));
    TRY(row_output_gather(&frame->scratch, table, columns, count, true, &output));
    TRY(options.vertex_column ? name_vertices(context, options.vertex_column, &output) : GRAPH_OK);
    TRY(options.rows ? choose_rows(&frame->scratch, options.rows, &output) : GRAPH_OK);
    return row_output_write(&frame->scratch, path, &output);
}

graph_status graph_results_write(graph_context *context, const char *path, const graph_table *table,
                                 const graph_array *columns, int32_t count,
                                 const graph_results_options *options) {
    call frame;
    TRY(call_begin_for(context, &frame, any_is_on_device(columns, count)));
    return call_end(&frame, write_results(&frame, path, table, columns, count, options));
}

static graph_status check_path(graph_context *context, const char *path,
                               const graph_results_options *theirs) {
    graph_results_options options = {0};
    TRY(sized_struct_read(context, theirs, &options, sizeof options));
    TRY(choose_format(context, path, &options, &(row_output){0}));
    return sink_check(context, path);
}

graph_status graph_results_check_path(graph_context *context, const char *path,
                                      const graph_results_options *options) {
    call frame;
    TRY(call_begin_host(context, &frame));
    return call_end(&frame, check_path(context, path, options));
}
