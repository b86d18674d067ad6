// Binds vertex_file.h. Paths are bytes, in the file system's encoding.
#include "context.hpp"
#include "topics.hpp"

#include <nanobind/stl/vector.h>

#include <cstring>
#include <vector>

namespace {

Table read_vertices(Context &context, const nb::bytes &path, const Table &table,
                    const std::optional<nb::bytes> &id_column,
                    const std::optional<nb::bytes> &weights) {
    graph_vertices_options options;
    graph_vertices_options_init(&options, sizeof options);
    options.id_column = id_column ? id_column->c_str() : nullptr;
    options.weights = weights ? weights->c_str() : nullptr;
    return context.make(graph_table_destroy, graph_vertices_read, path.c_str(), table.get(),
                        &options);
}

// `names` holds the bytes of each column's name, followed by a NUL.
void write_results(Context &context, const nb::bytes &path, const std::vector<View> &columns,
                   const nb::bytes &names, const std::optional<std::string> &format,
                   const std::optional<Table> &ids, const std::optional<View> &rows,
                   int64_t vertex_column) {
    std::vector<graph_array> arrays;
    std::vector<const char *> headers;
    const char *name = names.c_str();
    for (const View &column : columns) {
        arrays.push_back(column.array);
        headers.push_back(name);
        name += std::strlen(name) + 1;
    }
    graph_results_options options;
    graph_results_options_init(&options, sizeof options);
    options.format = or_null(format);
    options.names = headers.data();
    options.vertex_column = vertex_column;
    options.rows = or_null(rows);
    context.call(graph_results_write, path.c_str(), or_null(ids), arrays.data(),
                 static_cast<int32_t>(arrays.size()), &options);
}

} // namespace

void bind_vertex_files(nb::module_ &module) {
    module.def("read_vertices", read_vertices);
    module.def("write_results", write_results);
}
