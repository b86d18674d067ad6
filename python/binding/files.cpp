// Binds the calls that read and write files: table.h, tenx.h, names.h, write.h, label_file.h,
// picture.h and report.h. Paths are bytes, in the file system's encoding.
#include "context.hpp"
#include "topics.hpp"

#include <vector>

namespace {

using Text = const std::optional<std::string> &;
using Names = const std::optional<Table> &;
using NameGetter = int64_t(const graph_table *, int64_t, char *, size_t);

nb::str name_at(const Table &table, NameGetter *get_name, int64_t index) {
    std::string text(static_cast<size_t>(get_name(table.get(), index, nullptr, 0)), '\0');
    get_name(table.get(), index, text.data(), text.size() + 1);
    return decode_name(text);
}

nb::str first_id(const Table &table) {
    return graph_table_rows(table.get()) > 0 ? name_at(table, graph_table_row_id, 0) : nb::str("");
}

auto names_of(int64_t (*count)(const graph_table *), NameGetter *get_name) {
    return [count, get_name](const Table &table) {
        nb::list names;
        for (int64_t index = 0; index < count(table.get()); index++) {
            names.append(name_at(table, get_name, index));
        }
        return names;
    };
}

nb::list warnings_of(const Table &table) {
    nb::list warnings;
    for (int32_t index = 0; index < graph_table_warning_count(table.get()); index++) {
        warnings.append(decode_message(graph_table_warning(table.get(), index)));
    }
    return warnings;
}

nb::list column_roles(const Table &table) {
    nb::list roles;
    for (int64_t index = 0; index < graph_table_column_count(table.get()); index++) {
        roles.append(graph_table_column_role(table.get(), index));
    }
    return roles;
}

// The reading options whose values are strings, with their keywords in Python.
constexpr struct {
    const char *key;
    const char *graph_read_options::*field;
} CHOICES[] = {
    {"format", &graph_read_options::format},
    {"weights", &graph_read_options::weights},
    {"label_column", &graph_read_options::label_column},
    {"id_column", &graph_read_options::id_column},
    {"ends", &graph_read_options::ends},
    {"triplets", &graph_read_options::triplets},
    {"columns", &graph_read_options::columns},
    {"drop_columns", &graph_read_options::drop_columns},
    {"decimal", &graph_read_options::decimal},
    {"feature_types", &graph_read_options::feature_types},
    {"layer", &graph_read_options::layer},
    {"genome", &graph_read_options::genome},
};

Table read_table(Context &context, const nb::bytes &path, graph_expectation expect,
                 std::optional<bool> header, std::optional<bool> comments, bool transpose,
                 bool prefer_lengths, const nb::dict &choices) {
    graph_read_options options;
    graph_read_options_init(&options, sizeof options);
    options.expect = expect;
    options.header = !header ? GRAPH_HEADER_AUTO : *header ? GRAPH_HEADER_YES : GRAPH_HEADER_NO;
    options.comments = !comments   ? GRAPH_COMMENTS_AUTO
                       : *comments ? GRAPH_COMMENTS_YES
                                   : GRAPH_COMMENTS_NO;
    options.transpose = transpose;
    options.prefer_lengths = prefer_lengths;
    for (const auto &[key, field] : CHOICES) {
        if (choices.contains(key)) {
            options.*field = nb::cast<nb::bytes>(choices[key]).c_str();
        }
    }
    return context.make(graph_table_destroy, graph_table_read, path.c_str(), &options);
}

Table read_labels(Context &context, const nb::bytes &path, const Table &rows,
                  const std::optional<nb::bytes> &label_column,
                  const std::optional<nb::bytes> &id_column, bool strict, bool new_rows_alone) {
    graph_label_read_options options;
    graph_label_read_options_init(&options, sizeof options);
    options.label_column = label_column ? label_column->c_str() : nullptr;
    options.id_column = id_column ? id_column->c_str() : nullptr;
    options.strict = strict;
    options.new_rows_alone = new_rows_alone;
    return context.make(graph_table_destroy, graph_labels_read_with, path.c_str(), rows.get(),
                        &options);
}

auto selector(graph_axis axis, int64_t (*count)(const graph_table *)) {
    return [axis, count](Context &context, const Table &table) {
        return context.make(graph_table_destroy, graph_names_select, table.get(), axis, 0,
                            count(table.get()));
    };
}

// Finds the names of the columns of `sought` among the ids of `within`. `rows` must be a contiguous
// int32 vector on the host.
void find_rows(Context &context, const Table &sought, const Table &within, const View &rows) {
    context.call(graph_names_find, sought.get(), GRAPH_AXIS_COLS, within.get(), GRAPH_AXIS_ROWS,
                 static_cast<int32_t *>(rows.array.data));
}

void bind_reading(nb::module_ &module) {
    nb::enum_<graph_expectation>(module, "Expect")
        .value("any", GRAPH_EXPECT_ANY)
        .value("graph", GRAPH_EXPECT_GRAPH)
        .value("features", GRAPH_EXPECT_FEATURES);
    nb::enum_<graph_column_role>(module, "Role")
        .value("unused", GRAPH_COLUMN_UNUSED)
        .value("source", GRAPH_COLUMN_SOURCE)
        .value("target", GRAPH_COLUMN_TARGET)
        .value("weight", GRAPH_COLUMN_WEIGHT)
        .value("feature", GRAPH_COLUMN_FEATURE)
        .value("id", GRAPH_COLUMN_ID)
        .value("label", GRAPH_COLUMN_LABEL);
    nb::class_<Table>(module, "Table")
        .def_prop_ro("roles", column_roles)
        .def_prop_ro("format", value_of(graph_table_format))
        .def_prop_ro("cols", value_of(graph_table_cols))
        .def_prop_ro("is_dense", value_of(graph_table_is_dense))
        .def_prop_ro("is_graph", value_of(graph_table_is_graph))
        .def_prop_ro("has_ids", value_of(graph_table_has_ids))
        .def_prop_ro("first_id", first_id)
        .def_prop_ro("direction", value_of(graph_table_direction))
        .def_prop_ro("merge_rule", value_of(graph_table_merge_rule))
        .def_prop_ro("attribute_count", value_of(graph_attributes_count))
        .def_prop_ro("names_columns", value_of(graph_columns_have_names))
        .def_prop_ro("holds_distances", value_of(graph_table_holds_distances))
        .def_prop_ro("row_indices", view_of(graph_table_row_indices))
        .def_prop_ro("col_indices", view_of(graph_table_col_indices))
        .def_prop_ro("values", view_of(graph_table_values))
        .def_prop_ro("imaginary", view_of(graph_table_imaginary))
        .def_prop_ro("labels", view_of(graph_table_labels))
        .def_prop_ro("ids", names_of(graph_table_rows, graph_table_row_id))
        .def_prop_ro("names", names_of(graph_table_rows, graph_table_row_name))
        .def_prop_ro("column_ids", names_of(graph_table_cols, graph_table_col_id))
        .def_prop_ro("column_symbols", names_of(graph_table_cols, graph_table_col_symbol))
        .def_prop_ro("classes", names_of(graph_table_class_count, graph_table_class_name))
        .def_prop_ro("warnings", warnings_of);

    module.def("read_table", read_table);
    module.def("is_tenx_matrix",
               [](const nb::bytes &path) { return graph_tenx_is_matrix(path.c_str()); });
    module.def("row_names", selector(GRAPH_AXIS_ROWS, graph_table_rows));
    module.def("column_names", selector(GRAPH_AXIS_COLS, graph_table_cols));
    module.def("table_to_graph", [](Context &context, const Table &table, graph_merge merge) {
        return context.make(graph_csr_destroy, graph_table_to_graph, table.get(), merge);
    });
    module.def("table_to_csr", [](Context &context, const Table &table) {
        return context.make(graph_csr_destroy, graph_table_to_csr, table.get());
    });
    module.def("find_rows", find_rows);
    module.def("read_labels", read_labels);
}

// Returns the writer's warning, or "".
nb::str write_matrix(Context &context, const nb::bytes &path, const Matrix &matrix, Text format,
                     Names rows, Names cols, Names labels, bool distances) {
    graph_write_report report{};
    report.size = sizeof report;
    graph_write_options options;
    graph_write_options_init(&options, sizeof options);
    options.format = or_null(format);
    options.rows = or_null(rows);
    options.cols = or_null(cols);
    options.labels = or_null(labels);
    options.value_name = distances ? "distance" : nullptr;
    options.keep_numbering = rows.has_value();
    options.report = &report;
    context.call(graph_matrix_write, path.c_str(), matrix.get(), &options);
    return decode_message(report.warning);
}

// Returns the writer's warning, or "".
nb::str write_table(Context &context, const nb::bytes &path, const Table &table) {
    graph_write_report report{};
    report.size = sizeof report;
    graph_write_options options;
    graph_write_options_init(&options, sizeof options);
    options.report = &report;
    context.call(graph_table_write, path.c_str(), table.get(), &options);
    return decode_message(report.warning);
}

void write_labels(Context &context, const nb::bytes &path, const View &labels, Text format,
                  Names rows, Names classes) {
    graph_labels_options options;
    graph_labels_options_init(&options, sizeof options);
    options.format = or_null(format);
    options.classes = or_null(classes);
    context.call(graph_labels_write, path.c_str(), or_null(rows), &labels.array, 1, &options);
}

void write_report(Context &context, const nb::bytes &path, const std::string &method,
                  const Csr &graph, const Partition &communities, Names rows, Names cols,
                  const std::optional<Matrix> &features, const std::optional<Pipeline> &pipeline,
                  const std::optional<View> &positions,
                  const std::optional<Handle<graph_cells>> &cells,
                  const std::optional<Handle<graph_markers>> &markers) {
    std::vector<graph_report_timing> timings;
    for (int number = 0; pipeline && number <= GRAPH_STEP_LAYOUT; number++) {
        auto step = static_cast<graph_step>(number);
        timings.push_back({graph_step_name(step), graph_pipeline_seconds(pipeline->get(), step)});
    }
    timings.push_back({});
    graph_report_options options;
    graph_report_options_init(&options, sizeof options);
    options.method = method.c_str();
    options.table = or_null(rows);
    options.columns = or_null(cols);
    options.features = or_null(features);
    options.pipeline = or_null(pipeline);
    options.positions = or_null(positions);
    options.cells = or_null(cells);
    options.markers = or_null(markers);
    options.timings = pipeline ? timings.data() : nullptr;
    context.call(graph_report_write, path.c_str(), graph.get(), communities.get(), &options);
}

void write_picture(Context &context, const nb::bytes &path, const std::optional<Csr> &graph,
                   const View &positions, const std::optional<View> &labels, Names classes,
                   Names rows) {
    graph_picture_options options;
    graph_picture_options_init(&options, sizeof options);
    options.labels = or_null(labels);
    options.classes = or_null(classes);
    options.table = or_null(rows);
    context.call(graph_picture_write, path.c_str(), or_null(graph), &positions.array, &options);
}

} // namespace

void bind_files(nb::module_ &module) {
    bind_reading(module);
    module.def("write_matrix", write_matrix);
    module.def("write_table", write_table);
    module.def("write_labels", write_labels);
    module.def("write_picture", write_picture);
    module.def("write_report", write_report);
    module.def("check_text_path", [](Context &context, const nb::bytes &path) {
        context.call(graph_text_check_path, path.c_str());
    });
}
