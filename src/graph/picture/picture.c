/* graph_picture_write, and the planning of a drawing. The data comes from other public calls. Calls
 * on a device do not nest, so this call's own frame is on the host. */
#include "graph/picture/drawing.h"

#include "io/stream/sink.h"

#include <graph/attributes.h>

#include <inttypes.h>

static const graph_picture_options DEFAULTS = {.size = sizeof DEFAULTS};

graph_status check_vertex_rows(graph_context *context, int64_t vertices, bool is_given,
                               int64_t rows, const char *name) {
    if (is_given && rows != vertices) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "`%s` has %lld rows and the graph has %lld vertices; give a row for each", name,
                    (long long)rows, (long long)vertices);
    }
    return GRAPH_OK;
}

graph_status fetch_array(scope *keep, const graph_array *array, graph_type type, void *pointer) {
    TRY(scope_new_host(keep, pointer, array->rows * array->cols, graph_type_size(type)));
    graph_array to =
        graph_array_matrix(*(void **)pointer, array->rows, array->cols, type, GRAPH_HOST);
    return array->rows > 0 ? graph_array_copy(keep->context, array, &to) : GRAPH_OK;
}

void drawing_vertex_name(const drawing *plan, int64_t vertex, char name[NAME_SIZE]) {
    if (graph_table_row_name(plan->table, vertex, name, NAME_SIZE) < 0) {
        snprintf(name, NAME_SIZE, "%" PRId64, vertex);
    }
}

static graph_status check_arguments(graph_context *context, const graph_csr *graph,
                                    const graph_array *positions,
                                    const graph_picture_options *options) {
    REQUIRE(context, positions);
    if (positions->rows < 0 || positions->rows > INT32_MAX || positions->cols < 2 ||
        positions->cols > 3) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "`positions` is %lld x %lld; give 2 or 3 coordinates for each vertex",
                    (long long)positions->rows, (long long)positions->cols);
    }
    if (graph_csr_rows(graph) != graph_csr_cols(graph)) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "`graph` is %lld x %lld; give a square matrix",
                    (long long)graph_csr_rows(graph), (long long)graph_csr_cols(graph));
    }
    const graph_array *labels = options->labels;
    if (labels && (labels->cols != 1 || labels->type >= GRAPH_FLOAT16)) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "`labels` must be a vector of integers");
    }
    int64_t vertices = graph ? graph_csr_rows(graph) : positions->rows;
    int64_t named = graph_table_rows(options->table);
    TRY(check_vertex_rows(context, vertices, true, positions->rows, "positions"));
    TRY(check_vertex_rows(context, vertices, labels, labels ? labels->rows : 0, "labels"));
    return check_vertex_rows(context, vertices, named > 0, named, "table");
}

graph_status drawing_plan(scope *keep, const graph_csr *graph, const graph_array *positions,
                          const graph_picture_options *options, drawing *plan) {
    TRY(check_arguments(keep->context, graph, positions, options));
    *plan =
        (drawing){options->table, options->classes, options->title, .vertices = positions->rows};
    TRY(place_vertices(keep, positions, plan));
    TRY(find_groups(keep, options->labels, plan));
    TRY(choose_dots(keep, plan));
    return choose_edges(keep, graph, plan);
}

static void print_picture(FILE *page, const void *plan) {
    fputs("<?xml version='1.0' encoding='UTF-8'?>\n", page);
    drawing_print(page, plan);
}

static graph_status write_picture(call *frame, const char *path, const graph_csr *graph,
                                  const graph_array *positions,
                                  const graph_picture_options *given) {
    graph_context *context = frame->context;
    REQUIRE(context, path);
    span format = sink_format_extension(path);
    if (!span_is(format, "svg") && span_is_one_of(format, "tsv csv npy " FOREIGN_EXTENSIONS)) {
        return FAIL(context, GRAPH_ERROR_UNSUPPORTED,
                    "%s: a picture cannot be written as '%s'; end the name in .svg", path,
                    span_excerpt(format).text);
    }
    graph_picture_options options = DEFAULTS;
    TRY(sized_struct_read(context, given, &options, sizeof options));
    drawing plan;
    TRY(drawing_plan(&frame->scratch, graph, positions, &options, &plan));
    return markup_write(context, path, print_picture, &plan);
}

void graph_picture_options_init(graph_picture_options *options, size_t size) {
    sized_struct_write(options, size, &DEFAULTS, sizeof DEFAULTS);
}

graph_status graph_picture_write(graph_context *context, const char *path, const graph_csr *graph,
                                 const graph_array *positions,
                                 const graph_picture_options *options) {
    call frame;
    TRY(call_begin_host(context, &frame));
    return call_end(&frame, write_picture(&frame, path, graph, positions, options));
}
