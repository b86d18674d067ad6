// Binds table.h, names.h, write.h and label_file.h. Paths are bytes, as the system spells them.
#include "context.hpp"
#include "topics.hpp"

#include <cstring>

namespace {

using Text = const std::optional<std::string> &;
using Names = const std::optional<Table> &;
using Speller = int64_t(const graph_table *, int64_t, char *, size_t);

auto names_of(int64_t (*count)(const graph_table *), Speller *spell) {
    return [count, spell](const Table &table) {
        nb::list names;
        std::string text;
        for (int64_t index = 0; index < count(table.get()); index++) {
            text.resize(static_cast<size_t>(spell(table.get(), index, nullptr, 0)));
            spell(table.get(), index, text.data(), text.size() + 1);
            names.append(decode(text.data(), text.size(), "surrogateescape"));
        }
        return names;
    };
}

nb::str message(const char *text) {
    return decode(text, strlen(text), "replace");
}

nb::list warnings_of(const Table &table) {
    nb::list warnings;
    for (int32_t index = 0; index < graph_table_warning_count(table.get()); index++) {
        warnings.append(message(graph_table_warning(table.get(), index)));
    }
    return warnings;
}

Table read_table(Context &context, const nb::bytes &path, bool as_graph, Text format,
                 std::optional<bool> header, Text weights, Text label_column, Text id_column) {
    graph_read_options options;
    graph_read_options_init(&options, sizeof options);
    options.expect = as_graph ? GRAPH_EXPECT_GRAPH : GRAPH_EXPECT_FEATURES;
    options.format = or_null(format);
    options.header = !header ? GRAPH_HEADER_AUTO : *header ? GRAPH_HEADER_YES : GRAPH_HEADER_NO;
    options.weights = or_null(weights);
    options.label_column = or_null(label_column);
    options.id_column = or_null(id_column);
    return context.make(graph_table_destroy, graph_table_read, path.c_str(), &options);
}

auto selector(graph_axis axis, int64_t (*count)(const graph_table *)) {
    return [axis, count](Context &context, const Table &table) {
        return context.make(graph_table_destroy, graph_names_select, table.get(), axis, 0,
                            count(table.get()));
    };
}

void bind_reading(nb::module_ &module) {
    nb::class_<Table>(module, "Table")
        .def_prop_ro("format", value_of(graph_table_format))
        .def_prop_ro("is_dense", value_of(graph_table_is_dense))
        .def_prop_ro("values", view_of(graph_table_values))
        .def_prop_ro("imaginary", view_of(graph_table_imaginary))
        .def_prop_ro("labels", view_of(graph_table_labels))
        .def_prop_ro("ids", names_of(graph_table_rows, graph_table_row_id))
        .def_prop_ro("classes", names_of(graph_table_class_count, graph_table_class_name))
        .def_prop_ro("warnings", warnings_of);

    module.def("read_table", read_table);
    module.def("row_names", selector(GRAPH_AXIS_ROWS, graph_table_rows));
    module.def("column_names", selector(GRAPH_AXIS_COLS, graph_table_cols));
    module.def("table_to_graph", [](Context &context, const Table &table, graph_merge merge) {
        return context.make(graph_csr_destroy, graph_table_to_graph, table.get(), merge);
    });
    module.def("table_to_csr", [](Context &context, const Table &table) {
        return context.make(graph_csr_destroy, graph_table_to_csr, table.get());
    });
    module.def("read_labels", [](Context &context, const nb::bytes &path, const Table &rows) {
        return context.make(graph_table_destroy, graph_labels_read, path.c_str(), rows.get());
    });
}

graph_status write_dense(graph_context *context, const char *path, const graph_array *values,
                         const graph_write_options *options) {
    graph_dense_writer *writer = nullptr;
    graph_status status =
        graph_dense_writer_open(context, path, values->rows, values->cols, options, &writer);
    status = status == GRAPH_OK ? graph_dense_writer_append(writer, values) : status;
    status = status == GRAPH_OK ? graph_dense_writer_finish(writer) : status;
    graph_dense_writer_destroy(writer);
    return status;
}

// Gives the writer's warning, or "".
nb::str write_matrix(Context &context, const nb::bytes &path, const Matrix &matrix, Text format,
                     Names rows, Names cols) {
    graph_write_report report{};
    report.size = sizeof report;
    graph_write_options options;
    graph_write_options_init(&options, sizeof options);
    options.format = or_null(format);
    options.rows = or_null(rows);
    options.cols = or_null(cols);
    options.report = &report;
    if (const graph_csr *csr = graph_matrix_csr(matrix.get())) {
        context.call(graph_csr_write, path.c_str(), csr, &options);
    } else {
        graph_array values = graph_matrix_array(matrix.get());
        context.call(write_dense, path.c_str(), &values, &options);
    }
    return message(report.warning);
}

void write_labels(Context &context, const nb::bytes &path, const View &labels, Text format,
                  Names rows) {
    graph_labels_options options;
    graph_labels_options_init(&options, sizeof options);
    options.format = or_null(format);
    context.call(graph_labels_write, path.c_str(), or_null(rows), &labels.array, 1, &options);
}

} // namespace

void bind_files(nb::module_ &module) {
    bind_reading(module);
    module.def("write_matrix", write_matrix);
    module.def("write_labels", write_labels);
}
